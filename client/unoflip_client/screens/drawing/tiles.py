"""A question at the table, as tiles above the prompt: a colour, a player, or an answer."""

from collections.abc import Callable
from dataclasses import dataclass

from unoflip_client.screens.toolkit.canvas import DOUBLE, SINGLE, Canvas, groups_of, wrap
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Color

MOST_ACROSS = 5
WIDEST = 120


@dataclass
class Tile:
    keys: str  # as in `Key.names`
    label: str
    detail: str
    choose: Callable[[], object]
    color: Color | None = None
    merit: int = 0  # the cursor starts on the highest
    action: Action | None = None  # the move that it leads to


def tiles_height(tiles: list[Tile], columns: int) -> int:
    across, _, height = _grid(tiles, columns)
    return groups_of(len(tiles), across) * height


def _grid(tiles: list[Tile], columns: int) -> tuple[int, int, int]:
    """How many tiles are in a row, and the size of one."""
    across = min(len(tiles), MOST_ACROSS)
    width = min(columns, WIDEST) // across
    return across, width, max(len(wrap(tile.detail, width - 4)) for tile in tiles) + 3


def draw_tiles(band: Canvas, tiles: list[Tile], selected: int) -> None:
    theme = band.theme
    across, width, height = _grid(tiles, band.width)
    band.fill(" ")
    panel = band.middle(across * width, band.height)
    for place, tile in enumerate(tiles):
        row, column = divmod(place, across)
        chosen = place == selected
        plain = theme.accent if chosen else theme.panel
        paper = theme.card[tile.color] if tile.color and not theme.colorless else plain
        box = panel.area(column * width, row * height, width, height, paper)
        box.outline(DOUBLE if chosen else SINGLE)
        box.centre(0, f" {' or '.join(tile.keys.split())} ", "bold")
        inside = box.area(1, 1, width - 2, height - 2)
        inside.centre(0, f"► {tile.label} ◄" if chosen else tile.label, "bold")
        for y, line in enumerate(wrap(tile.detail, width - 4), 1):
            inside.centre(y, line, "nobold")
        box.on_click(tile.choose)
