"""What all the screens of one game share: the visit, the log, chat, the menu and quitting."""

import asyncio
from collections.abc import Callable
from functools import partial

from unoflip_client.model.plan import SPEEDS, speed_name
from unoflip_client.model.play.narration import NO_HOST
from unoflip_client.model.room import invitations, moving, pacing, readiness
from unoflip_client.model.room.leaving import ways_out
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.table import draw_prompt
from unoflip_client.screens.pages.outside.replay import open_last_round
from unoflip_client.screens.pages.readers import open_help, open_log
from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_client.screens.toolkit.dialogs import Item, Menu, confirm
from unoflip_client.screens.toolkit.page import Field, Key, Page, draw_header
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.visit import Visit
from unoflip_net.errors import UnoflipError
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.messages import requests
from unoflip_protocol.messages.guests import in_halves
from unoflip_protocol.messages.updates import MemberView, RoomUpdate, TableUpdate

SETTLE_SECONDS = 0.3  # a key this soon after a prompt was meant for what came before


class GameContext:
    def __init__(self, shell: Shell, visit: Visit) -> None:
        self.shell, self.visit = shell, visit
        self.client, self.situation = visit.client, visit.situation
        self.log = Log()
        self.draft, self.chatting = Field(MAX_CHAT), False
        self.last_chat = ("", 0.0)  # and when it came
        self.prompt_at = shell.clock.time()  # when the player was last asked anew
        # Its result says whether to close the host.
        self.quitting: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._quit_menu: Menu | None = None

    @property
    def room(self) -> RoomUpdate:
        assert self.situation.room is not None
        return self.situation.room

    @property
    def table(self) -> TableUpdate:
        assert self.situation.table is not None
        return self.situation.table

    @property
    def deadline(self) -> float | None:
        left = self.table.seconds_left
        return None if left is None or self.table.paused else self.situation.table_at + left

    @property
    def animated(self) -> bool:
        room = self.situation.room
        return self.shell.settings.animations and room is not None and room.pace > 0

    def settled(self, action: Callable[[], object]) -> Callable[[], object]:
        """An action that does nothing until the player can have seen the prompt."""
        return lambda: self.shell.clock.time() >= self.prompt_at + SETTLE_SECONDS and action()

    def send(self, request: requests.Request) -> None:
        """What a key asks for, unless that key turns out to begin a word."""
        self.shell.prose.commit(partial(self.visit.send, request))

    def asks(self, request: requests.Request) -> Callable[[], object]:
        return partial(self.send, request)

    def ready_key(self, yes: str, no: str, names: str = "enter r") -> list[Key]:
        if readiness.occasion(self.situation) is None:
            return []
        ready = readiness.is_ready(self.situation)
        return [
            Key(names, no if ready else yes, self.settled(self.asks(requests.Ready(not ready))))
        ]

    def replay_key(self) -> list[Key]:
        key = Key("v", "replay", partial(open_last_round, self.shell, self.client))
        return [key] * (self.client.last_round is not None)

    def common_keys(self) -> list[Key]:
        go_on = Key("g", "go on", self.settled(self.asks(requests.Pause(False))), urgent=True)
        return [
            *self.offer_keys(),
            *[go_on] * bool(readiness.holdup(self.situation)),
            Key("l pageup wheel-up", "log", self.open_log, extra=True),
            Key("t /", "chat" * (self.situation.status != "ended"), self.open_chat),
            Key("m escape", "menu", self._open_menu),
            Key("? h f1", "help", self._open_help),
            Key("q", "quit", self.ask_to_quit),
        ]

    def offer_keys(self) -> list[Key]:
        if (offer := self.client.moving.offer) is None:
            return []

        def answer(*, yes: bool) -> None:
            self.shell.prose.commit(partial(self.visit.answer, offer, yes=yes))

        agree: Callable[[], object] = partial(answer, yes=True)
        decline = partial(answer, yes=False)
        if offer.details:  # rounds are at stake, and this y may have been meant for yellow
            agree = self.settled(agree)
        if offer.purpose == "take_over":
            return [Key("y", offer.deed, agree, urgent=True)]
        return [Key("y", "yes", agree, urgent=True), Key("n", "no", decline)]

    def chat_keys(self) -> list[Key]:
        """Chat stays open after a line, or the next one would be played as keys."""
        kept = bool(self.draft.text)
        return [
            Key("enter", "send", self._send_chat),
            Key("escape", "back to the game" + ", keeping the text" * kept, self._close_chat),
        ]

    def open_chat(self, text: str = "") -> None:
        self.chatting = True
        self.draft.type(text)

    def _close_chat(self) -> None:
        self.chatting = False

    def _send_chat(self) -> None:
        text = self.draft.text
        self.draft.clear()
        if text.strip():
            self.shell.spawn(self._say(text))
        else:
            self.shell.notify("Press Esc to go back to the game.")

    async def _say(self, text: str) -> None:
        if (await self.visit.send(requests.Chat(text))).error:
            self.draft.type(text)  # so that it needn't be typed again

    def _open_help(self) -> None:
        open_help(self.shell, self.room.rules)

    def open_log(self) -> None:
        open_log(self.shell, self.log)

    def _open_menu(self) -> None:
        items = [
            *self._owner_items(),
            *self._pacing_items(),
            *self._moving_items(),
            Item("Read the whole log", self.open_log, "l"),
            Item("How to play", self._open_help, "?"),
            self._switch("auto_uno", "automatic UNO call", "u"),
            self._switch("animations", "animations", "a"),
            self._switch("bell", "bell", "b"),
            Item("Quit", self.ask_to_quit, "q"),
        ]
        self.shell.open(Menu(self.shell, "Menu", items))

    def _switch(self, setting: str, words: str, key: str) -> Item:
        on = getattr(self.shell.settings, setting)

        def toggle() -> None:
            try:
                self.visit.profile.change_setting(setting, not on)
            except UnoflipError as error:
                self.shell.notify(str(error))

        label = f"Turn the {words} {'off' if on else 'on'}"
        return Item(label, partial(self.shell.prose.commit, toggle), key)

    def _owner_items(self) -> list[Item]:
        if not self.situation.is_owner or self.room.phase != "playing" or self.situation.cut_off:
            return []
        paused = bool((self.situation.table or self.room).paused)
        end = partial(
            confirm,
            self.shell,
            "End the match?",
            "It ends for everybody, and the table goes back to the lobby.",
            "Yes, end it",
            self.asks(requests.EndMatch()),
        )
        return [
            Item("Go on" if paused else "Pause", self.asks(requests.Pause(not paused)), "p"),
            Item("Hand a seat to the stand-in", self._choose_stand_in, "s"),
            Item("Remove somebody", self.choose_to_remove, "k"),
            Item("End the match", end, "e"),
        ]

    def _pacing_items(self) -> list[Item]:
        situation, room = self.situation, self.room
        if pacing.can_ask_to_pause(situation) and not (situation.cut_off or self.table.paused):
            return [Item("Ask for a pause", self.asks(requests.AskToPause()), "p")]
        if not pacing.can_adjust(situation):
            return []
        hints = f"{'Forbid' if room.hints else 'Allow'} hints among people"
        return [
            Item("The bots' speed", self._choose_speed, "d", speed_name(room.pace)),
            *[Item(hints, self.asks(requests.Adjust(hints=not room.hints)), "n")]
            * (not situation.is_solo),
        ]

    def _choose_speed(self) -> None:
        items = [
            Item(name.capitalize(), self.asks(requests.Adjust(pace)), name[0])
            for name, pace in SPEEDS.items()
        ]
        self.shell.open(Menu(self.shell, "The bots' speed", items))

    def _moving_items(self) -> list[Item]:
        situation, items = self.situation, []
        if not situation.is_solo:
            items.append(Item("Invite", self._show_invitation, "v"))
        if situation.is_founder and not situation.is_solo:
            items.append(Item("Pass the table to another laptop", self._choose_successor, "h"))
        if switch := invitations.ssh_switch(situation):
            items.append(Item(f"Turn ssh {'on' if switch.on else 'off'}", self.switch_ssh, "i"))
        if moving.has_seat_code(situation):
            items.append(Item("Move my seat to another laptop", self._ask_for_code, "c"))
        if moving.can_claim(situation) and moving.empty_seats(situation):
            items.append(Item("Ask for an empty seat", self._choose_seat, "f"))
        if later := self.client.moving.later_copy:
            items.append(Item("This laptop's later rounds", partial(self._weigh_copy, later), "o"))
        return [] if situation.cut_off else items

    def _weigh_copy(self, offer: moving.Offer) -> None:
        question, give_up = "Give up the later copy?", self.visit.give_up_later_copy
        ask = partial(confirm, self.shell, question, moving.GIVING_UP, "Yes, give it up", give_up)
        items = [
            Item("Keep it for later", lambda: None),
            Item("Take over from it", partial(self.visit.answer, offer, yes=True), "t"),
            Item("Give it up", ask, "g"),
        ]
        text = "\n".join([offer.text, *offer.details])
        self.shell.open(Menu(self.shell, "Later rounds", items, text))

    def _show_invitation(self) -> None:
        items = [Item("Done", lambda: None)]
        if (switch := invitations.ssh_switch(self.situation)) and switch.on:
            items.append(
                Item("Turn ssh on, for guests with nothing installed", self.switch_ssh, "i")
            )
        text = "\n".join(invitations.invite(self.situation))
        self.shell.open(Menu(self.shell, "Invite", items, text))

    def switch_ssh(self) -> None:
        switch = invitations.ssh_switch(self.situation)
        if switch and switch.on:
            self.send(switch)
        elif switch:
            text = "Whoever plays over ssh is cut off."
            confirm(self.shell, "Turn ssh off?", text, "Yes, turn it off", self.asks(switch))

    def _choose_successor(self, then_leave: bool = False) -> None:
        def hand_over(member: MemberView) -> None:
            self.send(self.client.moving.hand_over(member.id, then_leave=then_leave))

        self._choose_member("Whose laptop?", moving.successors(self.situation), hand_over)

    def _choose_seat(self) -> None:
        seats = moving.empty_seats(self.situation)
        self._choose_member("Which seat?", seats, lambda seat: self.send(requests.Claim(seat.id)))

    def _ask_for_code(self) -> None:
        async def show() -> None:
            if code := (await self.visit.send(requests.SeatCode())).code:
                text = moving.code_text(self.situation, code)
                self.shell.open(Menu(self.shell, "Your seat", [Item("Done", lambda: None)], text))

        self.shell.spawn(show())

    def _others(self) -> list[MemberView]:
        return [member for member in self.room.members if member.id != self.situation.member]

    def _choose_member(
        self, heading: str, members: list[MemberView], action: Callable[[MemberView], object]
    ) -> None:
        items = [
            Item(member.name, partial(action, member), str(number) * (number < 10), id=member.id)
            for number, member in enumerate(members, 1)
        ]
        self.shell.open(Menu(self.shell, heading, items, "" if items else "There is nobody."))

    def _choose_stand_in(self) -> None:
        people = [m for m in self._others() if m.role == "player" and not m.bot]
        self._choose_member(
            "Whose seat?", people, lambda member: self.send(requests.StandIn(member.id))
        )

    def choose_to_remove(self) -> None:
        def remove(member: MemberView) -> None:
            kick = self.asks(requests.Kick(member.id))
            if member.bot and self.room.phase == "lobby":
                kick()
            else:
                confirm(self.shell, f"Remove {member.name}?", "", "Yes, remove them", kick)

        removable = [member for member in self._others() if member.id != self.room.founder]
        self._choose_member("Remove whom?", removable, remove)

    def ask_to_quit(self) -> None:
        """Asked twice, as by two Ctrl-Cs, it takes the first answer."""
        items = [
            Item(f"Yes, and {way.effect}", partial(self._quit, way.closes_host), key)
            for way, key in zip(ways_out(self.situation), "yc", strict=False)
        ]
        if moving.successors(self.situation):
            choose = partial(self._choose_successor, then_leave=True)
            items.append(Item("Yes, after passing the table to another laptop", choose, "h"))
        if self._quit_menu in self.shell.pages or self.situation.status in ("connecting", "ended"):
            assert items[0].choose is not None
            items[0].choose()
        else:
            self._quit_menu = Menu(self.shell, "Quit?", [*items, Item("No, stay", lambda: 0, "n")])
            self.shell.open(self._quit_menu)

    def _quit(self, close_host: bool) -> None:
        def decide() -> None:
            if not self.quitting.done():
                self.quitting.set_result(close_host)

        self.shell.prose.commit(decide)


class GamePage(Page):
    """One of a game's screens. Its last row is for a hint, or for chat being typed."""

    def __init__(self, game: GameContext) -> None:
        self.game = game

    def draw_header(self, canvas: Canvas, *details: str, right: str = "") -> None:
        code = in_halves(self.game.situation.code)  # it must be there when a link dies
        texts = [code and f"Your code: {code}", *details, self.game.room.title]
        draw_header(canvas, " · ".join(filter(None, texts)), right)

    def draw_prompt(
        self, bar: Canvas, text: str, style: str, deadline: float | None = None
    ) -> None:
        """Nothing is awaited of the player while there is no host to hear it."""
        if self.game.situation.cut_off:
            text, style, deadline = NO_HOST, bar.theme.panel, None
        draw_prompt(bar, text, style, deadline)

    def draw_hint(self, canvas: Canvas, text: str, style: str | None = None) -> None:
        style = canvas.theme.dim if style is None else style
        if not self.game.situation.cut_off:
            canvas.centre(canvas.height - 1, fit(text, canvas.width - 2), style)
