"""Menus, questions and pages to read, on top of a screen."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, Span, columns, wrap
from unoflip_client.screens.toolkit.choices import Choices, Item
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.page import Page
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError

DIALOG_WIDTH = 66


def dialog_box(canvas: Canvas, title: str, height: int, width: int = DIALOG_WIDTH) -> Canvas:
    """Draw a box in the middle, and return its inside."""
    return canvas.middle(width + 4, height + 2, canvas.theme.panel).panel(title, DOUBLE)


class Dialog(Page):
    def __init__(self, shell: Shell, heading: str) -> None:
        self.shell = shell
        self.heading = heading

    def close(self) -> None:
        self.shell.close(self)

    def then(self, action: Callable[[], object]) -> Callable[[], None]:
        """An action that closes the dialog first."""

        def close_and_act() -> None:
            self.close()
            action()

        return close_and_act

    def closing(self, items: list[Item]) -> list[Item]:
        """The items, changed so that choosing one closes the dialog first."""
        return [
            replace(item, choose=self.then(item.choose)) if item.choose else item for item in items
        ]


class Form(Dialog):
    """A list that stays open while its items change."""

    def __init__(
        self, shell: Shell, heading: str, items: Callable[[], list[Item]], text: str = ""
    ) -> None:
        super().__init__(shell, heading)
        self._choices = Choices(items)
        self._text = text

    def keys(self) -> list[Key]:
        return [*self._choices.keys(), Key("escape", "back", self.close)]

    def draw(self, canvas: Canvas) -> None:
        items, current = self._choices.items(), self._choices.current
        above = len(wrap(self._text, DIALOG_WIDTH)) + 1 if self._text else 0
        below = 3 if any(item.note for item in items) else 0
        inside = dialog_box(canvas, self.heading, above + len(items) + below)
        inside.paragraph(0, self._text)
        self._choices.draw(inside.area(0, above, inside.width, inside.height - above - below))
        if current and current.note:
            inside.paragraph(inside.height - 2, current.note, canvas.theme.dim)


class Menu(Form):
    """A list that closes when an item is chosen."""

    def __init__(
        self,
        shell: Shell,
        heading: str,
        items: list[Item],
        text: str = "",
        cancel: Callable[[], object] = lambda: None,
    ) -> None:
        items = self.closing(items)
        super().__init__(shell, heading, lambda: items, text)
        self._cancel = cancel

    def keys(self) -> list[Key]:
        return [*self._choices.keys(), Key("escape", "back", self.then(self._cancel))]


class Finder(Dialog):
    """A long list, which typing narrows down. `items` gives those that fit a text."""

    def __init__(
        self,
        shell: Shell,
        heading: str,
        text: str,
        items: Callable[[str], list[Item]],
        cancel: Callable[[], object],
    ) -> None:
        super().__init__(shell, heading)
        self._text = text
        self._cancel = cancel
        self._field = Field(DIALOG_WIDTH)
        self._choices = Choices(lambda: self.closing(items(self._field.text)))

    def field(self) -> Field:
        return self._field

    def keys(self) -> list[Key]:
        keys = self._choices.keys(choose="enter")  # Space is typed into the search
        return [*keys, Key("escape", "cancel", self.then(self._cancel))]

    def draw(self, canvas: Canvas) -> None:
        inside = dialog_box(canvas, self.heading, min(canvas.height - 4, 24))
        y = inside.paragraph(0, self._text) + 1
        line = inside.area(0, y, inside.width, 1, canvas.theme.felt)
        x = line.put(0, 0, "Search: ", canvas.theme.key)
        self._field.draw(line.area(x, 0, line.width, 1))
        self._choices.draw(inside.area(0, y + 2, inside.width, inside.height))


def confirm(shell: Shell, question: str, text: str, yes: str, action: Callable[[], object]) -> None:
    """Ask before doing something. The cursor starts on No, so a stray Enter destroys nothing."""
    items = [Item("No, go back", lambda: None, "n"), Item(yes, action, "y")]
    shell.open(Menu(shell, question, items, text))


class Question(Dialog):
    """Asks for a line of text. `answer` refuses one by raising ValueError or UnoflipError."""

    def __init__(
        self,
        shell: Shell,
        heading: str,
        text: str,
        field: Field,
        answer: Callable[[str], object],
        cancel: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(shell, heading)
        self._text = text
        self._field = field
        self._answer = answer
        self._cancel = cancel
        self._problem = ""

    def field(self) -> Field:
        return self._field

    def keys(self) -> list[Key]:
        return [
            Key("enter pasted-enter", "OK", self._submit),
            Key("escape", "cancel", self.then(self._cancel)),
        ]

    def _submit(self) -> None:
        try:
            self._answer(self._field.text)
        except (ValueError, UnoflipError) as error:
            self._problem = str(error)
        else:
            self.close()

    def draw(self, canvas: Canvas) -> None:
        lines = len(wrap(self._text, DIALOG_WIDTH)) + len(wrap(self._problem, DIALOG_WIDTH))
        inside = dialog_box(canvas, self.heading, lines + 2)
        y = inside.paragraph(0, self._text) + 1
        line = inside.area(0, y, inside.width, 1, canvas.theme.felt)
        line.put(0, 0, "►", canvas.theme.key)
        self._field.draw(line.area(2, 0, line.width, 1))
        inside.paragraph(y + 1, self._problem, canvas.theme.warning)


Lines = Sequence[Sequence[Span]]


class Reader(Dialog):
    """Lines to scroll through. `lines` lays them out for a canvas."""

    def __init__(
        self, shell: Shell, heading: str, lines: Callable[[Canvas], Lines], at_end: bool = False
    ) -> None:
        super().__init__(shell, heading)
        self._lines = lines
        self._top: int | None = None if at_end else 0  # the top line; None stays at the end
        self._last_top = 0  # the top line when the end is in view
        self._height = 0

    def _scroll(self, lines: int) -> None:
        top = (self._last_top if self._top is None else self._top) + lines
        self._top = None if top >= self._last_top else max(top, 0)

    def keys(self) -> list[Key]:
        return [
            *arrows("up down", "scroll", self._scroll),
            *arrows("wheel-up wheel-down", "", lambda step: self._scroll(3 * step)),
            Key("pageup", "page up", lambda: self._scroll(-self._height), repeats=True),
            Key("space pagedown", "page down", lambda: self._scroll(self._height), repeats=True),
            Key("home", "", lambda: self._scroll(-self._last_top)),
            Key("end", "", lambda: self._scroll(self._last_top)),
            Key("escape enter q ? l b", "close", self.close),
        ]

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width - 4, 100)
        lines = self._lines(canvas.area(0, 0, width, 1))
        inside = dialog_box(canvas, self.heading, min(len(lines), canvas.height - 3), width)
        self._height = inside.height
        self._last_top = len(lines) - inside.height
        top = self._last_top if self._top is None else min(self._top, self._last_top)
        for y, line in enumerate(lines[top : top + inside.height]):
            inside.spans(0, y, line)
        edge = inside.x + inside.width + 1
        if top:
            canvas.put(edge, inside.y, "▲", canvas.theme.accent)
        if top < self._last_top:
            canvas.put(edge, inside.y + inside.height - 1, "▼", canvas.theme.accent)


def flow(chips: Sequence[Span], width: int) -> list[list[Span]]:
    """Lay out short pieces of text in lines of a width, with a space between them."""
    lines: list[list[Span]] = [[]]
    used = 0
    for chip in chips:
        if used and used + columns(chip[0]) > width:
            lines.append([])
            used = 0
        lines[-1] += [chip, (" ", "")]
        used += columns(chip[0]) + 1
    return lines
