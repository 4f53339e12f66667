"""What a window shows when it is too small for any page."""

from functools import partial

from unoflip_client.screens.toolkit.canvas import Canvas
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.guards.prose import ProseGuard
from unoflip_client.screens.toolkit.keys import Key
from unoflip_client.screens.toolkit.page import Page

SMALLEST_WINDOWS = ((40, 20), (80, 16))  # columns and rows


def is_too_small(width: int, height: int) -> bool:
    return not any(width >= columns and height >= rows for columns, rows in SMALLEST_WINDOWS)


class TooSmall(Page):
    """Stands in for a page. No move is made blind, so it takes only the ways out."""

    def __init__(self, page: Page, size: tuple[int, int], prose: ProseGuard) -> None:
        self._page = page
        self._size = "x".join(map(str, size))
        self._prose = prose

    def field(self) -> Field | None:
        """A chat that is open stays so: a phone's keyboard shrinks the window as one types."""
        return self._page.field()

    def keys(self) -> list[Key]:
        bindings = self._page.keys()
        if self.field():
            return bindings
        keys = [key for key in bindings if "q" in key.names.split()]
        if self._page.offers_plain:
            keys.append(Key("p", "", partial(self._prose.commit, self._page.switch_to_plain)))
        return keys

    def draw(self, canvas: Canvas) -> None:
        """Draw the most needed words first, since even they may not all fit."""
        y = 0
        if brief := self._page.in_brief():
            y = canvas.paragraph(y, brief, canvas.theme.accent)
        if field := self.field():
            field.draw(canvas.area(0, y, canvas.width, 1, canvas.theme.felt))
            y = canvas.paragraph(y + 1, "Enter sends, and Esc goes back.", canvas.theme.key)
        elif self._page.offers_plain:
            offer = "Press p for plain mode."
            canvas.area(0, y, canvas.width, 1).on_click("plain", self._page.switch_to_plain)
            y = canvas.paragraph(y, offer, canvas.theme.key)
        needs = " or ".join(f"{columns}x{rows}" for columns, rows in SMALLEST_WINDOWS)
        canvas.paragraph(y, f"This window is too small: it is {self._size}, and needs {needs}.")
