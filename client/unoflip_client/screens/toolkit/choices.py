"""A list of items with a cursor, for menus, forms and the home screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_client.screens.toolkit.keys import Key, arrows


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
        keys.append(Key(choose, "choose" if current.choose else "", partial(self._pick, current)))
        for item in self.items():
            if item.key and not item.is_heading:
                keys.append(Key(item.key, "", partial(self._pick, item)))
        return keys

    def draw(self, canvas: Canvas) -> None:
        items, current = self.items(), self.current
        identities = [item.identity for item in items]
        cursor = identities.index(current.identity) if current else -1
        first = max(min(cursor - canvas.height // 2, len(items) - canvas.height), 0)
        for y, item in enumerate(items[first : first + canvas.height]):
            if item.is_heading:
                canvas.put(1, y, fit(item.label, canvas.width - 1), canvas.theme.dim)
            elif first + y == cursor:
                row = canvas.area(0, y, canvas.width, 1, canvas.theme.accent)
                self._draw_item(row, item, selected=True)
            else:
                self._draw_item(canvas.area(0, y, canvas.width, 1), item, selected=False)
        if first:
            canvas.right(0, "▲")
        if first + canvas.height < len(items):
            canvas.right(canvas.height - 1, "▼")

    def _draw_item(self, row: Canvas, item: Item, *, selected: bool) -> None:
        row.on_click(partial(self._pick, item))
        widest_value = row.width * 2 // 3
        if item.adjust and selected:
            end = row.right(0, fit(f"◄ {item.value} ►", widest_value) + " ")
            row.area(end - 1, 0, 3, 1).on_click(partial(item.adjust, -1))
            row.area(row.width - 3, 0, 3, 1).on_click(partial(item.adjust, 1))
        else:
            end = row.right(0, fit(f"{item.value}  ", widest_value) + " ")
        if selected:
            row.put(0, 0, f"► {item.key}")
        else:
            row.spans(0, 0, [("  ", ""), (item.key, row.theme.key)])
        row.put(4, 0, fit(item.label, end - 5))
