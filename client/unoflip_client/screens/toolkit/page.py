"""What the shell asks of a page or a dialog."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key
from unoflip_net.engine.cards import Side

if TYPE_CHECKING:
    from unoflip_client.visit import Visit

LOGO = " UNO FLIP "


class PlainWanted(Exception):
    """The player asks for plain mode. It goes on with the visit, or starts again without one."""

    def __init__(self, visit: "Visit | None") -> None:
        self.visit = visit


class Page:
    """A screen, or a dialog on top of one. The footer below it is the shell's."""

    fills_window = False  # on top of a screen, it hides that and brings its own side's colours
    offers_plain = True  # in a window that is too small
    heading = ""  # of a dialog

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        """The bindings that apply now. Of two for one key, the first wins."""
        raise NotImplementedError

    def draw_reminder(self, bar: Canvas) -> None:
        """Draw on one row what a dialog on top of this screen must not hide."""

    def field(self) -> Field | None:
        """The line of text that printable keys are typed into, if one is open."""
        return None

    def take_prose(self, text: str) -> bool:
        """Open a field with text that was typed or pasted while no field was open.

        Returns False if this page has no field to put it in.
        """
        return False

    def side(self) -> Side:
        """The side of the cards whose colours the window takes."""
        return "dark"

    def title(self) -> str:
        return "UNO Flip"

    def intercept(self) -> bool:
        """Hear of a key or a click before it is handled. Return True to use it up."""
        return False

    def in_brief(self) -> str:
        """What a window must still say when it is too small for this page."""
        return ""

    def switch_to_plain(self) -> None:
        """Leave the full screen for plain mode."""
        raise PlainWanted(None)

    def interrupt(self) -> bool:
        """Handle Ctrl-C. Return False to let the shell quit."""
        return False


def draw_header(canvas: Canvas, text: str, right: str = "") -> None:
    bar = canvas.area(0, 0, canvas.width, 1)
    end = bar.right(0, f"{right} ", "bold")
    x = 0
    if not canvas.frame.is_narrow or len(LOGO) + columns(text) + 2 <= end:
        x = bar.put(0, 0, LOGO, canvas.theme.accent)
    bar.put(x + 1, 0, fit(text, end - x - 2), canvas.theme.dim)


class Waiting(Page):
    """A screen that only says what is being waited for."""

    offers_plain = False  # what it waits for would be lost

    def __init__(self, text: str, give_up: Callable[[], object], note: str = "") -> None:
        self._text = text
        self._give_up = give_up
        self._note = note

    def draw(self, canvas: Canvas) -> None:
        draw_header(canvas, "")
        canvas.centre(canvas.height // 2 - 1, self._text, "bold")
        canvas.centred_paragraph(canvas.height // 2 + 1, self._note, canvas.theme.key)

    def in_brief(self) -> str:
        return self._text

    def keys(self) -> list[Key]:
        return [Key("q escape", "quit", self._give_up)]
