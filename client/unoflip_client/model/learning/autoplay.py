"""A replay that plays by itself."""

from collections.abc import Callable

from unoflip_client.model.clock import Timer
from unoflip_client.model.learning.replay import Replay

AUTOPLAY_SECONDS = 1.5  # for each move


class Autoplay:
    """Moves a replay on until its round ends, and calls `show` after each step."""

    def __init__(
        self,
        replay: Replay,
        call_later: Callable[[float, Callable[[], object]], Timer],
        show: Callable[[], object],
        is_in_view: Callable[[], bool] = lambda: True,
    ) -> None:
        self._replay = replay
        self._call_later = call_later
        self._show = show
        self._is_in_view = is_in_view
        self._timer: Timer | None = None

    @property
    def is_running(self) -> bool:
        return self._timer is not None

    def start(self) -> None:
        """Play on from here, or from a round's end into the next. Raises UnoflipError if none."""
        if self._replay.step == self._replay.last:
            self._replay.change_round(1)
            self._show_and_wait()
        else:
            self._step()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _step(self) -> None:
        self._timer = None
        if self._is_in_view():
            self._replay.go(1)
            self._show_and_wait()

    def _show_and_wait(self) -> None:
        self._show()
        if self._replay.step < self._replay.last:
            self._timer = self._call_later(AUTOPLAY_SECONDS, self._step)
