"""The code that a phone's camera scans to open the game's page."""

from functools import lru_cache
from itertools import zip_longest

from unoflip_client.screens.toolkit.canvas import Canvas, Span
from unoflip_client.screens.toolkit.theme import Theme

BORDER = 2  # light squares round the code
# A character is two squares high. By whether its upper and its lower square are dark:
_GLYPHS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄"}


def qr_lines(address: str | None, canvas: Canvas) -> tuple[list[Span], ...]:
    """The code as lines with a span for each column, or none if this window can't show it."""
    if address is None or canvas.frame.ascii or canvas.theme.colorless:
        return ()
    return _lines(address, canvas.theme)


def draw_qr_code(canvas: Canvas, lines: tuple[list[Span], ...]) -> None:
    """Draw the lines from the top of a canvas, in its middle."""
    for y, line in enumerate(lines):
        canvas.spans((canvas.width - len(line)) // 2, y, line)


@lru_cache(maxsize=4)
def _lines(address: str, theme: Theme) -> tuple[list[Span], ...]:
    import segno  # only a game that is open to phones needs it

    rows = [list(row) for row in segno.make_qr(address, error="L").matrix_iter(border=BORDER)]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
    return tuple(
        [_span(squares, theme) for squares in zip(upper, lower, strict=True)]
        for upper, lower in pairs
    )


def _span(squares: tuple[int, int], theme: Theme) -> Span:
    if squares == (1, 1):  # a full block leaves light seams in some fonts, and paper doesn't
        return " ", theme.qr_dark
    return _GLYPHS[squares], theme.qr_light
