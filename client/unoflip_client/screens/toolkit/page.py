"""What the shell asks of a page or a dialog."""

from collections.abc import Callable

from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key
from unoflip_net.engine.cards import Side


class Page:
    """A screen, or a dialog on top of one. The last row is the shell's, for the footer."""

    fills_window = False  # on top of a screen, it hides that and brings its own side's colours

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

    def interrupt(self) -> bool:
        """Handle Ctrl-C. Return False to let the shell quit."""
        return False


def draw_header(canvas: Canvas, text: str, right: str = "") -> None:
    bar = canvas.area(0, 0, canvas.width, 1)
    end = bar.right(0, f"{right} ", "bold")
    x = bar.put(0, 0, " UNO FLIP ", canvas.theme.accent)
    bar.put(x + 1, 0, fit(text, end - x - 2), canvas.theme.dim)


class Waiting(Page):
    """A screen that only says what is being waited for."""

    def __init__(self, text: str, give_up: Callable[[], object], note: str = "") -> None:
        self._text = text
        self._give_up = give_up
        self._note = note

    def draw(self, canvas: Canvas) -> None:
        draw_header(canvas, "")
        canvas.centre(canvas.height // 2 - 1, self._text, "bold")
        canvas.centre(canvas.height // 2 + 1, self._note, canvas.theme.key)

    def keys(self) -> list[Key]:
        return [Key("q escape", "quit", self._give_up)]
