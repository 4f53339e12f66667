"""A knockout's bracket: a column for each stage, where a table leads to its winner's next seat."""

from collections.abc import Callable, Mapping
from functools import partial

from unoflip_client.screens.toolkit.canvas import Canvas, fit
from unoflip_protocol.messages.updates import TableSummary

NARROWEST, WIDEST = 21, 32  # of a column
BRACE = 5  # columns for the lines and the table's number


class Bracket:
    """Of as many of the latest stages as fit. If one stage is too tall, it has several pages."""

    def __init__(self, tables: list[TableSummary], width: int, height: int) -> None:
        self._stage = tables[-1].stage
        for stages in range(max(width // NARROWEST, 1), 0, -1):
            self._show([table for table in tables if table.stage > self._stage - stages])
            if sum(map(self._height, self._roots)) <= height:
                break
        self.pages: list[list[TableSummary]] = [[]]
        used = 0
        for root in self._roots:
            if used and used + self._height(root) > height:
                self.pages.append([])
                used = 0
            self.pages[-1].append(root)
            used += self._height(root)
        # One more column names who goes on, if there is room.
        columns = min(self._stage - self._first + 2, max(width // NARROWEST, 1))
        self._width = min(width // columns, WIDEST)

    def _show(self, tables: list[TableSummary]) -> None:
        self._first = tables[0].stage
        seated = {(table.stage, member) for table in tables for member in table.members}
        self._feeders = {
            seat: table
            for table in tables
            if table.advancing and (seat := (table.stage + 1, table.advancing[0])) in seated
        }
        feeding = {table.table for table in self._feeders.values()}
        self._roots = [table for table in reversed(tables) if table.table not in feeding]
        self._roots.sort(key=lambda table: (-table.stage, table.number))

    def _height(self, table: TableSummary) -> int:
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
        """`chosen` is the table under the cursor."""
        theme, width = canvas.theme, self._width

        def draw_table(table: TableSummary, y: int) -> int:
            """From this row on. Returns the row that leads out of it."""
            x, rows = (table.stage - self._first) * width, []
            for place, member in enumerate(table.members):
                feeder = self._feeders.get((table.stage, member))
                rows.append(draw_table(feeder, y) if feeder else y)
                y += self._height(feeder) if feeder else 1
                seat = canvas.area(x, rows[-1], width - BRACE, 1)
                style = theme.key if member in table.advancing else theme.dim * table.done
                end = seat.right(0, f" {seat_figures(table, place)} ", theme.dim)
                seat.put(1, 0, fit(names[member], end - 1), style)
            box = canvas.area(x, rows[0], width, rows[-1] - rows[0] + 1)
            if table.stage == self._stage and table.number:
                box.on_click(partial(watch, table))
            brace = box.area(width - BRACE, 0, BRACE, box.height)
            return rows[0] + _draw_brace(brace, table.number, chosen=table.table == chosen)

        y, roots = 0, self.pages[page]
        gap = sum(map(self._height, roots)) + len(roots) - 1 <= canvas.height
        for root in roots:
            out = draw_table(root, y)
            y += self._height(root) + gap
            x = (root.stage - self._first + 1) * width + 1
            going_on = ", ".join(names[member] for member in root.advancing)
            if canvas.width - x >= NARROWEST // 2:
                text = going_on or ("nobody" if root.done else f"round {root.round}")
                canvas.put(
                    x, out, fit(text, canvas.width - x), theme.key if going_on else theme.dim
                )


def seat_figures(table: TableSummary, place: int) -> str:
    """The cards and the score, or what stands for them."""
    if table.members[place] in table.absent:
        return "absent"
    if not table.number:
        return "bye"
    return f"{'' if table.done else table.cards[place]} {table.scores[place]:>3}".lstrip()


def _draw_brace(canvas: Canvas, number: int, *, chosen: bool) -> int:
    last, middle, dim = canvas.height - 1, (canvas.height - 1) // 2, canvas.theme.dim
    for y in range(canvas.height):
        canvas.put(0, y, "┐" if y == 0 else "┘" if y == last else "│", dim)
    canvas.put(0, middle, ("─" if not last else "├" if middle else "┬").ljust(BRACE, "─"), dim)
    if number:
        canvas.put(
            1, middle, f"{'►' if chosen else '─'}{number}", canvas.theme.accent if chosen else dim
        )
    return middle
