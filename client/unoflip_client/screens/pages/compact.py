"""What the pages between rounds share in a small window: a column that scrolls, and a foot."""

from collections.abc import Callable, Sequence

from unoflip_client.screens.drawing.bands import Band
from unoflip_client.screens.drawing.layout.places import prompt_rows
from unoflip_client.screens.pages.game import GamePage
from unoflip_client.screens.toolkit.canvas import (
    Canvas,
    Frame,
    Span,
    cell,
    columns,
    splice,
    wrap,
)
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.scrolling import BAR_WIDTH, draw_scroll_bar
from unoflip_client.screens.toolkit.theme import Theme

TALK_ROWS = 2  # of the log, under a page
COUNTDOWN_WIDTH = len(" 00:00 ")
MOST_NAMES = 2  # in a prompt

Line = Sequence[Span]


def blank_band(rows: int = 1) -> Band:
    return Band(rows, lambda canvas: None)


def lines_band(lines: Sequence[Line]) -> Band:
    def draw(canvas: Canvas) -> None:
        for y, line in enumerate(lines):
            canvas.spans(0, y, line)

    return Band(len(lines), draw)


def bullets(sentences: list[str], width: int, theme: Theme, style: str = "") -> list[Line]:
    lines: list[Line] = []
    for sentence in sentences:
        first, *rest = wrap(sentence, width - 2)
        lines.append([("• ", theme.dim), (first, style)])
        lines += [[(f"  {line}", style)] for line in rest]
    return lines


def indented(band: Band) -> Band:
    """A band with a column free on each side."""
    return Band(band.rows, lambda canvas: band.draw(canvas.middle(canvas.width - 2, band.rows)))


def centred_band(text: str, width: int, style: str = "") -> Band:
    """A wrapped sentence, with a column free on each side. An empty one takes no rows."""
    lines = wrap(text, width - 2) if text else ()

    def draw(canvas: Canvas) -> None:
        for y, line in enumerate(lines):
            canvas.centre(y, line, style)

    return Band(len(lines), draw)


def headline_band(text: str, width: int) -> Band:
    """A wrapped sentence on a block that stands out."""
    lines = wrap(text, width - 2)
    block_width = max(map(columns, lines)) + 4

    def draw(canvas: Canvas) -> None:
        block = canvas.middle(block_width, len(lines), canvas.theme.accent)
        for y, line in enumerate(lines):
            block.centre(y, line)

    return Band(len(lines), draw)


class Scroller:
    """Shows a band that may be taller than its canvas. The band itself takes no clicks."""

    def __init__(self) -> None:
        self._top = 0  # the first row in view
        self._hidden = 0  # how many rows don't fit

    def reset(self) -> None:
        """Go back to the top, with nothing to scroll until the next drawing."""
        self._top = self._hidden = 0

    def _scroll(self, rows: int) -> None:
        self._top = min(max(self._top + rows, 0), self._hidden)

    def keys(self) -> list[Key]:
        if not self._hidden:
            return []
        return [
            *arrows("up down", "scroll", self._scroll),
            *arrows("wheel-up wheel-down", "", self._scroll),
        ]

    def draw(
        self, canvas: Canvas, lay_out: Callable[[int], Band], *, centred: bool = False
    ) -> None:
        """Draw the band that `lay_out` gives for a width, beside a scroll bar if it needs one."""
        band = lay_out(canvas.width)
        if band.rows <= canvas.height:
            self.reset()
            top = (canvas.height - band.rows) // 2 if centred else 0
            band.draw(canvas.area(0, top, canvas.width, band.rows))
            return
        view = canvas.area(0, 0, canvas.width - BAR_WIDTH, canvas.height)
        band = lay_out(view.width)
        self._hidden = max(band.rows - view.height, 0)
        self._scroll(0)
        _draw_from_row(view, band, self._top)
        page = max(view.height - 1, 1)
        draw_scroll_bar(
            canvas,
            lambda step: self._scroll(step * page),
            more_above=self._top > 0,
            more_below=self._top < self._hidden,
        )


def _draw_from_row(view: Canvas, band: Band, top: int) -> None:
    """Draw a whole band on a frame of its own, and copy the rows that are in view."""
    frame = view.frame
    rows = [[cell(" ", f"{view.paper} ")] * view.width for _ in range(band.rows)]
    band.draw(Canvas(Frame(rows, frame.now, frame.ascii, frame.encoding), view.theme))
    for y, row in enumerate(rows[top : top + view.height], view.y):
        splice(frame.rows[y], view.x, row)


class SheetPage(GamePage):
    """A page with no table on it, whose rows can give way to a long prompt."""

    def draw_whole_prompt(
        self, canvas: Canvas, prompt: str, style: str, deadline: float | None = None
    ) -> Canvas:
        """Draw the prompt above the hint's row, and return the rows between the header and it.

        A compact page gives the prompt all the rows that it needs.
        """
        rows = prompt_rows(canvas.frame)
        if canvas.frame.is_compact and not self.game.situation.cut_off:
            lines = wrap(prompt, canvas.width - 2)
            rows = len(lines)
            if deadline is not None and columns(lines[-1]) + COUNTDOWN_WIDTH >= canvas.width:
                rows += 1
        top = canvas.height - 1 - rows
        self.draw_prompt(canvas.area(0, top, canvas.width, rows), prompt, style, deadline)
        return canvas.area(0, 1, canvas.width, top - 1)

    def draw_talk(self, body: Canvas, rows: int = TALK_ROWS, *, moves: bool = True) -> Canvas:
        """Draw the end of the log in a canvas's last rows, and return the rows above."""
        self.game.log.draw(body.area(1, body.height - rows, body.width - 2, rows), moves=moves)
        return body.area(0, 0, body.width, body.height - rows)
