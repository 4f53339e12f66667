"""A tournament's entrants in columns and pages: who has checked in, or the standings."""

from typing import NamedTuple

from unoflip_client.screens.toolkit.canvas import Canvas, fit, groups_of
from unoflip_protocol.messages.updates import MemberView, RoomUpdate, TieBreak

ENTRANT_WIDTH, WIDEST_ENTRANT = 25, 44
TIE_BREAK_WIDTH = 8
FEWEST_ROWS = 2  # of entrants; rather than have fewer, the tie-breaks and their legend go
# Each tie-break's short name in a row, and its meaning in the legend.
TIE_BREAKS = {
    "final": ("fin", "place in the final"),
    "stage": ("st", "stage reached"),
    "table": ("last", "last table's points"),
    "opponents": ("opp", "opponents' points"),
    "wins": ("won", "tables won"),
    "score": ("avg", "mean score"),
}


class _Row(NamedTuple):
    member: int
    name: str
    place: str = ""
    points: str = ""


class Entrants:
    """The list, laid out for the inside of a panel that fills `canvas`."""

    def __init__(self, room: RoomUpdate, viewer: int | None, canvas: Canvas) -> None:
        assert room.progress is not None
        self._viewer = viewer
        self._members = {member.id: member for member in room.members}
        if room.phase == "lobby":
            players = [member for member in room.members if member.role == "player"]
            self._rows = [_Row(member.id, member.name) for member in players]
            self.title = f"Checked in: {len(players)}"
        else:
            self._rows = [
                _Row(row.member, row.name, str(row.place), str(row.score)) for row in room.standings
            ]
            self.title = "Standings"
        # At a knockout's end all but one are out, and their places say more.
        self._shows_states = not (room.phase == "over" and room.progress.bracket)
        self._tie_breaks = {each.member: each for each in room.progress.tie_breaks}
        self._legend = _legend(list(self._tie_breaks.values()), canvas.width - 4)
        if canvas.height - 2 - len(self._legend) < FEWEST_ROWS:
            self._tie_breaks = {}
            self._legend = []
        self._height = max(canvas.height - 2 - len(self._legend), 1)
        column_width = ENTRANT_WIDTH + TIE_BREAK_WIDTH if self._tie_breaks else ENTRANT_WIDTH
        self._across = max((canvas.width - 2) // column_width, 1)
        self._page_size = self._height * self._across
        self.pages = max(groups_of(len(self._rows), self._page_size), 1)

    @property
    def viewers_page(self) -> int:
        """The page that the viewer is on, or else the first."""
        for index, row in enumerate(self._rows):
            if row.member == self._viewer:
                return index // self._page_size
        return 0

    def draw(self, panel: Canvas, page: int) -> None:
        width = min((panel.width + 2) // self._across, WIDEST_ENTRANT)
        first = page * self._page_size
        for index, row in enumerate(self._rows[first : first + self._page_size]):
            column, y = divmod(index, self._height)
            paper = panel.theme.accent if row.member == self._viewer else None
            self._draw_row(panel.area(column * width, y, width - 2, 1, paper), row)
        for y, line in enumerate(self._legend, self._height):
            panel.put(0, y, line, panel.theme.dim)

    def _draw_row(self, line: Canvas, row: _Row) -> None:
        is_viewer = row.member == self._viewer
        style = line.theme.key if row.place == "1" and not is_viewer else ""
        figures = f" {row.points:>3}"
        if self._shows_states and (state := _state(self._members.get(row.member))):
            figures = f" {state}{figures}"
        end = line.right(0, figures.rstrip(), style)
        if note := _short_note(self._tie_breaks.get(row.member)):
            end = line.area(0, 0, end, 1).right(0, note, "" if is_viewer else line.theme.dim)
        line.put(0, 0, fit(f"{row.place:>3} {row.name}", end - 1), style)


def _short_note(tie_break: TieBreak | None) -> str:
    if tie_break is None:
        return ""
    if tie_break.value is None:
        return "lot" if tie_break.by == "lot" else ""
    # A newer host may use a tie-break that has no short name here.
    name = TIE_BREAKS[tie_break.by][0] if tie_break.by in TIE_BREAKS else tie_break.by
    return f"{name} {round(tie_break.value, 1):g}"


def _legend(tie_breaks: list[TieBreak], width: int) -> list[str]:
    """The lines that explain the short names which are in use."""
    used = {tie_break.by for tie_break in tie_breaks}
    entries = [f"{name}: {meaning}" for by, (name, meaning) in TIE_BREAKS.items() if by in used]
    lines: list[str] = []
    for entry in entries:
        if lines and len(lines[-1]) + len(entry) + 2 <= width:
            lines[-1] += f", {entry}"
        else:
            lines.append(entry)
    return lines


def _state(member: MemberView | None) -> str:
    if member is None or member.role == "out":
        return "out"
    return "" if member.connected or member.bot else "away"
