"""A knockout's bracket: a column for each stage, where a table leads to its winner's next seat."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import structs

from unoflip_client.screens.toolkit.canvas import Canvas, fit, groups_of
from unoflip_net.engine.scoring import Scoring
from unoflip_protocol.messages.updates import TableSummary

NARROWEST, WIDEST = 21, 32  # of a column
CHAMPION = 16  # columns for the name on the last line
BRACE = 5  # columns for the lines and the table's number


class Bracket:
    """The latest stages of a knockout, as many as fit. If one stage is too tall, it has pages.

    A table's *feeder* is the earlier table that one of its players won. A *root* feeds no table on
    show.
    """

    def __init__(
        self, tables: list[TableSummary], scoring: Scoring, width: int, height: int
    ) -> None:
        self._scoring = scoring
        self._stage = tables[-1].stage
        self._came_from = {
            (table.stage + 1, member): table for table in tables for member in table.advancing
        }
        last = [table for table in tables if table.stage == self._stage]
        has_champion = len(last) == 1 and bool(last[0].advancing)
        if has_champion:
            width -= CHAMPION
        for stages in range(max(width // NARROWEST, 1), 0, -1):
            self._show([table for table in tables if table.stage > self._stage - stages])
            if sum(map(self._height, self._roots)) <= height:
                break
        self.pages: list[list[TableSummary]] = [[]]
        used = 0
        for root in (part for whole in self._roots for part in in_parts(whole, height)):
            if used and used + self._height(root) > height:
                self.pages.append([])
                used = 0
            self.pages[-1].append(root)
            used += self._height(root)
        # One more column names who goes on, if there is room.
        columns = self._stage - self._first + 1
        if not has_champion:
            columns = min(columns + 1, max(width // NARROWEST, 1))
        self._width = min(width // columns, WIDEST)

    def _show(self, tables: list[TableSummary]) -> None:
        """Work out the feeders and roots among these tables."""
        self._first = tables[0].stage
        seated = {(table.stage, member) for table in tables for member in table.members}
        self._feeders: dict[tuple[int, int], TableSummary] = {}  # by stage and member
        for table in tables:
            if table.advancing and (table.stage + 1, table.advancing[0]) in seated:
                self._feeders[table.stage + 1, table.advancing[0]] = table
        feeding = {table.table for table in self._feeders.values()}
        self._roots = [table for table in reversed(tables) if table.table not in feeding]
        self._roots.sort(key=lambda table: (-table.stage, table.number))

    def _height(self, table: TableSummary) -> int:
        """The rows that a table takes, together with its feeders."""
        feeders = (self._feeders.get((table.stage, member)) for member in table.members)
        return sum(self._height(feeder) if feeder else 1 for feeder in feeders)

    def draw(
        self,
        canvas: Canvas,
        page: int,
        names: Mapping[int, str],
        chosen: int | None,
        watch: Callable[[TableSummary], object],
    ) -> None:
        """Draw a page.

        `chosen` is the table under the cursor, and a click on a table watches it.
        """
        theme, width = canvas.theme, self._width

        def draw_table(table: TableSummary, y: int) -> int:
            """Draw a table and its feeders from a row on. Returns the row that leads out."""
            x, rows = (table.stage - self._first) * width, []
            for place, member in enumerate(table.members):
                feeder = self._feeders.get((table.stage, member))
                rows.append(draw_table(feeder, y) if feeder else y)
                y += self._height(feeder) if feeder else 1
                origin = self._came_from.get((table.stage, member))
                if origin and not feeder and x:
                    _draw_side_line(canvas.area(x - width, rows[-1], width, 1), origin, member)
                seat = canvas.area(x, rows[-1], width - BRACE, 1)
                style = theme.dim if table.done else ""
                if member in table.advancing:
                    style = theme.key
                end = seat.right(0, f" {seat_figures(table, place, self._scoring)} ", theme.dim)
                seat.put(1, 0, fit(names[member], end - 1), style)
            box = canvas.area(x, rows[0], width, rows[-1] - rows[0] + 1)
            if table.stage == self._stage and table.number:
                box.on_click(("table", table.table), partial(watch, table))
            brace = box.area(width - BRACE, 0, BRACE, box.height)
            return rows[0] + _draw_brace(brace, table.number, chosen=table.table == chosen)

        y, roots = 0, self.pages[page]
        has_room_for_gaps = sum(map(self._height, roots)) + len(roots) - 1 <= canvas.height
        gap = 1 if has_room_for_gaps else 0
        for root in roots:
            out = draw_table(root, y)
            y += self._height(root) + gap
            x = (root.stage - self._first + 1) * width + 1
            if canvas.width - x >= NARROWEST // 2:
                style = theme.key if root.advancing else theme.dim
                canvas.put(x, out, fit(_outcome(root, names), canvas.width - x), style)


def in_parts(table: TableSummary, most_seats: int) -> list[TableSummary]:
    """A table in even parts of at most so many seats, for a page that is too low for all of it."""
    seats = len(table.members)
    if seats <= most_seats:
        return [table]
    size = groups_of(seats, groups_of(seats, max(most_seats, 1)))
    parts = [slice(first, first + size) for first in range(0, seats, size)]
    return [
        structs.replace(
            table, members=table.members[part], scores=table.scores[part], cards=table.cards[part]
        )
        for part in parts
    ]


def seat_figures(table: TableSummary, place: int, scoring: Scoring) -> str:
    """What stands beside a player of a tournament's table: their cards, and their score."""
    if table.members[place] in table.absent:
        return "absent"
    if not table.number:
        return "bye"
    figures = []
    if not table.done:
        figures.append(str(table.cards[place]))
    if scoring.keeps_totals:
        figures.append(f"{table.scores[place]:>3}")
    return " ".join(figures).lstrip()


def _outcome(table: TableSummary, names: Mapping[int, str]) -> str:
    """Who goes on from a table, or how far it is."""
    if table.advancing:
        return ", ".join(names[member] for member in table.advancing)
    return "nobody" if table.done else f"round {table.round}"


def _draw_side_line(row: Canvas, origin: TableSummary, member: int) -> None:
    """Draw where somebody came from, whose table's own line leads to another player's seat."""
    place = origin.members.index(member) + 1
    row.right(0, f"#{place} at table {origin.number} {'─' * BRACE}", row.theme.dim)


def _draw_brace(canvas: Canvas, number: int, *, chosen: bool) -> int:
    """Draw the line that joins a table's players, and return the row that leads out of it."""
    theme = canvas.theme
    last = canvas.height - 1
    middle = last // 2
    canvas.area(0, 0, 1, canvas.height).fill("│", theme.dim)
    canvas.put(0, last, "┘", theme.dim)
    canvas.put(0, 0, "┐", theme.dim)
    if last == 0:
        joint = "─"
    elif middle == 0:
        joint = "┬"
    else:
        joint = "├"
    canvas.put(0, middle, joint.ljust(BRACE, "─"), theme.dim)
    if number and chosen:
        canvas.put(1, middle, f"►{number}", theme.accent)
    elif number:
        canvas.put(1, middle, f"─{number}", theme.dim)
    return middle
