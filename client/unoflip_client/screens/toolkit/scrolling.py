"""The bar beside anything that scrolls."""

from collections.abc import Callable
from functools import partial

from unoflip_client.screens.toolkit.canvas import Canvas

BAR_WIDTH = 3


def draw_scroll_bar(
    canvas: Canvas, turn_page: Callable[[int], object], *, more_above: bool, more_below: bool
) -> None:
    """Draw arrows in the canvas's last columns. A click on either half of them turns a page."""
    bar = canvas.area(canvas.width - BAR_WIDTH, 0, BAR_WIDTH, canvas.height)
    half = bar.height // 2
    if more_above:
        bar.put(0, 0, " ▲ ", bar.theme.accent)
        bar.area(0, 0, BAR_WIDTH, half).on_click("scroll up", partial(turn_page, -1))
    if more_below:
        bar.put(0, bar.height - 1, " ▼ ", bar.theme.accent)
        bar.area(0, half, BAR_WIDTH, bar.height).on_click("scroll down", partial(turn_page, 1))
