"""A list of items with a cursor, for menus, forms and the home screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from unoflip_client.screens.toolkit.canvas import Canvas, Frame, columns, fit, wrap
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.scrolling import BAR_WIDTH, draw_scroll_bar

INDENT = 4  # columns for the cursor and an item's key
ONE_ROW_FROM = 60  # columns


@dataclass
class Item:
    """A row of a list. One that can neither be chosen nor adjusted is a heading."""

    label: str
    choose: Callable[[], object] | None = None
    key: str = ""
    value: str = ""
    adjust: Callable[[int], object] | None = None  # by the left and right arrows
    note: str = ""  # shown while the item is selected
    id: object = None  # tells items apart whose labels may change or repeat

    @property
    def identity(self) -> object:
        return self.label if self.id is None else self.id

    @property
    def is_heading(self) -> bool:
        return self.choose is None and self.adjust is None


def number_key(number: int) -> str:
    """The key for an item of a numbered list. Only the first nine have one."""
    return str(number) if number < 10 else ""


class Choices:
    """A list with a cursor, which stays on its item when the list changes."""

    def __init__(self, items: Callable[[], list[Item]], selected: object = None) -> None:
        self.items = items
        self._selected = selected

    def _usable(self) -> tuple[list[Item], int]:
        """The items that the cursor can be on, and the place of the one that it is on."""
        items = [item for item in self.items() if not item.is_heading]
        identities = [item.identity for item in items]
        if self._selected in identities:
            return items, identities.index(self._selected)
        return items, 0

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

    def keys(self, choose: str = "enter space") -> list[Key]:
        """The list's bindings. `choose` names the keys that choose an item."""
        current = self.current
        if current is None:
            return []
        keys = [
            *arrows("up down", "move", self._move),
            *arrows("wheel-up wheel-down", "", self._move),
            *arrows("s-tab tab", "", self._move),
        ]
        if current.adjust:
            keys += arrows("left right", "change", current.adjust)
        label = "choose" if current.choose else ""
        keys.append(Key(choose, label, partial(self._pick, current), caption=""))
        for item in self.items():
            if item.key and not item.is_heading:
                keys.append(Key(item.key, "", partial(self._pick, item)))
        return keys

    def rows(self, frame: Frame, width: int, most: int) -> int:
        """How many rows the list takes at a width, up to a limit."""
        return min(sum(_pitch(item, frame, width) for item in self.items()[:most]), most)

    def _turn_page(self, shown: list[Item], step: int) -> None:
        """Put the cursor on the first item beyond those that are shown."""
        items, _ = self._usable()
        identities = [item.identity for item in items]
        places = [identities.index(item.identity) for item in shown if not item.is_heading]
        beyond = places[-1] + 1 if step > 0 else places[0] - 1
        self._selected = identities[min(max(beyond, 0), len(items) - 1)]

    def draw(self, canvas: Canvas) -> None:
        items, current = self.items(), self.current
        identities = [item.identity for item in items]
        cursor = identities.index(current.identity) if current else 0
        frame = canvas.frame
        scrolls = self.rows(frame, canvas.width, canvas.height + 1) > canvas.height
        width = canvas.width - BAR_WIDTH if scrolls else canvas.width
        pitch = partial(_pitch, frame=frame, width=width)
        places = _in_view(items, cursor, pitch, canvas.height) if scrolls else range(len(items))
        y = 0
        for place in places:
            item = items[place]
            area = canvas.area(0, y, width, _height(item, width))
            whole = canvas.area(0, y, width, pitch(item))
            whole.put(0, area.height, "─" * width, canvas.theme.dim)  # if there is a row for it
            y += whole.height
            if item.is_heading:
                area.put(1, 0, fit(item.label, width - 1), canvas.theme.dim)
            else:
                lift = (whole.height - area.height) / 2  # so that it reaches from line to line
                whole.on_click(("item", item.identity), partial(self._pick, item), lift)
                self._draw_item(area, item, selected=place == cursor)
        if scrolls and current:
            draw_scroll_bar(
                canvas,
                partial(self._turn_page, items[places.start : places.stop]),
                more_above=places.start > 0,
                more_below=places.stop < len(items),
            )

    def _draw_item(self, area: Canvas, item: Item, *, selected: bool) -> None:
        key = "" if area.frame.controls == "touch" else item.key
        if selected:
            area = area.area(0, 0, area.width, area.height, area.theme.accent)
            area.put(0, 0, f"► {key}")
        else:
            area.put(2, 0, key, area.theme.key)
        row = area.area(0, area.height - 1, area.width, 1)
        widest_value = row.width * 2 // 3 if area.height == 1 else row.width - 2
        if item.adjust and selected:
            end = row.right(0, f"◄ {fit(item.value, widest_value - 4)} ► ")
            row.area(end - 1, 0, 3, 1).on_click(("less", item.identity), partial(item.adjust, -1))
            row.area(row.width - 3, 0, 3, 1).on_click(
                ("more", item.identity), partial(item.adjust, 1)
            )
        elif item.value:
            # Among wrapped labels, a value needs its own ink.
            style = area.theme.key if area.width < ONE_ROW_FROM and not selected else ""
            end = row.right(0, f"{fit(item.value, widest_value - 2)}   ", style)
        else:
            end = row.width + 1
        if area.height == 1:
            area.put(INDENT, 0, fit(item.label, end - INDENT - 1))
        else:
            area.area(INDENT, 0, area.width, area.height).paragraph(0, item.label)


def _pitch(item: Item, frame: Frame, width: int) -> int:
    """The rows from an item to the next. A finger needs more than one, so a line is added."""
    if frame.controls == "touch" and not item.is_heading:
        return _height(item, width) + 1
    return _height(item, width)


def _height(item: Item, width: int) -> int:
    """An item's rows. In a narrow list, a long label wraps, and its value may go below it."""
    if width >= ONE_ROW_FROM or item.is_heading:
        return 1
    label = wrap(item.label, width - INDENT)
    if not item.value:
        return len(label)
    around_value = len(" ◄  ► ") if item.adjust else len("    ")
    fits = INDENT + columns(label[-1] + item.value) + around_value <= width
    return len(label) if fits else len(label) + 1


def _in_view(items: list[Item], cursor: int, pitch: Callable[[Item], int], height: int) -> range:
    """The places of as many items round the cursor as fit."""
    first, end = cursor, cursor + 1
    spare = height - pitch(items[cursor])
    while True:
        fits_above = first > 0 and pitch(items[first - 1]) <= spare
        fits_below = end < len(items) and pitch(items[end]) <= spare
        if fits_above and (not fits_below or cursor - first < end - cursor):
            first -= 1
            spare -= pitch(items[first])
        elif fits_below:
            spare -= pitch(items[end])
            end += 1
        else:
            return range(first, end)
