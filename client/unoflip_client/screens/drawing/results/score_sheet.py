"""A finished match, round by round, under a small chart of the lead."""

from unoflip_client.model.play import ending
from unoflip_client.screens.toolkit.canvas import Canvas, columns, fit
from unoflip_protocol.messages.updates import TableUpdate

ROUND_WIDTH, TOTAL_WIDTH = 6, 8
LONGEST_NAME = 18


class ScoreSheet:
    """Of the latest rounds that fit, up to `hidden` of which can be scrolled to."""

    def __init__(self, table: TableUpdate, widest: int) -> None:
        self._table, self._wins = table, {player.member: player.wins for player in table.players}
        self._single = table.view.rules.scoring == "single"
        self._shows_wins = ending.wins_are_the_score(table) or bool(ending.tally(table.players))
        names = (columns(row.name) + len(" (absent)") * row.absent for row in table.standings)
        self._left = 4 + min(max(9, *names), LONGEST_NAME)
        right = TOTAL_WIDTH * (1 + self._shows_wins)
        rounds = 0 if self._single else len(table.sheet)
        self._shown = min(rounds, (widest - self._left - right) // ROUND_WIDTH)
        self.hidden = rounds - self._shown
        self.width = self._left + self._shown * ROUND_WIDTH + right
        self.height = len(table.standings) + 1
        self.has_chart = self._shown > 1

    def draw(self, canvas: Canvas, back: int) -> None:
        """The chart gets the rows that the sheet leaves. `back` rounds are scrolled."""
        table, theme, top = self._table, canvas.theme, max(canvas.height - self.height, 0)
        span = slice(self.hidden - back, self.hidden - back + self._shown)
        seats = {player.member: seat for seat, player in enumerate(table.players)}
        colors = {member: theme.player[seat] for member, seat in seats.items()}
        me = ending.viewer(table)
        if self.has_chart and top:
            self._draw_chart(canvas.area(0, 0, canvas.width, top), span, colors)
        earlier = "◄ " * (back < self.hidden)
        canvas.put(3, top, f"{earlier}Round{' ►' * bool(back)}" * bool(self._shown), theme.dim)
        totals = ["Hand" if self._single else "Total", *["Wins"] * self._shows_wins]
        self._figures(
            canvas, top, [str(line.round) for line in table.sheet[span]], totals, theme.dim
        )
        for y, row in enumerate(table.standings, top + 1):
            mark = " (absent)" * row.absent
            name = fit(row.name, self._left - 4 - len(mark)) + mark
            canvas.put(0, y, f"{row.place:2}", theme.accent if row.member == me else "bold")
            canvas.put(3, y, name, colors.get(row.member, theme.dim))
            gains = [
                dict(zip(line.members, line.gains, strict=True)).get(row.member)
                for line in table.sheet[span]
            ]
            cells = ["" if gain is None else f"+{gain}" if gain else "·" for gain in gains]
            figures = [ending.result_of(table, row), self._wins.get(row.member, 0)]
            self._figures(canvas, y, cells, list(map(str, figures[: len(totals)])), "")

    def _figures(
        self, canvas: Canvas, y: int, rounds: list[str], totals: list[str], style: str
    ) -> None:
        x = canvas.put(self._left, y, "".join(cell.rjust(ROUND_WIDTH) for cell in rounds), style)
        canvas.put(x, y, "".join(cell.rjust(TOTAL_WIDTH) for cell in totals), style or "bold")

    def _draw_chart(self, canvas: Canvas, span: slice, colors: dict[int, str]) -> None:
        """A bar for each round, as tall as the lead and in the leader's colour, over their name."""
        leads, theme, floor = ending.leads(self._table), canvas.theme, canvas.height - 1
        names = {row.member: row.name for row in self._table.standings}
        tallest = max(lead.margin for lead in leads) or 1
        canvas.put(3, floor, "Leader", theme.dim)
        canvas.put(3, 0, f"Lead {tallest}", theme.dim)
        for column, (member, margin) in enumerate(leads[span]):
            bar = canvas.area(self._left + column * ROUND_WIDTH + 1, 0, ROUND_WIDTH - 1, floor + 1)
            style = theme.dim if member is None else colors.get(member, theme.dim)
            bar.right(
                floor,
                "tie" if member is None else fit(names.get(member, "?").split()[0], bar.width),
                style,
            )
            halves = max(round(2 * floor * margin / tallest), margin > 0)
            for row in range(0, halves, 2):
                bar.right(floor - 1 - row // 2, ("▄" if row + 1 == halves else "█") * 4, style)
