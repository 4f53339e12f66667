"""What all the screens of one game share: the visit, the log, chat and the common keys."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from unoflip_client.model.chat import READY_LINES
from unoflip_client.model.play.prompts import NO_HOST
from unoflip_client.model.room import readiness
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.table import draw_prompt
from unoflip_client.screens.pages.game_menu import GameMenu
from unoflip_client.screens.pages.outside.replay import open_last_round
from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_client.screens.toolkit.choices import Item, number_key
from unoflip_client.screens.toolkit.dialogs import Menu
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page, draw_header
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.visit import Visit
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.messages import requests
from unoflip_protocol.messages.guests import in_halves
from unoflip_protocol.messages.updates import RoomUpdate, TableUpdate

SETTLE_SECONDS = 0.3  # a key this soon after a prompt was meant for what came before


class ChatLine(NamedTuple):
    name: str
    text: str
    at: float  # when it came


class GameContext:
    """The state that outlasts each screen of a game, and the keys that they all have."""

    def __init__(self, shell: Shell, visit: Visit) -> None:
        self.shell = shell
        self.visit = visit
        self.client = visit.client
        self.situation = visit.situation
        self.log = Log()
        self.menu = GameMenu(shell, visit, self.log, self.send)
        self.plain_wanted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.chatting = False
        self.draft = Field(MAX_CHAT)
        self.last_chat: ChatLine | None = None
        self.prompted = shell.moment  # when the player was last asked something new
        self.offered = shell.moment  # when the banner's question appeared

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
        """When the table's prompt runs out, on the shell's clock."""
        left = self.table.seconds_left
        return None if left is None or self.table.paused else self.situation.table_at + left

    @property
    def animated(self) -> bool:
        room = self.situation.room
        return self.shell.settings.animations and room is not None and room.pace > 0

    def settled(self, action: Callable[[], object]) -> Callable[[], object]:
        """Guard an action, so that it does nothing until the player can have seen the prompt."""

        def act_if_settled() -> None:
            if self.shell.has_seen(self.prompted, SETTLE_SECONDS):
                action()

        return act_if_settled

    def send(self, request: requests.Request) -> None:
        """Send a request for a key, unless that key turns out to begin a word."""
        self.shell.prose.commit(partial(self.visit.send, request))

    def asks(self, request: requests.Request) -> Callable[[], object]:
        """An action that sends a request."""
        return partial(self.send, request)

    def ready_key(self, label: str, undo_label: str, names: str = "enter r") -> list[Key]:
        """The key that makes the player ready, or not ready again, if there is an occasion."""
        if readiness.occasion(self.situation) is None:
            return []
        is_ready = readiness.is_ready(self.situation)
        switch = self.settled(self.asks(requests.Ready(not is_ready)))
        return [Key(names, undo_label if is_ready else label, switch)]

    def replay_key(self) -> list[Key]:
        if self.client.last_round is None:
            return []
        return [Key("v", "replay", partial(open_last_round, self.shell, self.client))]

    def common_keys(self) -> list[Key]:
        keys = self.offer_keys()
        if readiness.holdup(self.situation):
            go_on = self.settled(self.asks(requests.Pause(False)))
            keys.append(Key("g", "go on", go_on, urgent=True))
        chat_label = "" if self.situation.status == "ended" else "chat"
        return [
            *keys,
            Key("l pageup wheel-up", "log", self.menu.open_log, extra=True),
            Key("t /", chat_label, self.open_chat),
            Key("m escape", "menu", self.menu.open),
            Key("? h f1", "help", self.menu.open_help, caption=""),  # the menu has these two
            Key("q", "quit", self.menu.ask_to_quit, caption=""),
        ]

    def offer_keys(self) -> list[Key]:
        """The keys that answer the question in the banner, if there is one."""
        if (offer := self.client.moving.offer) is None:
            return []

        def answer(*, yes: bool) -> None:
            # A button may appear under a finger, which a key can't.
            if self.shell.controls == "terminal" or self.shell.has_seen(
                self.offered, SETTLE_SECONDS
            ):
                self.shell.prose.commit(partial(self.visit.answer, offer, yes=yes))

        agree: Callable[[], object] = partial(answer, yes=True)
        if offer.details:  # rounds are at stake, and this y may have been meant for yellow
            agree = self.settled(agree)
        keys = [Key("y", offer.yes_label, agree, urgent=True, subject=offer.id)]
        if offer.purpose != "take_over":  # there, not answering is waiting
            keys.append(Key("n", "no", partial(answer, yes=False), subject=offer.id))
        return keys

    def chat_keys(self) -> list[Key]:
        """The keys while chat is open. It stays open after a line, or the next would be played."""
        back = "back to the game, keeping the text" if self.draft.text else "back to the game"
        return [
            Key("enter", "send", self._send_chat),
            Key("tab", "ready-made lines", self._offer_ready_lines, caption="quick lines"),
            Key("escape", back, self._close_chat, caption="back"),
        ]

    def _offer_ready_lines(self) -> None:
        def say(line: str) -> None:
            self._close_chat()
            self.send(requests.Chat(line))

        items = [
            Item(line, partial(say, line), number_key(number))
            for number, line in enumerate(READY_LINES, 1)
        ]
        self.shell.open(Menu(self.shell, "Say", items))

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
            self.shell.notify(
                self.shell.keys_or_touch(
                    "Press Esc to go back to the game.", "Tap Back to go back to the game."
                )
            )

    async def _say(self, text: str) -> None:
        if (await self.visit.send(requests.Chat(text))).error:
            self.draft.type(text)  # so that it needn't be typed again


class GamePage(Page):
    """One of a game's screens. Its last row is for a hint, or for chat being typed."""

    def __init__(self, game: GameContext) -> None:
        self.game = game

    def draw_header(self, canvas: Canvas, *details: str, right: str = "") -> None:
        texts = [*details, self.game.room.title]
        if code := self.game.situation.code:  # an ssh guest must have it in view when a link dies
            label = "Your code" if canvas.frame.is_narrow else "Your code to get back in"
            texts.insert(0, f"{label}: {in_halves(code)}")
        draw_header(canvas, " · ".join(texts), right)

    def draw_prompt(
        self, bar: Canvas, text: str, style: str, deadline: float | None = None
    ) -> None:
        """Draw the prompt. While there is no host to hear an answer, it says that instead."""
        if self.game.situation.cut_off:
            text, style, deadline = NO_HOST, bar.theme.panel, None
        draw_prompt(bar, text, style, deadline)

    def draw_hint(self, canvas: Canvas, text: str, style: str | None = None) -> None:
        style = canvas.theme.dim if style is None else style
        if not self.game.situation.cut_off:
            canvas.centre(canvas.height - 1, fit(text, canvas.width - 2), style)
