"""What has happened and been said, in words."""

import re
from collections import deque
from itertools import islice
from typing import Literal

from unoflip_client.screens.toolkit.canvas import Canvas, Span, wrap
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.cards import COLORS, SIDES, Color

KEPT_ENTRIES = 500
_COLORS: dict[str, Color] = {color: color for side in SIDES for color in COLORS[side]}
_COLOR_WORD = re.compile(rf"\b({'|'.join(_COLORS)})\b")

Voice = Literal["move", "chat", "notice", "announcement"]


class Log:
    def __init__(self) -> None:
        self._entries: deque[tuple[Voice, str]] = deque(maxlen=KEPT_ENTRIES)

    def add(self, voice: Voice, text: str) -> None:
        if text:
            self._entries.append((voice, text))

    def lines(
        self, canvas: Canvas, most: int | None = None, moves: bool = True
    ) -> list[list[Span]]:
        """The last lines, wrapped for a canvas, oldest first."""
        newest_first = (
            _spans(voice, line, canvas.theme, latest=not age)
            for age, (voice, text) in enumerate(reversed(self._entries))
            if moves or voice != "move"
            for line in reversed(wrap(text, canvas.width))
        )
        return list(islice(newest_first, most))[::-1]

    def draw(self, canvas: Canvas, moves: bool = True) -> None:
        lines = self.lines(canvas, canvas.height, moves)
        for y, line in enumerate(lines, canvas.height - len(lines)):
            canvas.spans(0, y, line)


def _spans(voice: Voice, line: str, theme: Theme, latest: bool) -> list[Span]:
    if voice != "move":
        return [(line, {"chat": theme.key, "announcement": theme.accent}.get(voice, theme.dim))]
    plain = "" if latest else theme.dim
    return [
        (part, theme.ink[_COLORS[part]] + " bold" * latest if part in _COLORS else plain)
        for part in _COLOR_WORD.split(line)
    ]
