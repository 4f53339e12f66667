"""Who sits at a table, how much of it they played, and where they stand."""

from collections.abc import Callable

from unoflip_host.model.members import Member
from unoflip_host.model.schema import SavedTable
from unoflip_host.table.highlights import with_round
from unoflip_host.table.move_log import MoveLog
from unoflip_net.engine.match import Match
from unoflip_net.engine.rules import MIN_PLAYERS
from unoflip_net.engine.scoring import Scoring
from unoflip_protocol.messages.standings import in_a_line, winners
from unoflip_protocol.messages.updates import SheetLine, Standing

KEPT_LINES = 50  # the latest rounds whose scores a match keeps


def placed(rows: list[Standing], figures: list[int], scoring: Scoring) -> list[Standing]:
    """The rows with their places, best first. Absentees come last, whatever the stand-in won."""
    present_figures = [figure for row, figure in zip(rows, figures, strict=True) if not row.absent]
    places = iter(scoring.places(present_figures))
    for row in rows:
        row.place = len(rows) if row.absent else next(places)
    return sorted(rows, key=lambda row: row.place)


def placed_in_pairs(rows: list[Standing], match: Match) -> list[Standing]:
    """The rows with their places, best pair first. Only a pair that is all absent comes last."""
    pairs = match.rules.teams(len(rows))
    figures = match.figures()
    keys = {
        one: match.scoring.rank_key(figures[one])
        for one, other in pairs
        if not (rows[one].absent and rows[other].absent)
    }
    ranked = sorted(keys.values())
    for one, other in pairs:
        place = 1 + ranked.index(keys[one]) if one in keys else len(pairs)
        rows[one].place = rows[other].place = place
        rows[one].partner = rows[other].member
        rows[other].partner = rows[one].member
    return sorted((rows[seat] for pair in pairs for seat in pair), key=lambda row: row.place)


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
        if match.rules.partners:
            rows = placed_in_pairs(rows, match)
        else:
            rows = placed(rows, match.figures(), match.scoring)
        for left in self._saved.departed:
            rows.append(Standing(left.member, left.name, left.score, len(rows) + 1, absent=True))
        if self._saved.state == "match_over":
            self._result = rows
        return rows
