"""What a window shows when it is too small for any page."""

from unoflip_client.screens.toolkit.canvas import Canvas
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page

SMALLEST_WINDOWS = ((40, 20), (80, 16))  # columns and rows


def is_too_small(width: int, height: int) -> bool:
    return not any(width >= columns and height >= rows for columns, rows in SMALLEST_WINDOWS)


class TooSmall(Page):
    """Stands in for a page. No move is made blind, so it takes only the ways out."""

    def __init__(self, page: Page, width: int, height: int) -> None:
        self._page = page
        self._size = f"{width}x{height}"

    def keys(self) -> list[Key]:
        bindings = self._page.keys()
        keys = [key for key in bindings if "q" in key.names.split()]
        if self._page.offers_plain:
            keys.insert(0, Key("p", "plain mode", self._page.switch_to_plain))
        return keys

    def draw(self, canvas: Canvas) -> None:
        """Draw the most needed words first, since even they may not all fit."""
        y = 0
        if brief := self._page.in_brief():
            y = canvas.paragraph(y, brief, canvas.theme.accent)
        if self._page.offers_plain:
            offer = "Press p for plain mode."
            canvas.area(0, y, canvas.width, 1).on_click(self._page.switch_to_plain)
            y = canvas.paragraph(y, offer, canvas.theme.key)
        needs = " or ".join(f"{columns}x{rows}" for columns, rows in SMALLEST_WINDOWS)
        canvas.paragraph(y, f"This window is too small: it is {self._size}, and needs {needs}.")
