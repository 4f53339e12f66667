"""The pages of a long list in a panel, which the player turns, or which turn by themselves."""

from functools import partial

from unoflip_client.screens.toolkit.canvas import Canvas, Frame

PAGE_SECONDS = 8  # a board that nobody touches turns its own pages
BUTTON_WIDTH = 5


def timed_page(frame: Frame, pages: int, seconds: float) -> int:
    """The page to show now, if each is shown for so many seconds."""
    if pages > 1:
        frame.expire_in(seconds - frame.now % seconds)
    return int(frame.now // seconds) % pages


class Pager:
    def __init__(self) -> None:
        self.pages = 1
        self._shown = 0
        self._turned_to: int | None = None  # once the player has turned a page

    def turn(self, step: int) -> None:
        self._turned_to = self._shown = (self._shown + step) % self.pages

    def let_go(self) -> None:
        """Forget the page that the player turned to."""
        self._turned_to = None

    def settle(self, pages: int, usual: int) -> int:
        """Decide which page is shown: the one that the player turned to, or else the usual one."""
        self.pages = pages
        self._shown = usual if self._turned_to is None else self._turned_to % pages
        return self._shown

    def draw_panel(self, canvas: Canvas, title: str) -> Canvas:
        """Draw a panel with the page's number, and return its inside. A compact one has buttons."""
        if self.pages == 1:
            return canvas.panel(title)
        inside = canvas.panel(f"{title} ({self._shown + 1}/{self.pages})")
        if canvas.frame.is_compact:
            x = canvas.width - 2 * BUTTON_WIDTH - 3
            for step, arrow in ((-1, "▲"), (1, "▼")):
                button = canvas.area(x, canvas.height - 1, BUTTON_WIDTH, 1, canvas.theme.accent)
                button.centre(0, arrow)
                button.on_click((self, step), partial(self.turn, step))
                x += BUTTON_WIDTH + 1
        return inside
