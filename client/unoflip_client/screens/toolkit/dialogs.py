"""Menus, questions and pages to read, on top of a screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from unoflip_client.screens.toolkit.canvas import DOUBLE, Canvas, Span, columns, fit, wrap
from unoflip_client.screens.toolkit.page import Field, Key, Page, arrows
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError

DIALOG_WIDTH = 66


@dataclass
class Item:
    label: str
    choose: Callable[[], object] | None = None  # with neither this nor `adjust`, a heading
    key: str = ""
    value: str = ""
    adjust: Callable[[int], object] | None = None  # by the left and right arrows
    note: str = ""  # shown while the item is selected
    id: object = None  # if the label may change or repeat

    @property
    def identity(self) -> object:
        return self.label if self.id is None else self.id


class Choices:
    """A list with a cursor, which stays on its item when the list changes."""

    def __init__(self, items: Callable[[], list[Item]], selected: object = None) -> None:
        self.items, self._selected = items, selected

    def _usable(self) -> tuple[list[Item], int]:
        items = [item for item in self.items() if item.choose or item.adjust]
        ids = [item.identity for item in items]
        return items, ids.index(self._selected) if self._selected in ids else 0

    @property
    def current(self) -> Item | None:
        items, place = self._usable()
        return items[place] if items else None

    def _move(self, step: int) -> None:
        items, place = self._usable()
        item = items[(place + step) % len(items)]
        self._selected = item.identity

    def _pick(self, item: Item) -> None:
        self._selected = item.identity
        if item.choose:
            item.choose()
        elif item.adjust:
            item.adjust(1)

    def keys(self) -> list[Key]:
        items, place = self._usable()
        if not items:
            return []
        current = items[place]
        return [
            *arrows("up down", "move", self._move),
            *arrows("wheel-up wheel-down", "", self._move),
            *arrows("s-tab tab", "", self._move),
            *(arrows("left right", "change", current.adjust) if current.adjust else []),
            Key("enter space", "choose" if current.choose else "", partial(self._pick, current)),
            *[Key(item.key, "", partial(self._pick, item)) for item in items if item.key],
        ]

    def draw(self, canvas: Canvas) -> None:
        theme, items, current = canvas.theme, self.items(), self.current
        ids = [item.identity for item in items]
        place = ids.index(current.identity) if current else -1
        first = max(min(place - canvas.height // 2, len(items) - canvas.height), 0)
        for y, item in enumerate(items[first : first + canvas.height]):
            if not (item.choose or item.adjust):
                canvas.put(1, y, fit(item.label, canvas.width - 1), theme.dim)
                continue
            selected = first + y == place
            row = canvas.area(0, y, canvas.width, 1, theme.accent if selected else None)
            row.on_click(partial(self._pick, item))
            value = f"◄ {item.value} ►" if item.adjust and selected else f"{item.value}  "
            end = row.right(0, fit(value, row.width * 2 // 3) + " ")
            if item.adjust and selected:
                row.area(end - 1, 0, 3, 1).on_click(partial(item.adjust, -1))
                row.area(row.width - 3, 0, 3, 1).on_click(partial(item.adjust, 1))
            row.spans(
                0, 0, [("► " if selected else "  ", ""), (item.key, "" if selected else theme.key)]
            )
            row.put(4, 0, fit(item.label, end - 5))
        if first:
            canvas.right(0, "▲")
        if first + canvas.height < len(items):
            canvas.right(canvas.height - 1, "▼")


def dialog_box(canvas: Canvas, title: str, height: int, width: int = DIALOG_WIDTH) -> Canvas:
    """Draw a box in the middle, and return its inside."""
    return canvas.middle(width + 4, height + 2, canvas.theme.panel).panel(title, DOUBLE)


class Dialog(Page):
    def __init__(self, shell: Shell, heading: str) -> None:
        self.shell, self.heading = shell, heading

    def close(self) -> None:
        self.shell.close(self)

    def then(self, action: Callable[[], object]) -> Callable[[], None]:
        """An action that closes the dialog first."""

        def close_and_act() -> None:
            self.close()
            action()

        return close_and_act


class Form(Dialog):
    """A list that stays open while its items change."""

    def __init__(
        self, shell: Shell, heading: str, items: Callable[[], list[Item]], text: str = ""
    ) -> None:
        super().__init__(shell, heading)
        self._choices, self._text = Choices(items), text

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
        for item in items:
            item.choose = item.choose and self.then(item.choose)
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
        self._text, self._cancel, self._field = text, cancel, Field(DIALOG_WIDTH)
        self._choices = Choices(lambda: list(map(self._closing, items(self._field.text))))

    def _closing(self, item: Item) -> Item:
        return replace(item, choose=item.choose and self.then(item.choose))

    def field(self) -> Field:
        return self._field

    def keys(self) -> list[Key]:
        of_list = self._choices.keys()
        keys = [replace(key, names=key.names.removesuffix(" space")) for key in of_list]
        return [*keys, Key("escape", "cancel", self.then(self._cancel))]

    def draw(self, canvas: Canvas) -> None:
        inside = dialog_box(canvas, self.heading, min(canvas.height - 4, 24))
        y = inside.paragraph(0, self._text) + 1
        line = inside.area(0, y, inside.width, 1, canvas.theme.felt)
        self._field.draw(line.area(line.put(0, 0, "Search: ", canvas.theme.key), 0, line.width, 1))
        self._choices.draw(inside.area(0, y + 2, inside.width, inside.height))


def confirm(shell: Shell, question: str, text: str, yes: str, action: Callable[[], object]) -> None:
    """The cursor starts on No, so that a stray Enter destroys nothing."""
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
        self._text, self._field, self._answer, self._cancel = text, field, answer, cancel
        self._problem = ""

    def field(self) -> Field:
        return self._field

    def keys(self) -> list[Key]:
        return [Key("enter", "OK", self._submit), Key("escape", "cancel", self.then(self._cancel))]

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
        self._top: int | None = None if at_end else 0  # None follows the end
        self._last_top = self._height = 0

    def _scroll(self, lines: int) -> None:
        top = (self._last_top if self._top is None else self._top) + lines
        self._top = None if top >= self._last_top else max(top, 0)

    def keys(self) -> list[Key]:
        return [
            *arrows("up down", "scroll", self._scroll),
            *arrows("wheel-up wheel-down", "", lambda step: self._scroll(3 * step)),
            Key("pageup", "page up", lambda: self._scroll(-self._height)),
            Key("space pagedown", "page down", lambda: self._scroll(self._height)),
            Key("home", "", lambda: self._scroll(-self._last_top)),
            Key("end", "", lambda: self._scroll(self._last_top)),
            Key("escape enter q ? l b", "close", self.close),
        ]

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width - 4, 100)
        lines = self._lines(canvas.area(0, 0, width, 1))
        inside = dialog_box(canvas, self.heading, min(len(lines), canvas.height - 3), width)
        self._height, self._last_top = inside.height, len(lines) - inside.height
        top = self._last_top if self._top is None else min(self._top, self._last_top)
        for y, line in enumerate(lines[top : top + inside.height]):
            inside.spans(0, y, line)
        edge = inside.x + inside.width + 1
        if top:
            canvas.put(edge, inside.y, "▲", canvas.theme.accent)
        if top < self._last_top:
            canvas.put(edge, inside.y + inside.height - 1, "▼", canvas.theme.accent)


def flow(chips: Sequence[Span], width: int) -> list[list[Span]]:
    """Lines of chips with a space between them, wrapped to a width."""
    lines: list[list[Span]] = [[]]
    used = 0
    for chip in chips:
        if used and used + columns(chip[0]) > width:
            lines.append([])
            used = 0
        lines[-1] += [chip, (" ", "")]
        used += columns(chip[0]) + 1
    return lines
