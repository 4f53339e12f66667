"""A finished match, round by round, under a small chart of the lead."""

from unoflip_client.model.play import ending
from unoflip_client.model.play.partners import teams, viewer
from unoflip_client.model.play.scoreboard import Scoreboard
from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit
from unoflip_protocol.messages.pairs import by_team
from unoflip_protocol.messages.updates import SheetLine, Standing, TableUpdate

ROUND_WIDTH, TOTAL_WIDTH = 6, 8
NARROW_TOTAL_WIDTH, NARROW_BELOW = 6, 50
PLACE_WIDTH = 4  # with the spaces before and after the name
SHORTEST_NAME, LONGEST_NAME = 9, 18
ABSENT = " (absent)"


class ScoreSheet:
    """The sheet of the latest rounds that fit a width. `hidden` more can be scrolled to."""

    def __init__(self, table: TableUpdate, widest: int) -> None:
        self._table = table
        self._scoreboard = Scoreboard(table)
        self._headings = [self._scoreboard.scoring.figure_heading]
        self._shows_wins = self._scoreboard.shows_wins or bool(ending.tally(teams(table)))
        if self._shows_wins:
            self._headings.append("Wins")
        longest = max(columns(row.name + _mark(row)) for row in table.standings)
        self._total_width = NARROW_TOTAL_WIDTH if widest < NARROW_BELOW else TOTAL_WIDTH
        right = self._total_width * len(self._headings)
        rounds = len(table.sheet) if self._scoreboard.scoring.keeps_totals else 0
        # Names give way to two rounds, or to one where the mark of an absentee needs the room.
        rounds_kept = 1 if any(row.absent for row in table.standings) else 2
        room = widest - PLACE_WIDTH - right - min(rounds, rounds_kept) * ROUND_WIDTH
        self._left = PLACE_WIDTH + max(SHORTEST_NAME, min(longest, LONGEST_NAME, room))
        self._shown = min(rounds, (widest - self._left - right) // ROUND_WIDTH)
        self.hidden = rounds - self._shown
        self.width = self._left + self._shown * ROUND_WIDTH + right
        self.height = len(table.standings) + 1
        self.has_chart = self._shown > 1

    def draw(self, canvas: Canvas, back: int) -> None:
        """Draw the sheet, scrolled `back` rounds, with the chart in the rows left above it."""
        table, theme = self._table, canvas.theme
        top = max(canvas.height - self.height, 0)
        rounds = slice(self.hidden - back, self.hidden - back + self._shown)
        lines = table.sheet[rounds]
        colors = {player.member: theme.player[seat] for seat, player in enumerate(table.players)}
        if self.has_chart and top:
            self._draw_chart(canvas.area(0, 0, canvas.width, top), rounds, colors)
        if self._shown:
            earlier = "◄ " if back < self.hidden else ""
            later = " ►" if back else ""
            canvas.put(3, top, f"{earlier}Round{later}", theme.dim)
        numbers = [str(line.round) for line in lines]
        self._draw_figures(canvas, top, numbers, self._headings, theme.dim)
        second_partners = [team[1] for team in by_team(table.standings) if len(team) > 1]
        for y, row in enumerate(table.standings, top + 1):
            is_viewer = row.member == viewer(table)
            name = fit(row.name, self._left - PLACE_WIDTH - len(_mark(row))) + _mark(row)
            place = "&" if row in second_partners else row.place
            canvas.put(0, y, f"{place:>2}", theme.accent if is_viewer else "bold")
            canvas.put(3, y, name, colors.get(row.member, theme.dim))
            gains = [_gain_text(line, row.member) for line in lines]
            totals = self._totals(row)
            if row in second_partners:  # the row above has the pair's points
                gains = [""] * len(gains)
                totals[0] = ""
            self._draw_figures(canvas, y, gains, totals, "")

    def _totals(self, row: Standing) -> list[str]:
        figure = self._scoreboard.final_figure(row)
        totals = ["" if figure is None else str(figure)]
        if self._shows_wins:
            wins = {player.member: player.wins for player in self._table.players}
            totals.append(str(wins.get(row.member, 0)))
        return totals

    def _draw_figures(
        self, canvas: Canvas, y: int, rounds: list[str], totals: list[str], style: str
    ) -> None:
        x = canvas.put(self._left, y, "".join(cell.rjust(ROUND_WIDTH) for cell in rounds), style)
        text = "".join(cell.rjust(self._total_width) for cell in totals)
        canvas.put(x, y, text, style or "bold")

    def _draw_chart(self, canvas: Canvas, rounds: slice, colors: dict[int, str]) -> None:
        """Draw a bar for each round, as tall as the lead, in the colour of the leader below it."""
        theme = canvas.theme
        leads = ending.leads(self._table)
        names = {row.member: row.name for row in self._table.standings}
        floor = canvas.height - 1
        tallest = max(lead.margin for lead in leads) or 1
        canvas.put(3, floor, "Leader", theme.dim)
        canvas.put(3, 0, f"Lead {tallest}", theme.dim)
        for column, (members, margin) in enumerate(leads[rounds]):
            bar = canvas.area(self._left + column * ROUND_WIDTH + 1, 0, ROUND_WIDTH - 1, floor + 1)
            if not members:
                bar.right(floor, "tie", theme.dim)
                continue
            style = colors.get(members[0], theme.dim)
            leaders = [names.get(member, "?") for member in members]
            bar.right(floor, fit(_short_name(leaders), bar.width), style)
            half_rows = max(round(2 * floor * margin / tallest), 1)
            for half in range(0, half_rows, 2):
                block = "▄" if half + 1 == half_rows else "█"
                bar.right(floor - 1 - half // 2, block * 4, style)


def _short_name(names: list[str]) -> str:
    """A player's first name, or the start of each name of a pair."""
    if len(names) == 1:
        return names[0].split()[0]
    return "&".join(name[:2] for name in names)


def _mark(row: Standing) -> str:
    return ABSENT if row.absent else ""


def _gain_text(line: SheetLine, member: int) -> str:
    if member not in line.members:
        return ""
    gain = line.gains[line.members.index(member)]
    return f"+{gain}" if gain else "·"
