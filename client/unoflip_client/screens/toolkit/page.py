"""What the shell asks of a page or a dialog."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from prompt_toolkit.buffer import Buffer

from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit
from unoflip_net.engine.cards import Side
from unoflip_net.text import MODIFIERS

_KEY_NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "space": "Space",
    "pageup": "PgUp",
    "home": "Home",
    "end": "End",
}
_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}


@dataclass
class Key:
    """A binding. With a label it is in the footer too, where a click presses it."""

    names: str  # separated by spaces; the footer shows the first
    label: str
    press: Callable[[], object]
    urgent: bool = False
    extra: bool = False  # left out of a footer that is full
    quick: bool = False  # real play presses it straight after another key
    alone: bool = False  # real play never does

    @property
    def cap(self) -> str:
        name = self.names.split()[0]
        return (_ARROWS | _KEY_NAMES).get(name, name)


def footer_keys(keys: list[Key]) -> list[Key]:
    """The labelled bindings, each without the keys that an earlier one has taken."""
    taken: set[str] = set()
    shown = []
    for key in keys:
        names = [name for name in key.names.split() if name not in taken]
        if key.label and names:
            shown.append(replace(key, names=" ".join(names)))
        taken.update(names)
    return shown


def arrows(names: str, label: str, step: Callable[[int], object]) -> list[Key]:
    """A pair of keys that go back and forth, and share one place in the footer."""
    back, forth = names.split()
    cap = _ARROWS.get(back, "") + _ARROWS.get(forth, "")
    return [Key(f"{cap} {forth}", label, lambda: step(1)), Key(back, "", lambda: step(-1))]


def _is_text(char: str) -> bool:
    return char.isprintable() or char in MODIFIERS


class Field:
    """A line of text being typed."""

    def __init__(self, longest: int, text: str = "") -> None:
        self._longest, self._buffer = longest, Buffer()
        self.type(text)

    @property
    def text(self) -> str:
        return self._buffer.text

    @property
    def full(self) -> bool:
        return len(self.text) >= self._longest

    def type(self, text: str) -> None:
        printable = "".join(" " if c.isspace() else c * _is_text(c) for c in text)
        self._buffer.insert_text(printable[: self._longest - len(self.text)], fire_event=False)

    def clear(self) -> None:
        self._buffer.reset()

    def keys(self) -> list[Key]:
        buffer = self._buffer
        word = -(buffer.document.find_start_of_previous_word(WORD=True) or 0)
        next_word = buffer.document.find_next_word_ending(True, WORD=True) or 0
        return [
            Key("backspace", "", buffer.delete_before_cursor),
            Key("delete", "", buffer.delete),
            Key("left", "", buffer.cursor_left),
            Key("right", "", buffer.cursor_right),
            Key("home c-a", "", lambda: buffer.cursor_left(len(self.text))),
            Key("end c-e", "", lambda: buffer.cursor_right(len(self.text))),
            Key("alt-b alt-left c-left", "", lambda: buffer.cursor_left(word)),
            Key("alt-f alt-right c-right", "", lambda: buffer.cursor_right(next_word)),
            Key("c-w alt-backspace", "", lambda: buffer.delete_before_cursor(word)),
            Key("alt-d alt-delete c-delete", "", lambda: buffer.delete(next_word)),
            Key("c-u", "", self.clear),
        ]

    def draw(self, canvas: Canvas) -> None:
        cursor = columns(self.text[: self._buffer.cursor_position])
        scrolled = max(cursor - canvas.width + 1, 0)
        canvas.put(-scrolled, 0, self.text)
        canvas.frame.cursor = canvas.x + cursor - scrolled, canvas.y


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
        """Where printable keys go instead."""
        return None

    def take_prose(self, text: str) -> bool:
        """Open a field with what was typed or pasted while none was. False if there is none."""
        return False

    def side(self) -> Side:
        return "dark"

    def title(self) -> str:
        return "UNO Flip"

    def intercept(self) -> bool:
        """Hear of a key or click before it is handled. True uses it up."""
        return False

    def interrupt(self) -> bool:
        """Ctrl-C. False lets the shell quit."""
        return False


def draw_header(canvas: Canvas, text: str, right: str = "") -> None:
    bar = canvas.area(0, 0, canvas.width, 1)
    end = bar.right(0, f"{right} ", "bold")
    x = bar.put(0, 0, " UNO FLIP ", canvas.theme.accent)
    bar.put(x + 1, 0, fit(text, end - x - 2), canvas.theme.dim)


class Waiting(Page):
    def __init__(self, text: str, give_up: Callable[[], object], note: str = "") -> None:
        self._text, self._give_up, self._note = text, give_up, note

    def draw(self, canvas: Canvas) -> None:
        draw_header(canvas, "")
        canvas.centre(canvas.height // 2 - 1, self._text, "bold")
        canvas.centre(canvas.height // 2 + 1, self._note, canvas.theme.key)

    def keys(self) -> list[Key]:
        return [Key("q escape", "quit", self._give_up)]
