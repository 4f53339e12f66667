"""Stepping through a recorded round on the real table, from any seat or with all hands open."""

import asyncio
from typing import NamedTuple

from msgspec import structs

from unoflip_client.model.play.narration import narrate, prompt_text
from unoflip_client.screens.drawing.animations import Animation
from unoflip_client.screens.drawing.hand import draw_hand
from unoflip_client.screens.drawing.log import KEPT_ENTRIES, Log
from unoflip_client.screens.drawing.table import draw_prompt, draw_table
from unoflip_client.screens.pages.readers import open_backs, open_help, open_log
from unoflip_client.screens.toolkit.canvas import Canvas
from unoflip_client.screens.toolkit.page import Key, Page, arrows, draw_header
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.terminal import run_in_terminal
from unoflip_net.config.settings import Settings
from unoflip_net.engine.cards import Side
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.view import View
from unoflip_net.records import Record, play_back
from unoflip_net.text import shown_name
from unoflip_protocol.updates import Player, TableUpdate


class Step(NamedTuple):
    views: list[View]  # by seat
    events: tuple[Event, ...]


def run_replay(record: Record, seat: int | None, settings: Settings) -> int:
    """With no seat, all hands are open. Raises NoScreen, or RecordError for a broken record."""
    steps = steps_of(record)
    return run_in_terminal(settings, lambda shell: Replay(shell, record, steps, seat).watch())


def steps_of(record: Record) -> list[Step]:
    seats = range(len(record.players))
    return [
        Step([game.view(s) for s in seats], tuple(events)) for game, events in play_back(record)
    ]


class Replay(Page):
    def __init__(self, shell: Shell, record: Record, steps: list[Step], seat: int | None) -> None:
        self._shell, self._steps, self._seat = shell, steps, seat
        names = [shown_name(name) for name in record.players]
        self._players = [Player(member, name, 0, "here") for member, name in enumerate(names)]
        self._step = 0
        self._log = Log()
        self._animation: Animation | None = None
        self._finished = asyncio.Event()
        self._go(0)

    async def watch(self) -> str:
        self._shell.show(self)
        await self._finished.wait()
        return ""

    def _told(self, step: int) -> TableUpdate:
        """A step as it is narrated: with all hands open, nobody is "you"."""
        views, events = self._steps[step]
        if self._seat is None:
            view = structs.replace(views[0], seat=None, actions=())
        else:
            view, events = views[self._seat], visible_to(events, self._seat)
        over = view.phase == "over"
        return TableUpdate(
            0, 1, step, "round_over" if over else "playing", self._players, view, events
        )

    def _shown(self) -> TableUpdate:
        update, views = self._told(self._step), self._steps[self._step].views
        view = views[self._seat or 0]
        seats = view.seats
        if self._seat is None:
            hands = [tuple(card.face for card in other.hand) for other in views]
            seats = tuple(structs.replace(s, faces=f) for s, f in zip(seats, hands, strict=True))
        unscored = structs.replace(view.rules, scoring="single")  # a record has no match scores
        return structs.replace(update, view=structs.replace(view, seats=seats, rules=unscored))

    def _go(self, steps: int) -> None:
        before, self._step = self._step, min(max(self._step + steps, 0), len(self._steps) - 1)
        self._log = Log()
        for step in range(self._step + 1)[-KEPT_ENTRIES:]:
            self._log.add("move", " ".join(narrate(self._told(step))))
        self._animation = None
        if self._step == before + 1 and self._shell.settings.animations:
            self._animation = Animation(self._told(self._step), None, self._shell.clock.time())

    def _change_seat(self, step: int) -> None:
        seats = [None, *range(len(self._players))]
        self._seat = seats[(seats.index(self._seat) + step) % len(seats)]
        self._go(0)

    def side(self) -> Side:
        return self._steps[self._step].views[0].side

    def keys(self) -> list[Key]:
        shell, rules = self._shell, self._steps[0].views[0].rules
        return [
            *arrows("left right", "step", self._go),
            *arrows("up down", "seat", self._change_seat),
            *arrows("s-tab tab", "", self._change_seat),
            *arrows("wheel-up wheel-down", "", self._go),
            *arrows("pageup pagedown", "", lambda step: self._go(10 * step)),
            Key("space enter", "", lambda: self._go(1)),
            Key("home", "first", lambda: self._go(-len(self._steps))),
            Key("end", "last", lambda: self._go(len(self._steps))),
            Key("b", "hands", lambda: open_backs(shell, self._shown)),
            Key("l", "log", lambda: open_log(shell, self._log)),
            Key("? h f1", "help", lambda: open_help(shell, rules)),
            Key("q escape", "quit", self._finished.set),
        ]

    def draw(self, canvas: Canvas) -> None:
        update, theme = self._shown(), canvas.theme
        view, near = update.view, self._players[self._seat or 0].name
        where = "all hands open" if self._seat is None else f"from {near}'s seat"
        position = f"Move {self._step} of {len(self._steps) - 1}"
        draw_header(canvas, f"Replay · {position} · {where}", f"{view.side.upper()} SIDE")
        places = draw_table(canvas, update, self._log)
        if view.hand:
            playable = [play.card for play in view.plays if play.card is not None]
            draw_hand(
                places.hand, view.hand, playable if view.my_turn else None, None, lambda _: None
            )
            places.hint.centre(0, f"{near}'s hand", theme.dim)
        draw_prompt(places.prompt, prompt_text(self._told(self._step)), theme.panel)
        if self._animation:
            self._animation.draw(canvas, places)
