"""Who sits at a table, how much of it they played, and where they stand."""

from collections.abc import Callable

from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedTable
from unoflip_host.table.highlights import with_round
from unoflip_host.table.move_log import MoveLog
from unoflip_net.engine.rules import MIN_PLAYERS, Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_protocol.messages.pairs import seats_of
from unoflip_protocol.messages.standings import in_a_line, winners
from unoflip_protocol.messages.updates import SheetLine, Standing

KEPT_LINES = 50  # the latest rounds whose scores a match keeps


def placed(rows: list[Standing], figures: list[int], rules: Rules) -> list[Standing]:
    """The rows with their places and partners, best first. The arguments are by seat.

    An absentee comes last, whatever the stand-in won, unless their partner was there.
    """
    teams = rules.teams(len(rows))
    present = seats_of([team for team in teams if not all(rows[seat].absent for seat in team)])
    places = scoring_of(rules).places([figures[seat] for seat in present])
    place_of_seat = dict(zip(present, places, strict=True))
    for seat, row in enumerate(rows):
        row.place = place_of_seat.get(seat, len(teams))
        partner = rules.partner_of(seat, len(rows))
        if partner is not None:
            row.partner = rows[partner].member
    return sorted((rows[seat] for team in teams for seat in team), key=lambda row: row.place)


class Scoresheet:
    def __init__(
        self,
        saved: SavedTable,
        seats: list[Member],
        was_absent: Callable[[Member, SavedTable], bool],
    ) -> None:
        self._saved = saved
        self._seats = seats
        self._was_absent = was_absent
        self._result: list[Standing] = []  # fixed at the end, whoever comes or goes afterwards

    @property
    def too_few(self) -> bool:
        """Whether so many players were taken out that the match can't go on."""
        still_in = [member for member in self._seats if member.role != "out"]
        return len(still_in) < MIN_PLAYERS

    def add_seat(self, member: Member) -> None:
        self._seats.append(member)
        self._saved.seats.append(member.id)
        self._saved.match.add_seat()

    def remove_seat(self, member: Member) -> None:
        saved = self._saved
        seat = self._seats.index(member)
        saved.departed.insert(0, Standing(member.id, member.name, saved.match.scores[seat], 0))
        del self._seats[seat]
        del saved.seats[seat]
        saved.match.remove_seat(seat)

    def score(self, move_log: MoveLog) -> None:
        """Add a finished round to the scores, the attendance, the sheet and the highlights."""
        saved = self._saved
        match = saved.match
        members = list(saved.seats)
        match.score_round(move_log.round.state.held_points())
        self.count_attendance(move_log)
        line = SheetLine(saved.round, members, list(match.gains), list(match.scores))
        saved.sheet = [*saved.sheet, line][-KEPT_LINES:]
        saved.highlights = with_round(
            saved.highlights, saved.round, members, move_log.events, match.rules.hand_size
        )

    def count_win(self) -> None:
        """Add this match to the wins of whoever came first."""
        won = {row.member for row in winners(self.standings())}
        for member in self._seats:
            if member.id in won:
                member.set_wins(member.saved.wins + 1)

    def count_attendance(self, move_log: MoveLog) -> None:
        counts = self._saved.attendance
        for seat, member in enumerate(self._seats):
            counts[member.id] = counts.get(member.id, 0) + move_log.attendance(seat)

    def summary(self) -> str:
        """The result on one line, for the log. A single round's has the hands that decided it."""
        match = self._saved.match
        result = in_a_line(self.standings(), match.scoring)
        if match.scoring.keeps_totals or not match.held:
            return result
        hands = zip(self._seats, match.held, strict=True)
        values = ", ".join(f"{member.name} {value}" for member, value in hands)
        return f"{result} (points left in hand: {values})"

    def standings(self) -> list[Standing]:
        """The players in the order of their places, followed by those who were taken out."""
        if self._result:
            return self._result
        match = self._saved.match
        rows = [
            Standing(member.id, member.name, score, 0, self._was_absent(member, self._saved))
            for member, score in zip(self._seats, match.scores, strict=True)
        ]
        rows = placed(rows, match.figures(), match.rules)
        for left in self._saved.departed:
            rows.append(Standing(left.member, left.name, left.score, len(rows) + 1, absent=True))
        if self._saved.state == "match_over":
            self._result = rows
        return rows
