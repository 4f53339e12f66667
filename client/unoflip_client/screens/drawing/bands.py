"""Words above the prompt, where the log would be: a hint, and the lesson's coach."""

from collections.abc import Callable
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import Canvas, groups_of, wrap

COACH_ROWS = 5  # with the border; it is all that 80x24 can spare
COACH_WIDTH = 80
USUAL_COACHING = 210  # characters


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


def sentence_band(text: str, width: int, style: str = "bold") -> Band:
    lines = wrap(text, width - 2)
    return Band(len(lines), lambda canvas: canvas.banner(0, lines, canvas.theme.panel, style))


def coach_band(heading: str, text: str, window: Canvas) -> Band:
    """The coach's words: in a box, or in a small window on as few rows as they need."""
    lines = wrap(text, window.width - 2)

    def draw_box(canvas: Canvas) -> None:
        canvas.fill(" ")
        canvas.middle(COACH_WIDTH, COACH_ROWS, canvas.theme.panel).panel(heading).paragraph(0, text)

    def draw_lines(canvas: Canvas) -> None:
        y = canvas.banner(0, [heading], canvas.theme.panel, canvas.theme.key)
        canvas.banner(y, lines, canvas.theme.panel)

    if window.frame.is_compact:
        return Band(1 + len(lines), draw_lines)
    return Band(COACH_ROWS, draw_box)


def usual_coach_rows(window: Canvas) -> int:
    """The rows that most of the coach's words fit in."""
    if not window.frame.is_compact:
        return COACH_ROWS
    return 1 + groups_of(USUAL_COACHING, window.width - 2)
