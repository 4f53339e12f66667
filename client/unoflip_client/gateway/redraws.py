"""One process draws the screens of all the guests, so their redraws take turns."""

import asyncio
from collections.abc import Callable

# How long a redraw may wait for those of other guests.
KEY_SECONDS = 0  # after a key
MOVE_SECONDS = 0.2  # if it may show the move that the key made
NEWS_SECONDS = 0.4  # otherwise
ANSWER_SECONDS = 0.5  # for a move to come back from the host
COST_FACTOR = 5  # a screen waits this many times as long as its last redraw took


class RedrawQueue:
    """Draws one screen in each turn of the event loop, the one that is due first."""

    def __init__(self) -> None:
        self._due: dict[Callable[[], None], float] = {}

    def add(self, redraw: Callable[[], None], due: float) -> None:
        if not self._due:
            asyncio.get_running_loop().call_later(0, self._draw_next)
        self._due[redraw] = min(due, self._due.get(redraw, due))

    def _draw_next(self) -> None:
        redraw = min(self._due, key=lambda each: self._due[each])
        del self._due[redraw]
        if self._due:
            asyncio.get_running_loop().call_later(0, self._draw_next)  # timers run after sockets
        redraw()


class Redraws:
    """One screen's redraws. Those that answer its own guest go first in the queue."""

    def __init__(self, queue: RedrawQueue, draw: Callable[[], None]) -> None:
        self._queue = queue
        self._draw = draw
        self._clock = asyncio.get_running_loop().time
        self._input_at = 0.0
        self._extra_wait = 0.0  # for a screen that is slow to draw

    def after_input(self) -> None:
        self._input_at = self._clock()
        self._queue.add(self._draw_now, self._input_at + KEY_SECONDS + self._extra_wait)

    def after_news(self) -> None:
        now = self._clock()
        may_show_own_move = now < self._input_at + ANSWER_SECONDS
        patience = MOVE_SECONDS if may_show_own_move else NEWS_SECONDS
        self._queue.add(self._draw_now, now + patience + self._extra_wait)

    def _draw_now(self) -> None:
        began = self._clock()
        self._draw()
        self._extra_wait = COST_FACTOR * (self._clock() - began)
