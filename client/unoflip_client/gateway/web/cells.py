"""A frame's cells as the page draws them, and how many of them fit a page."""

from functools import lru_cache
from itertools import groupby

from prompt_toolkit.layout.screen import Char
from prompt_toolkit.styles import Style

from unoflip_client.gateway import limits
from unoflip_client.gateway.web.messages import Look, Run
from unoflip_client.screens.toolkit.canvas import LARGE_HEIGHT
from unoflip_client.screens.toolkit.too_small import SMALLEST_WINDOWS

CELL_SHAPE = 2  # a cell's height, in widths
# The roomy windows, best first: their columns and rows, and the narrowest cell that is worth it.
ROOMY_WINDOWS = ((120, 34, 9.0), (80, LARGE_HEIGHT, 8.5))
_NO_CLASSES = Style([])


def grid_for(width: int, height: int) -> tuple[int, int]:
    """The columns and rows for a space of so many pixels. They are never too few for a page."""

    def widest_cell(columns: int, rows: int) -> float:
        return min(width / columns, height / rows / CELL_SHAPE)

    roomy = [
        (cols, rows) for cols, rows, least in ROOMY_WINDOWS if widest_cell(cols, rows) >= least
    ]
    least_columns, least_rows = next(
        iter(roomy), max(SMALLEST_WINDOWS, key=lambda window: widest_cell(*window))
    )
    cell = widest_cell(least_columns, least_rows)
    columns = max(int(width / cell), least_columns)
    rows = max(int(height / cell / CELL_SHAPE), least_rows)
    return min(columns, limits.MAX_COLUMNS), min(rows, limits.MAX_ROWS)


@lru_cache(maxsize=4096)
def look_of(style: str) -> Look:
    attributes = _NO_CLASSES.get_attrs_for_style_str(style)
    ink, paper = f"#{attributes.color or 'fff'}", f"#{attributes.bgcolor or '000'}"
    if attributes.reverse:
        ink, paper = paper, ink
    return Look(ink, paper, bool(attributes.bold), bool(attributes.underline))


def runs_of(row: list[Char]) -> list[Run]:
    """A row as runs. A wide character, or one made of several, is a run of its own."""
    runs: list[Run] = []
    for (style, is_simple), cells in groupby(row, _kind):
        look = look_of(style)
        if is_simple:
            text = "".join(cell.char for cell in cells)
            runs.append(Run(text, len(text), look))
            continue
        for cell in cells:
            if cell.char or not runs:
                runs.append(Run(cell.char, 1, look, is_one=True))
            else:  # the rest of a wide character
                runs[-1].columns += 1
    return runs


def _kind(cell: Char) -> tuple[str, bool]:
    return cell.style, cell.width == 1 and len(cell.char) == 1
