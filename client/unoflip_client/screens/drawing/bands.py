"""Words above the prompt, where the log would be: a hint, and the lesson's coach."""

from collections.abc import Callable
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import Canvas, wrap

COACH_ROWS = 5  # with the border; it is all that the smallest window can spare
COACH_WIDTH = 80


class Band(NamedTuple):
    """Something that stands above the prompt: its height, and how to draw it."""

    rows: int
    draw: Callable[[Canvas], object]


def stacked(bands: list[Band]) -> Band:
    """One band of several, from top to bottom."""

    def draw(canvas: Canvas) -> None:
        y = 0
        for band in bands:
            band.draw(canvas.area(0, y, canvas.width, band.rows))
            y += band.rows

    return Band(sum(band.rows for band in bands), draw)


def sentence_band(text: str, width: int) -> Band:
    lines = wrap(text, width - 2)
    return Band(len(lines), lambda canvas: canvas.banner(0, lines, canvas.theme.panel, "bold"))


def coach_band(heading: str, text: str) -> Band:
    def draw(canvas: Canvas) -> None:
        canvas.fill(" ")
        canvas.middle(COACH_WIDTH, COACH_ROWS, canvas.theme.panel).panel(heading).paragraph(0, text)

    return Band(COACH_ROWS, draw)
