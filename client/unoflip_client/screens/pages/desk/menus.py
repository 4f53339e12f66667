"""What the organiser can do to a person, to a table, and to the whole tournament."""

from collections.abc import Callable
from functools import partial

from unoflip_client.model.desk import DeskView
from unoflip_client.screens.pages.desk.orders import Orders
from unoflip_client.screens.toolkit.choices import Item, number_key
from unoflip_client.screens.toolkit.dialogs import Menu
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.bots import LEVELS
from unoflip_net.text import MAX_NAME, counted
from unoflip_protocol.limits import MAX_PENALTY, MAX_REASON, MAX_STAGES
from unoflip_protocol.messages.overview import Entrant, SeatFacts, TableFacts

SCORES = range(10**6)
MINUTES = range(1, 24 * 60 + 1)


class Menus:
    def __init__(self, shell: Shell, orders: Orders, view: Callable[[], DeskView]) -> None:
        self._shell = shell
        self._orders = orders
        self._view = view

    def _open(self, heading: str, items: list[Item], text: str = "") -> None:
        self._shell.open(Menu(self._shell, heading, items, text))

    def _gives(self, command: str, *words: object) -> Callable[[], None]:
        return partial(self._orders.give, command, *words)

    # The tournament

    @property
    def start_label(self) -> str:
        """What starting would do now. It is empty if there is nothing to start."""
        view = self._view()
        labels = {"lobby": "start the tournament", "break": "start the next stage"}
        return labels.get(view.overview.phase, "") if view.has_host else ""

    def start(self) -> None:
        expected = self._view().overview.expected
        if expected and self._view().overview.phase == "lobby":
            text = f"The sign-up list still expects {counted(len(expected), 'player')}."
            self._orders.confirm("Start without everybody?", text, "Yes, start", "start")
        else:
            self._orders.give("start")

    def open_tournament(self) -> None:
        view, orders = self._view(), self._orders
        overview, items = view.overview, []
        if self.start_label:
            items.append(Item(self.start_label.capitalize(), self.start, "s"))
        if view.has_host:
            items += self._host_items()
        if overview.phase != "over":
            items += self._schedule_items()
        items += [
            Item("Undo the last change", self.ask_to_undo, "u"),
            Item("Save the results", partial(self._ask_path, "export", "folder", "results"), "w"),
            Item("Make a backup", partial(self._ask_path, "backup", "file", "unoflip.backup"), "k"),
        ]
        if view.has_host:
            text = "It is saved, and `unoflip tournament --resume` continues it."
            stop = partial(orders.confirm, "Stop the host?", text, "Yes, stop it", "stop")
            items.append(Item("Stop the host, to go on later", stop, "x"))
        close = "Close the desk, and let play go on" if view.has_host else "Close the desk"
        items.append(Item(close, self._shell.exit, "q"))
        self._open("The tournament", items)

    def _host_items(self) -> list[Item]:
        overview, orders, items = self._view().overview, self._orders, []
        if overview.paused == "waiting":
            items.append(Item("Go on, without whoever is missing", self._gives("resume"), "p"))
        elif overview.paused:
            items.append(Item("Let play go on", self._gives("resume"), "p"))
        elif overview.phase != "lobby":
            items.append(Item("Pause every clock", self._gives("pause"), "p"))
        say = partial(orders.ask_text, "Say", "Every screen shows it.", partial(orders.give, "say"))
        items.append(Item("Tell everybody something", say, "t"))
        if overview.entry_open:
            bots = [
                Item(each.capitalize(), self._gives("add-bot", each), each[0]) for each in LEVELS
            ]
            items.append(Item("Add a bot", partial(self._open, "Add a bot", bots), "b"))
        ways_in = partial(orders.tell, "To join", "\n".join(overview.ways_in))
        return [*items, Item("How to join", ways_in, "j")]

    def _schedule_items(self) -> list[Item]:
        overview, orders, items = self._view().overview, self._orders, []
        if overview.entry_open:
            items.append(Item("Add a name to the sign-up list", self._ask_whom_to_expect, "a"))
        if overview.seconds_left is not None:
            items.append(Item("Add minutes to the clock", self._ask_minutes, "m"))
        if not overview.is_knockout:
            items.append(Item("Change the number of stages", self._ask_stages, "n"))
        if overview.can_redraw:
            text = "Its tables are called off, and are seated by the results as they are now."
            redraw = partial(orders.confirm, "Redraw this stage?", text, "Yes, redraw it", "redraw")
            items.append(Item("Redraw this stage", redraw, "r"))
        if overview.phase != "lobby":
            text = "Every table's time is up, and no later stage is played. This can't be undone."
            finish = partial(orders.confirm, "Finish now?", text, "Yes, finish", "finish")
            items.append(Item("Finish the tournament now", finish, "f"))
        return items

    def ask_to_undo(self) -> None:
        if change := self._view().overview.undoable:
            question = "Undo the last change?"
            self._orders.confirm(question, change.text, "Yes, undo it", "undo", change.number)
        else:
            self._orders.tell("Undo", "There is no change that can be undone.")

    def _ask_whom_to_expect(self) -> None:
        expect = partial(self._orders.give, "expect")
        self._orders.ask_text("Sign-up", "Type their name.", expect, longest=MAX_NAME)

    def _ask_minutes(self) -> None:
        def extend(minutes: int) -> None:
            self._orders.give("extend", 60 * minutes)

        self._orders.ask_number("More time", "How many minutes more?", MINUTES, extend)

    def _ask_stages(self) -> None:
        text = "How many stages in all, not counting a final?"
        span = range(1, MAX_STAGES + 1)
        self._orders.ask_number("Stages", text, span, partial(self._orders.give, "stages"))

    def _ask_path(self, command: str, what: str, suggestion: str) -> None:
        write = partial(self._orders.write_files, command)
        self._orders.ask_text("Save", f"Type the name of a {what}.", write, suggestion=suggestion)

    # A person

    def open_entrant(self, member: int) -> None:
        view = self._view()
        if (entrant := view.entrants.get(member)) is None:
            return
        name = entrant.name
        items = [
            Item("Change the name", partial(self._ask_new_name, name), "n"),
            Item("Give a penalty", partial(self._ask_penalty, name), "p"),
        ]
        if view.has_host and entrant.state not in ("bot", "dropped"):
            items.append(Item("Get a code for another laptop", self._gives("reseat", name), "c"))
        if entrant.state == "dropped":
            items.append(Item("Take back in", self._gives("readmit", name), "r"))
        else:
            if view.overview.is_knockout and view.overview.stage:
                items.append(
                    Item("Let through, though they lost", self._gives("readmit", name), "r")
                )
            text = "Their results stay."
            drop = partial(self._orders.confirm, f"Drop {name}?", text, "Yes, drop", "drop", name)
            items.append(Item("Drop from the tournament", drop, "d"))
        for number, table in enumerate(view.tables_of(entrant), start=1):
            seat = next(seat for seat in table.seats if seat.member == member)
            label, figure = view.full_table_name(table), view.figure_words(table, seat)
            items.append(Item(label, partial(self.open_table, table), number_key(number), figure))
        facts = [view.state_words(entrant), counted(entrant.points, "point")]
        self._open(name, items, f"{', '.join(filter(None, facts)).capitalize()}.")

    def open_signup(self, name: str, *, is_struck: bool) -> None:
        if is_struck:
            self._open(
                name, [Item("Put back on the sign-up list", self._gives("readmit", name), "r")]
            )
            return
        items = [
            Item("Change the name", partial(self._ask_new_name, name), "n"),
            Item("Take off the sign-up list", self._gives("drop", name), "d"),
        ]
        text = "If they have come under another name, pick that name and change it to this one."
        self._open(name, items, text)

    def _ask_new_name(self, name: str) -> None:
        rename = partial(self._orders.give, "rename", name)
        self._orders.ask_text(name, "Type the new name.", rename, longest=MAX_NAME)

    def _ask_penalty(self, name: str) -> None:
        def ask_reason(points: int) -> None:
            text = "Why? Every screen is told. You can leave this empty."
            penalise = partial(self._orders.give, "penalty", name, points)
            self._orders.ask_text(name, text, penalise, longest=MAX_REASON, may_be_empty=True)

        span = range(1, MAX_PENALTY + 1)
        self._orders.ask_number(name, "How many points come off their total?", span, ask_reason)

    # A table

    def open_table(self, table: TableFacts) -> None:
        view, items = self._view(), []
        for number, seat in enumerate(table.seats, start=1):
            entrant = view.entrants[seat.member]
            choose = partial(self._open_seat, table, seat, entrant)
            if not table.done:
                choose = partial(self.open_entrant, entrant.id)
            items.append(
                Item(entrant.name, choose, number_key(number), view.figure_words(table, seat))
            )
        text = "Whose result is wrong?" if table.done else "It can be corrected once it is done."
        self._open(view.full_table_name(table), items, text)

    def _open_seat(self, table: TableFacts, seat: SeatFacts, entrant: Entrant) -> None:
        view, items = self._view(), []
        if table.number and view.scoring.keeps_totals:
            items.append(
                Item("Correct the score", partial(self._ask_scores, table, [seat], []), "c")
            )
        elif table.number:  # the hands give the places, and none of them was saved
            present = [each for each in table.seats if each is seat or not each.absent]
            items.append(
                Item("Give every hand anew", partial(self._ask_scores, table, present, []), "c")
            )
        mark = "present" if seat.absent else "absent"
        correct = self._gives("set-scores", table.stage, table.number, entrant.name, mark)
        items.append(Item(f"Mark as {mark}", correct, "a"))
        self._open(f"{entrant.name}, {view.full_table_name(table).lower()}", items)

    def _ask_scores(self, table: TableFacts, seats: list[SeatFacts], given: list[object]) -> None:
        """Ask for each of these players' figures in turn, and then give them all."""
        if not seats:
            self._orders.give("set-scores", table.stage, table.number, *given)
            return
        view = self._view()
        name = view.entrants[seats[0].member].name
        text = "How many points were left in their hand?"
        if view.scoring.keeps_totals:
            text = f"What was their score in cards? It stands at {seats[0].score}."

        def go_on(score: int) -> None:
            self._ask_scores(table, seats[1:], [*given, name, score])

        self._orders.ask_number(name, text, SCORES, go_on)
