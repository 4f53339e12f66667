"""A question at the table, as tiles above the prompt: a colour, a player, or an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from unoflip_client.screens.drawing.bands import Band, sentence_band, stacked
from unoflip_client.screens.toolkit.canvas import (
    DOUBLE,
    SINGLE,
    Canvas,
    columns,
    fit,
    groups_of,
    wrap,
)
from unoflip_client.screens.toolkit.theme import Theme
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Color

MOST_ACROSS = 5
DETAIL_WIDTH = 36  # columns that a long detail wants in a small window
WIDEST = 120


@dataclass
class Tile:
    keys: str  # as in `Key.names`; a touch screen shows none
    label: str
    detail: str
    choose: Callable[[], object]
    color: Color | None = None
    merit: int = 0  # the cursor starts on the highest
    action: Action | None = None  # the move that it leads to


def tiles_band(tiles: list[Tile], selected: int, width: int) -> Band:
    across, _, height = _grid(tiles, width)
    rows = groups_of(len(tiles), across) * height
    return Band(rows, partial(_draw_boxes, tiles=tiles, selected=selected))


def _grid(tiles: list[Tile], window_width: int) -> tuple[int, int, int]:
    """How many tiles are in a row, and the size of one."""
    across = min(len(tiles), MOST_ACROSS)
    width = min(window_width, WIDEST) // across
    return across, width, max(len(wrap(tile.detail, width - 4)) for tile in tiles) + 3


def _draw_boxes(band: Canvas, tiles: list[Tile], selected: int) -> None:
    theme = band.theme
    across, width, height = _grid(tiles, band.width)
    band.fill(" ")
    panel = band.middle(across * width, band.height)
    for place, tile in enumerate(tiles):
        row, column = divmod(place, across)
        chosen = place == selected
        box = panel.area(
            column * width, row * height, width, height, _paper(tile, theme, chosen, theme.panel)
        )
        box.outline(DOUBLE if chosen else SINGLE)
        if tile.keys:
            box.centre(0, f" {' or '.join(tile.keys.split())} ", "bold")
        inside = box.area(1, 1, width - 2, height - 2)
        inside.centre(0, f"► {tile.label} ◄" if chosen else tile.label, "bold")
        for y, line in enumerate(wrap(tile.detail, width - 4), 1):
            inside.centre(y, line, "nobold")
        box.on_click(("tile", tile.action), tile.choose)


def _paper(tile: Tile, theme: Theme, chosen: bool, usual: str) -> str:
    if tile.color and not theme.colorless:
        return theme.card[tile.color]
    return theme.accent if chosen else usual


def slim_tiles_band(tiles: list[Tile], selected: int, width: int, most_rows: int) -> Band:
    """Tiles without borders. If rows are short, only the selected one has its detail, or none."""
    bare = _slim_band(tiles, selected, width, with_details=False)
    bands = [
        _slim_band(tiles, selected, width, with_details=True),
        stacked([bare, sentence_band(tiles[selected].detail, width, "")]),
    ]
    return next((band for band in bands if band.rows <= most_rows), bare)


def _slim_band(tiles: list[Tile], selected: int, width: int, *, with_details: bool) -> Band:
    captions = [" ".join([*tile.keys.split()[-1:], tile.label]) for tile in tiles]
    wanted = max(map(columns, captions))
    if with_details:
        wanted = max(wanted, *(min(columns(tile.detail), DETAIL_WIDTH) for tile in tiles))
    lines = groups_of(len(tiles), max(width // (min(wanted, DETAIL_WIDTH) + 2), 1))
    across = groups_of(len(tiles), lines)
    pitch = width // across
    details = [wrap(tile.detail, pitch - 2) if with_details else () for tile in tiles]
    heights = [
        1 + max(map(len, details[first : first + across])) for first in range(0, len(tiles), across)
    ]

    def draw(band: Canvas) -> None:
        band.fill(" ")
        for place, tile in enumerate(tiles):
            line, column = divmod(place, across)
            chosen = place == selected
            paper = _paper(tile, band.theme, False, band.theme.felt)
            box = band.area(column * pitch, sum(heights[:line]), pitch, heights[line], paper)
            # Only the caption is lit, or the tile would merge with the prompt below it.
            lit = _paper(tile, band.theme, chosen, band.theme.felt)
            caption = fit(captions[place], pitch - 2)
            box.put(0, 0, f"►{caption} " if chosen else f" {caption}", f"{lit} bold")
            for y, detail in enumerate(details[place], 1):
                box.put(1, y, detail, "nobold")
            box.on_click(("tile", tile.action), tile.choose)

    return Band(sum(heights), draw)
