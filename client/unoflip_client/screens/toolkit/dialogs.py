"""Menus, questions and pages to read, on top of a screen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from unoflip_client.screens.toolkit.buttons import button_name
from unoflip_client.screens.toolkit.canvas import (
    DOUBLE,
    Canvas,
    Span,
    columns,
    fit,
    width_of,
    wrap,
    wrap_spans,
)
from unoflip_client.screens.toolkit.choices import Choices, Item
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.page import Page
from unoflip_client.screens.toolkit.scrolling import BAR_WIDTH, draw_scroll_bar
from unoflip_net.errors import UnoflipError

DIALOG_WIDTH = 66
READER_WIDTH = 100
CLOSE_BUTTON = " x "
FEWEST_CHOICES = 3  # rows that a list keeps, however long the text above it is


def inside_width(canvas: Canvas, widest: int = DIALOG_WIDTH) -> int:
    """The columns within a dialog's box."""
    return min(widest, canvas.width - 4)


class Pages(Protocol):
    """What a dialog needs of the shell."""

    pages: list[Page]

    def open(self, dialog: Page) -> None: ...
    def close(self, dialog: Page) -> None: ...


class Dialog(Page):
    def __init__(self, shell: Pages, heading: str) -> None:
        self.shell = shell
        self.heading = heading

    def close(self) -> None:
        self.shell.close(self)

    def draw_box(self, canvas: Canvas, height: int, widest: int = DIALOG_WIDTH) -> Canvas:
        """Draw a box in the middle, and return its inside. Its button does what Escape does."""
        box = canvas.middle(widest + 4, height + 2, canvas.theme.panel)
        inside = box.panel(fit(self.heading, box.width - 9), DOUBLE)
        if self.shell.pages[-1] is not self:  # only the top dialog takes clicks
            return inside
        button = box.area(box.width - 4, 0, 4, 1)
        button.put(0, 0, CLOSE_BUTTON, canvas.theme.accent)
        escape = next(key for key in self.keys() if "escape" in key.names.split())
        button.on_click("close", escape.press)
        return inside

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
        self, shell: Pages, heading: str, items: Callable[[], list[Item]], text: str = ""
    ) -> None:
        super().__init__(shell, heading)
        self._choices = Choices(items)
        self._text = text

    def keys(self) -> list[Key]:
        return [*self._choices.keys(), Key("escape", "back", self.close)]

    def draw(self, canvas: Canvas) -> None:
        width, current = inside_width(canvas), self._choices.current
        most = canvas.height - 2
        above = len(wrap(self._text, width)) + 1 if self._text else 0
        below = 0
        if any(item.note for item in self._choices.items()):
            below = 5 if canvas.frame.is_narrow else 3
        if current and current.note:
            below = max(below, len(wrap(current.note, width)))
        rows = self._choices.rows(canvas.frame, width, max(most - above - below, FEWEST_CHOICES))
        inside = self.draw_box(canvas, above + rows + below)
        above = max(inside.height - rows - below, 0)
        inside.area(0, 0, width, above).paragraph(0, self._text)
        self._choices.draw(inside.area(0, above, width, rows))
        if current and current.note:
            note = inside.area(0, above + rows, width, below)
            note.paragraph(
                1 if len(wrap(current.note, width)) < below else 0, current.note, canvas.theme.dim
            )


class Menu(Form):
    """A list that closes when an item is chosen."""

    def __init__(
        self,
        shell: Pages,
        heading: str,
        items: list[Item] | Callable[[], list[Item]],
        text: str = "",
        cancel: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(
            shell, heading, lambda: self.closing(items() if callable(items) else items), text
        )
        self._cancel = cancel

    def keys(self) -> list[Key]:
        return [*self._choices.keys(), Key("escape", "back", self.then(self._cancel))]


class Finder(Dialog):
    """A long list, which typing narrows down. `items` gives those that fit a text."""

    def __init__(
        self,
        shell: Pages,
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
        inside = self.draw_box(canvas, min(canvas.height - 3, 24))
        y = inside.paragraph(0, self._text) + 1
        line = inside.area(0, y, inside.width, 1, canvas.theme.felt)
        x = line.put(0, 0, "Search: ", canvas.theme.key)
        self._field.draw(line.area(x, 0, line.width, 1))
        self._choices.draw(inside.area(0, y + 2, inside.width, inside.height))


def more_keys(shell: Pages, offered: Callable[[], list[Key]], keys: list[Key]) -> Menu:
    """A menu of the keys that a page's footer has no room for, among those `offered`."""

    def press(chosen: Key, *, other_way: bool = False) -> None:
        # The page may have changed since the menu opened.
        for key in offered():
            if button_name(key) == button_name(chosen):
                action = key.other_way if other_way and key.other_way else key.press
                action()

    items = []
    for key in keys:
        label = key.label[0].upper() + key.label[1:]
        if key.other_way:
            back, forth = tuple(key.cap)
            items.append(Item(f"{label} {back}", partial(press, key, other_way=True)))
            items.append(Item(f"{label} {forth}", partial(press, key)))
        else:
            items.append(
                Item(
                    label,
                    partial(press, key),
                    key.cap if key.cap.isascii() and len(key.cap) == 1 else "",
                )
            )
    return Menu(shell, "More", items)


def confirm(shell: Pages, question: str, text: str, yes: str, action: Callable[[], object]) -> None:
    """Ask before doing something. The cursor starts on No, so a stray Enter destroys nothing."""
    items = [Item("No, go back", lambda: None, "n"), Item(yes, action, "y")]
    shell.open(Menu(shell, question, items, text))


class Question(Dialog):
    """Asks for a line of text. `answer` refuses one by raising ValueError or UnoflipError."""

    def __init__(
        self,
        shell: Pages,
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
        width = inside_width(canvas)
        problem_rows = len(wrap(self._problem, width))
        inside = self.draw_box(canvas, len(wrap(self._text, width)) + problem_rows + 2)
        y = max(inside.height - problem_rows - 1, 0)
        inside.area(0, 0, width, y).paragraph(0, self._text)
        line = inside.area(0, y, inside.width, 1, canvas.theme.felt)
        if canvas.frame.controls == "terminal":
            line.put(0, 0, "►", canvas.theme.key)
            self._field.draw(line.area(2, 0, line.width, 1))
        else:  # a browser has a real field, among its buttons
            line.centre(0, "▼ Type in the white field below ▼", canvas.theme.key)
        inside.paragraph(y + 1, self._problem, canvas.theme.warning)


Lines = Sequence[Sequence[Span]]


class Reader(Dialog):
    """Lines to scroll through. `lines` lays them out for a canvas."""

    def __init__(
        self, shell: Pages, heading: str, lines: Callable[[Canvas], Lines], at_end: bool = False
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
        width = inside_width(canvas, READER_WIDTH) - 1  # the scroll bar takes a column
        lines: list[Sequence[Span]] = []
        for line in self._lines(canvas.area(0, 0, width, 1)):
            lines += wrap_spans(line, width) if width_of(line) > width else [line]
        inside = self.draw_box(canvas, min(len(lines), canvas.height - 3), width + 1)
        self._height = inside.height
        self._last_top = len(lines) - inside.height
        top = self._last_top if self._top is None else min(self._top, self._last_top)
        for y, line in enumerate(lines[top : top + inside.height]):
            inside.spans(0, y, line)
        draw_scroll_bar(
            canvas.area(inside.x, inside.y, width + BAR_WIDTH, inside.height),
            lambda step: self._scroll(step * self._height),
            more_above=top > 0,
            more_below=top < self._last_top,
        )


def flow(chips: Sequence[Span], width: int) -> list[list[Span]]:
    """Lay out short pieces of text in lines of a width, with a space between them."""
    lines: list[list[Span]] = [[]]
    used = 0
    for chip in chips:
        if used and used + columns(chip[0]) > width:
            lines.append([])
            used = 0
        lines[-1] += [(" ", ""), chip] if used else [chip]
        used += columns(chip[0]) + 1
    return lines


def key_table(meanings: Sequence[tuple[str, str]], width: int) -> list[list[Span]]:
    """Lay out keys in one column, and what they do in another."""
    indent = max(columns(keys) for keys, _ in meanings) + 2
    lines: list[list[Span]] = []
    for keys, meaning in meanings:
        first, *rest = wrap(meaning, width - indent)
        lines.append([(keys.ljust(indent), "bold"), (first, "")])
        lines += [[(" " * indent + line, "")] for line in rest]
    return lines
