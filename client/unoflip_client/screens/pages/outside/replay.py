"""Stepping through recorded rounds on the real table, from any seat or with all hands open."""

import asyncio
from collections.abc import Callable
from functools import partial

from unoflip_client.model.client import Client
from unoflip_client.model.learning.autoplay import Autoplay
from unoflip_client.model.learning.replay import STOPPED, Replay
from unoflip_client.model.play.prompts import prompt_text
from unoflip_client.model.recent import Recent
from unoflip_client.screens.drawing.animations import Animation
from unoflip_client.screens.drawing.hand import HandRows, draw_hand
from unoflip_client.screens.drawing.layout.places import Places, Reserved, prompt_rows
from unoflip_client.screens.drawing.log import Log
from unoflip_client.screens.drawing.table import draw_prompt, draw_table
from unoflip_client.screens.pages.readers import open_backs, open_help, open_log
from unoflip_client.screens.toolkit.canvas import Canvas, wrap
from unoflip_client.screens.toolkit.dialogs import Reader, key_table
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.page import Page, draw_header
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.engine.cards import Side
from unoflip_net.errors import UnoflipError

KEYS = (
    ("← →", "one move back or on; PgUp and PgDn go ten"),
    ("Home End", "the deal, or the end"),
    ("Space", "play by itself, or stop"),
    ("d e", "the next or an earlier move that the hard bot would not make"),
    ("n p", "the next or the previous round"),
    ("↑ ↓", "another seat, or all hands open"),
    ("b l h", "the other hands, the whole log, or how to play"),
    ("q Esc", "close the replay"),
)


async def watch(replay: Replay, shell: Shell) -> str:
    """Show a replay as the only screen, until it is closed."""
    closed = asyncio.Event()
    shell.show(ReplayPage(shell, replay, lambda _: closed.set()))
    await closed.wait()
    return ""


def open_replay(shell: Shell, replay: Replay) -> None:
    shell.open(ReplayPage(shell, replay, shell.close))


def open_last_round(shell: Shell, client: Client) -> None:
    """Open the player's last round on top of a game's screen, or say that there is none."""
    try:
        open_replay(shell, client.replay_last_round())
    except UnoflipError as error:
        shell.notify(str(error))


class ReplayPage(Page):
    fills_window = True

    def __init__(self, shell: Shell, replay: Replay, close: Callable[[Page], object]) -> None:
        self._shell = shell
        self._replay = replay
        self._close = close
        self._log = Log()
        self._recent = Recent()
        self._animation: Animation | None = None
        self._hand_rows = HandRows()
        self._autoplay = Autoplay(replay, shell.later, self._show_move, self._is_on_top)
        self._refresh()

    def _refresh(self) -> None:
        """Build the log and the last moves again, up to the replay's step."""
        replay = self._replay
        self._log = Log()
        self._recent = Recent()
        self._animation = None
        for step in range(replay.step + 1):
            self._log.tell(replay.told(step))
            self._recent.follow(replay.seen_by(replay.seat or 0, step))

    def _change(self, change: Callable[[int], None], direction: int) -> None:
        """Move the replay by hand, which also stops it from playing by itself."""
        self._autoplay.stop()
        try:
            change(direction)
        except UnoflipError as error:
            self._shell.notify(str(error))
        self._refresh()

    def _go(self, steps: int) -> None:
        self._autoplay.stop()
        before = self._replay.step
        self._replay.go(steps)
        if self._replay.step == before + 1:
            self._show_move()
        else:
            self._refresh()

    def _play(self) -> None:
        try:
            self._autoplay.start()
        except UnoflipError as error:
            self._shell.notify(str(error))

    def _show_move(self) -> None:
        """Show the move that has just been stepped to, with its animation."""
        replay = self._replay
        self._refresh()
        if replay.step > 0 and self._shell.settings.animations:
            self._animation = Animation(replay.told(replay.step), None, self._shell.clock.time())

    def _is_on_top(self) -> bool:
        return self._shell.pages[-1] is self

    def _change_seat(self, step: int) -> None:
        seats = [None, *range(len(self._replay.players))]
        self._replay.seat = seats[(seats.index(self._replay.seat) + step) % len(seats)]

    def side(self) -> Side:
        return self._replay.told(self._replay.step).view.side

    def keys(self) -> list[Key]:
        shell, replay, change = self._shell, self._replay, self._change
        next_label = "next round" if replay.has_next_round else ""
        previous_label = "previous round" if replay.number > min(replay.records) else ""
        if self._autoplay.is_running:
            play_or_stop = Key("space", "stop", self._autoplay.stop)
        else:
            play_or_stop = Key("space", "play", self._play)
        return [
            *arrows("left right", "step", self._go, has_buttons=True),
            play_or_stop,
            Key("d", "differences", partial(change, replay.jump, 1)),
            Key("n", next_label, partial(change, replay.change_round, 1)),
            *arrows("up down", "seat", partial(change, self._change_seat), has_buttons=True),
            *arrows("s-tab tab", "", partial(change, self._change_seat)),
            *arrows("wheel-up wheel-down", "", self._go),
            *arrows("pageup pagedown", "", lambda step: self._go(10 * step)),
            Key("enter", "", partial(self._go, 1), repeats=True),
            Key("home", "first", partial(self._go, -replay.last), extra=True),
            Key("end", "last", partial(self._go, replay.last), extra=True),
            Key("b", "hands", lambda: open_backs(shell, replay.shown), extra=True),
            Key("l", "log", lambda: open_log(shell, self._log), extra=True),
            Key("e", "earlier difference", partial(change, replay.jump, -1), extra=True),
            Key("p", previous_label, partial(change, replay.change_round, -1), extra=True),
            Key("h f1", "how to play", self._open_help, extra=True),
            Key("?", "keys", self._open_keys, caption=""),
            Key("q escape", "close", partial(self._close, self), kept=True),
        ]

    def _open_help(self) -> None:
        open_help(self._shell, self._replay.told(0).view.rules)

    def _open_keys(self) -> None:
        self._shell.open(
            Reader(self._shell, "Keys of a replay", lambda canvas: key_table(KEYS, canvas.width))
        )

    def draw(self, canvas: Canvas) -> None:
        replay, recent = self._replay, self._recent
        update, difference = replay.shown(), replay.difference
        view, near = update.view, replay.players[replay.seat or 0].name
        where = "all hands open" if replay.seat is None else f"from {near}'s seat"
        position = f"Move {replay.step} of {replay.last}"
        if list(replay.records) != [1]:
            position = f"Round {replay.number} · {position}"
        if canvas.frame.is_narrow:
            draw_header(canvas, f"Replay · {position}")
        else:
            draw_header(canvas, f"Replay · {position} · {where}", f"{view.side.upper()} SIDE")
        lines = wrap(difference.text, canvas.width - 2) if difference else ()
        reserved = Reserved(band=len(lines[prompt_rows(canvas.frame) :]))  # the rest are the prompt
        # A record has no match scores.
        places = draw_table(canvas, update, self._log, recent, with_scores=False, reserved=reserved)
        if view.hand:
            playable = [play.card for play in view.plays if play.card is not None]
            better = difference.better.card if difference and difference.seat == view.seat else None
            raised = playable if view.my_turn else None
            draw_hand(
                places.hand,
                view.hand,
                raised,
                better,
                lambda _: None,
                self._hand_rows,
                recent.drawn,
            )
        if places.log.height < 1:  # there is no other room for the latest move
            self._log.draw(places.hint.area(1, 0, canvas.width - 2, 1))
        elif view.hand:
            places.hint.centre(0, f"{near}'s hand", canvas.theme.dim)
        if self._animation:
            self._animation.draw(canvas, places)
        self._draw_prompt(canvas, places, lines)

    def _draw_prompt(self, canvas: Canvas, places: Places, difference: tuple[str, ...]) -> None:
        replay = self._replay
        if difference:
            end = places.prompt.y + places.prompt.height
            canvas.banner(end - len(difference), difference, canvas.theme.accent)
        elif replay.is_stopped_at(replay.step):
            draw_prompt(places.prompt, STOPPED, canvas.theme.panel)
        else:
            text = f"In the replay: {prompt_text(replay.told(replay.step))}"
            draw_prompt(places.prompt, text, canvas.theme.panel)
