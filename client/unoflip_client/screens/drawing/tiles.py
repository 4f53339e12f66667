"""A question at the table, as tiles above the prompt: a colour, a player, or an answer."""

from collections.abc import Callable
from dataclasses import dataclass

from unoflip_client.screens.toolkit.canvas import DOUBLE, SINGLE, Canvas, wrap
from unoflip_net.engine.cards import Color

MOST_ACROSS = 5
WIDEST = 100


@dataclass
class Tile:
    keys: str  # as for a Key
    label: str
    detail: str
    choose: Callable[[], object]
    color: Color | None = None
    merit: int = 0  # the cursor starts on the highest


def draw_tiles(canvas: Canvas, tiles: list[Tile], selected: int) -> None:
    theme = canvas.theme
    across = min(len(tiles), MOST_ACROSS)
    width = min(canvas.width, WIDEST) // across
    details = [wrap(tile.detail, width - 4) for tile in tiles]
    height = max(map(len, details)) + 3
    rows = -(-len(tiles) // across)
    panel = canvas.area(0, canvas.height - rows * height, canvas.width, rows * height)
    panel = panel.area((canvas.width - across * width) // 2, 0, across * width, panel.height)
    panel.fill(" ")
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
        for y, line in enumerate(details[place], 1):
            inside.centre(y, line, "nobold")
        box.on_click(tile.choose)
