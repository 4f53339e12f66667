"""A game's menu, the dialogs that it leads to, and quitting."""

import asyncio
from collections.abc import Callable
from functools import partial

from unoflip_client.model.learning.hints import can_allow_own_hints, possible_learners
from unoflip_client.model.lobby import renaming
from unoflip_client.model.plan import SPEEDS, speed_name
from unoflip_client.model.room import invitations, moving, pacing
from unoflip_client.model.room.leaving import ways_out
from unoflip_client.model.room.offers import GIVING_UP, Offer
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.pages.invitation import open_invitation
from unoflip_client.screens.pages.readers import open_help, open_log
from unoflip_client.screens.toolkit.choices import Item, number_key
from unoflip_client.screens.toolkit.dialogs import Form, Menu, Question, confirm
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_net.text import MAX_NAME
from unoflip_protocol.messages import requests
from unoflip_protocol.messages.updates import MemberView, RoomUpdate

# Each setting's key, and its labels while it is off and while it is on.
_SWITCHES = {
    "auto_uno": ("u", "Turn the automatic UNO call on", "Turn the automatic UNO call off"),
    "animations": ("a", "Turn the animations on", "Turn the animations off"),
    "bell": ("b", "Turn the bell on", "Turn the bell off"),
}


class GameMenu:
    def __init__(
        self, shell: Shell, visit: Visit, log: Log, send: Callable[[requests.Request], None]
    ) -> None:
        self._shell = shell
        self._visit = visit
        self._situation = visit.situation
        self._log = log
        self._send = send
        # It is done once the player has chosen to quit, and says whether to close the host.
        self.quitting: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._quit_menu: Menu | None = None

    @property
    def _room(self) -> RoomUpdate:
        assert self._situation.room is not None
        return self._situation.room

    def _asks(self, request: requests.Request) -> Callable[[], object]:
        return partial(self._send, request)

    def _open_menu(self, heading: str, items: list[Item], text: str = "") -> None:
        self._shell.open(Menu(self._shell, heading, items, text))

    def open(self) -> None:
        items = []
        if not self._situation.cut_off:
            items += [*self._owner_items(), *self._pacing_items(), *self._moving_items()]
        if renaming.can_rename(self._situation):
            items.append(Item("Change my name", self.ask_for_name, "r"))
        items += [
            Item("Read the whole log", self.open_log, "l"),
            Item("How to play", self.open_help, "?"),
            *map(self._switch_item, _SWITCHES),
            Item("Quit", self.ask_to_quit, "q"),
        ]
        self._open_menu("Menu", items)

    def open_help(self) -> None:
        open_help(self._shell, self._room.rules)

    def open_log(self) -> None:
        open_log(self._shell, self._log)

    def ask_for_name(self) -> None:
        def rename(typed: str) -> None:
            self._send(renaming.rename_request(self._situation, typed))

        text = "Type the name that you want at this table."
        question = Question(self._shell, "Your name", text, Field(MAX_NAME), rename)
        # The key may begin a word, and the rest of "nice game" must not become the name.
        self._shell.prose.commit(partial(self._shell.open, question))

    def _switch_item(self, setting: str) -> Item:
        key, turn_on, turn_off = _SWITCHES[setting]
        is_on = getattr(self._shell.settings, setting)

        def toggle() -> None:
            try:
                self._visit.profile.change_setting(setting, not is_on)
            except UnoflipError as error:
                self._shell.notify(str(error))

        return Item(turn_off if is_on else turn_on, partial(self._shell.prose.commit, toggle), key)

    # Running the table

    def _owner_items(self) -> list[Item]:
        if not self._situation.is_owner or self._room.phase != "playing":
            return []
        is_paused = bool((self._situation.table or self._room).paused)
        return [
            Item("Go on" if is_paused else "Pause", self._asks(requests.Pause(not is_paused)), "p"),
            Item("Hand a seat to the stand-in", self._choose_stand_in, "s"),
            Item("Remove somebody", self.choose_to_remove, "k"),
            Item("End the match", self._confirm_end, "e"),
        ]

    def _confirm_end(self) -> None:
        text = "It ends for everybody, and the table goes back to the lobby."
        confirm(self._shell, "End the match?", text, "Yes, end it", self._asks(requests.EndMatch()))

    def _pacing_items(self) -> list[Item]:
        situation, room = self._situation, self._room
        if pacing.can_ask_to_pause(situation) and not situation.require_table().paused:
            return [Item("Ask for a pause", self._asks(requests.AskToPause()), "p")]
        if not pacing.can_adjust(situation):
            return []
        items = [Item("The bots' speed", self._choose_speed, "d", speed_name(room.pace))]
        if not situation.is_solo:
            label = "Forbid hints among people" if room.hints else "Allow hints among people"
            items.append(Item(label, self._asks(requests.Adjust(hints=not room.hints)), "n"))
        if can_allow_own_hints(situation):
            items.append(Item("Hints for one player", self._choose_learners, "j"))
        return items

    def _choose_learners(self) -> None:
        def items() -> list[Item]:
            return [
                Item(
                    member.name,
                    self._asks(requests.AllowHints(member.id, on=not member.hints)),
                    number_key(number),
                    "hints" if member.hints else "no hints",
                    id=member.id,
                )
                for number, member in enumerate(possible_learners(self._room), 1)
            ]

        text = "Choose a player to turn their hints on or off. Everybody sees who has them."
        self._shell.open(Form(self._shell, "Hints for one player", items, text))

    def _choose_speed(self) -> None:
        items = [
            Item(name.capitalize(), self._asks(requests.Adjust(pace)), name[0])
            for name, pace in SPEEDS.items()
        ]
        self._open_menu("The bots' speed", items)

    def _choose_stand_in(self) -> None:
        people = [member for member in self._others() if member.role == "player" and not member.bot]
        self._choose_member(
            "Whose seat?", people, lambda member: self._send(requests.StandIn(member.id))
        )

    def choose_to_remove(self) -> None:
        def remove(member: MemberView) -> None:
            kick = self._asks(requests.Kick(member.id))
            if member.bot and self._room.phase == "lobby":
                kick()
            else:
                confirm(self._shell, f"Remove {member.name}?", "", "Yes, remove them", kick)

        still_in = [member for member in self._others() if member.role != "out"]
        removable = [member for member in still_in if member.id != self._room.founder]
        self._choose_member("Remove whom?", removable, remove)

    def _others(self) -> list[MemberView]:
        return [member for member in self._room.members if member.id != self._situation.member]

    def _choose_member(
        self, heading: str, members: list[MemberView], action: Callable[[MemberView], object]
    ) -> None:
        items = [
            Item(member.name, partial(action, member), number_key(number), id=member.id)
            for number, member in enumerate(members, 1)
        ]
        self._open_menu(heading, items, "" if items else "There is nobody.")

    # Other laptops

    def _moving_items(self) -> list[Item]:
        situation = self._situation
        items = []
        if not situation.is_solo:
            items.append(Item("Invite", self.show_invitation, "v"))
        if situation.is_founder and not situation.is_solo:
            items.append(Item("Pass the table to another laptop", self._choose_successor, "h"))
        if switch := invitations.ssh_switch(situation):
            items.append(Item("Turn ssh on" if switch.on else "Turn ssh off", self.switch_ssh, "i"))
        if web := invitations.web_switch(situation):
            items.append(
                Item("Let phones in" if web.on else "Shut phones out", self.switch_web, "w")
            )
        if moving.has_seat_code(situation):
            items.append(Item("Move my seat to another laptop", self._ask_for_code, "c"))
        if moving.can_claim(situation) and moving.empty_seats(situation):
            items.append(Item("Ask for an empty seat", self._choose_seat, "f"))
        if offer := self._visit.client.moving.later_copy:
            items.append(Item("This laptop's later rounds", partial(self._show_copy, offer), "o"))
        return items

    def show_invitation(self) -> None:
        if invitations.web_invitation(self._room):
            open_invitation(self._shell, self._situation)
            return
        items = [Item("Done", lambda: None)]
        if invitations.web_switch(self._situation):
            items.append(Item("Let phones in, with a code to scan", self.switch_web, "w"))
        switch = invitations.ssh_switch(self._situation)
        if switch and switch.on:
            label = "Turn ssh on, for guests with nothing installed"
            items.append(Item(label, self.switch_ssh, "i"))
        lines = []
        for words, command in invitations.invitation_steps(self._situation):
            lines.append(words)
            if command:  # on a line of its own, it fits the narrowest window
                lines.append(f" {command}")
        self._open_menu("Invite", items, "\n".join(lines))

    def switch_ssh(self) -> None:
        switch = invitations.ssh_switch(self._situation)
        if switch and switch.on:
            self._send(switch)
        elif switch:
            text = "Whoever plays over ssh is cut off."
            confirm(self._shell, "Turn ssh off?", text, "Yes, turn it off", self._asks(switch))

    def switch_web(self) -> None:
        switch = invitations.web_switch(self._situation)
        if switch and switch.on:
            self._send(switch)
        elif switch:
            text = "Whoever plays in a browser is cut off."
            confirm(self._shell, "Shut phones out?", text, "Yes, shut them out", self._asks(switch))

    def _choose_successor(self, then_leave: bool = False) -> None:
        def hand_over(member: MemberView) -> None:
            self._send(self._visit.client.moving.hand_over(member.id, then_leave=then_leave))

        self._choose_member("Whose laptop?", moving.successors(self._situation), hand_over)

    def _ask_for_code(self) -> None:
        async def show() -> None:
            reply = await self._visit.send(requests.SeatCode())
            if reply.code:
                text = moving.code_text(self._situation, reply.code)
                self._open_menu("Your seat", [Item("Done", lambda: None)], text)

        self._shell.spawn(show())

    def _choose_seat(self) -> None:
        seats = moving.empty_seats(self._situation)
        self._choose_member("Which seat?", seats, lambda seat: self._send(requests.Claim(seat.id)))

    def _show_copy(self, offer: Offer) -> None:
        items = [
            Item("Keep it for later", lambda: None),
            Item("Take over from it", partial(self._visit.answer, offer, yes=True), "t"),
            Item("Give it up", self._confirm_giving_up, "g"),
        ]
        self._open_menu("Later rounds", items, "\n".join([offer.text, *offer.details]))

    def _confirm_giving_up(self) -> None:
        give_up = self._visit.give_up_later_copy
        confirm(self._shell, "Give up the later copy?", GIVING_UP, "Yes, give it up", give_up)

    # Quitting

    def ask_to_quit(self) -> None:
        """Ask how to quit. Asking again, as a second Ctrl-C does, takes the first way out."""
        ways = ways_out(self._situation)
        is_asking = self._quit_menu in self._shell.pages
        if is_asking or self._situation.status in ("connecting", "ended"):
            self.quit(close_host=ways[0].closes_host)
            return
        items = [
            Item(way.answer, partial(self.quit, close_host=way.closes_host), key)
            for way, key in zip(ways, "yc", strict=False)
        ]
        if moving.successors(self._situation):
            choose = partial(self._choose_successor, then_leave=True)
            items.append(Item("Yes, after passing the table to another laptop", choose, "h"))
        items.append(Item("No, stay", lambda: None, "n"))
        self._quit_menu = Menu(self._shell, "Quit?", items)
        self._shell.open(self._quit_menu)

    def quit(self, *, close_host: bool) -> None:
        def decide() -> None:
            if not self.quitting.done():
                self.quitting.set_result(close_host)

        self._shell.prose.commit(decide)
