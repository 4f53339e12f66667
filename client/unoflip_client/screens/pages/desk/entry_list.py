"""A list with a cursor, whose entries may take several rows. It draws only those in view."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import chain
from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import Canvas, Span, width_of, wrap_spans
from unoflip_client.screens.toolkit.keys import Key, arrows
from unoflip_client.screens.toolkit.scrolling import BAR_WIDTH, draw_scroll_bar

INDENT = 2  # columns for the cursor


class Entry(NamedTuple):
    id: Hashable
    lines: list[list[Span]]
    choose: Callable[[], object] | None = None  # a heading has none
    is_sought: bool = False  # whether the search is its whole name


class EntryList:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._selected: Hashable = None
        self._top = 0  # the first entry in view
        self._in_view = 1  # how many entries were last drawn

    def set_entries(self, entries: list[Entry]) -> None:
        """Change the entries. The cursor stays on its own, if that is still there."""
        self._entries = entries

    def rewind(self) -> None:
        self._selected, self._top = None, 0

    @property
    def _stops(self) -> list[int]:
        return [place for place, entry in enumerate(self._entries) if entry.choose]

    @property
    def _cursor(self) -> int | None:
        stops = self._stops
        selected = (place for place in stops if self._entries[place].id == self._selected)
        sought = (place for place in stops if self._entries[place].is_sought)
        return next(chain(selected, sought, stops), None)

    def keys(self) -> list[Key]:
        if (cursor := self._cursor) is None:
            return []
        return [
            *arrows("up down", "move", self._move),
            *arrows("wheel-up wheel-down", "", lambda step: self._move(3 * step)),
            *arrows("pageup pagedown", "", self._turn_page),
            Key("enter", "choose", partial(self._pick, self._entries[cursor])),
        ]

    def _move(self, steps: int) -> None:
        stops, cursor = self._stops, self._cursor
        if cursor is not None:
            stop = min(max(stops.index(cursor) + steps, 0), len(stops) - 1)
            self._selected = self._entries[stops[stop]].id

    def _turn_page(self, step: int) -> None:
        self._top = max(self._top + step * self._in_view, 0)
        self._move(step * self._in_view)

    def _pick(self, entry: Entry) -> None:
        self._selected = entry.id
        if entry.choose:
            entry.choose()

    def draw(self, canvas: Canvas) -> None:
        width, cursor = canvas.width - INDENT - BAR_WIDTH, self._cursor
        self._bring_into_view(cursor or 0, width, canvas.height)
        y, place = 0, self._top
        while y < canvas.height and place < len(self._entries):
            entry = self._entries[place]
            rows = _rows(entry, width)
            area = canvas.area(0, y, canvas.width - BAR_WIDTH, len(rows))
            if place == cursor:
                area.area(0, 0, area.width, 1, canvas.theme.accent).spans(
                    0, 0, [("► ", ""), *((text, "") for text, _ in rows[0])]
                )
            for number, row in enumerate(rows):
                if number or place != cursor:
                    area.spans(INDENT, number, row)
            if entry.choose:
                area.on_click(entry.id, partial(self._pick, entry))
            y += len(rows)
            place += 1
        self._in_view = max(place - self._top, 1)
        has_more = place < len(self._entries) or y > canvas.height
        draw_scroll_bar(canvas, self._turn_page, more_above=self._top > 0, more_below=has_more)

    def _bring_into_view(self, cursor: int, width: int, height: int) -> None:
        """Scroll as little as shows the cursor's entry whole, with the entry above it."""
        if not self._entries:
            self._top = 0
            return
        first, used = cursor, len(_rows(self._entries[cursor], width))
        while first > 0 and (used := used + len(_rows(self._entries[first - 1], width))) <= height:
            first -= 1
        self._top = max(min(self._top, cursor - 1), first)


def _rows(entry: Entry, width: int) -> list[list[Span]]:
    rows = []
    for line in entry.lines:
        rows += wrap_spans(line, width) if width_of(line) > width else [line]
    return rows
