"""Standings as hosts and clients print them."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeVar

from unoflip_net.engine.scoring import Scoring
from unoflip_protocol.messages.pairs import by_team
from unoflip_protocol.messages.updates import Standing, TieBreak

_TIE_BREAKS = {
    "final": "place {} in the final",
    "stage": "reached stage {}",
    "table": "{} at the last table",
    "opponents": "opponents {}",
    "wins": "tables won {}",
    "score": "mean score {}",
}
_WITHOUT_VALUE = {"final": "not in the final", "score": "no table played", "lot": "by lot"}


class Ranked(Protocol):
    """A Standing, or a row of an unfinished match, which has no place yet."""

    member: int
    name: str
    score: int
    absent: bool
    partner: int | None

    @property
    def place(self) -> int | None: ...


Row = TypeVar("Row", bound=Ranked)


def winners(standings: Iterable[Row]) -> list[Row]:
    """The rows in first place: none if everybody was absent or the match is unfinished."""
    return [row for row in standings if row.place == 1]


def is_last_for_absence(row: Ranked) -> bool:
    """Whether a row is last because its player was absent. A pair keeps its place."""
    return row.absent and row.partner is None


def tie_break_notes(tie_breaks: Iterable[TieBreak]) -> dict[int, str]:
    """Each member's tie-breaks in words, by member id."""
    notes: dict[int, list[str]] = {}
    for tie_break in tie_breaks:
        notes.setdefault(tie_break.member, []).append(_worded(tie_break))
    return {member: ", ".join(words) for member, words in notes.items()}


def _worded(tie_break: TieBreak) -> str:
    criterion = tie_break.by
    if tie_break.value is None:
        return _WITHOUT_VALUE.get(criterion, criterion)
    value = f"{tie_break.value:g}"
    if criterion in _TIE_BREAKS:
        return _TIE_BREAKS[criterion].format(value)
    return f"{criterion} {value}"  # it comes from a newer host


def in_a_line(standings: list[Standing], scoring: Scoring) -> str:
    """The result of a match on one line, for a log or a reply."""
    entries = []
    for team in by_team(standings):
        names = " & ".join(f"{row.name} absent" if row.absent else row.name for row in team)
        first = team[0]
        if scoring.keeps_totals and not is_last_for_absence(first):
            entries.append(f"{first.place}. {names} {first.score}")
        else:
            entries.append(f"{first.place}. {names}")
    return ", ".join(entries)


def rows(standings: Sequence[Ranked]) -> list[dict[str, Any]]:
    """The standings as --json prints them."""
    names = {row.member: row.name for row in standings}
    json_rows = []
    for row in standings:
        json_row: dict[str, Any] = {"name": row.name, "score": row.score, "place": row.place}
        if row.absent:
            json_row["absent"] = True
        if row.partner in names:
            json_row["partner"] = names[row.partner]
        json_rows.append(json_row)
    return json_rows


def in_columns(json_rows: list[dict[str, Any]]) -> list[str]:
    """The result of `rows` as aligned lines for a terminal."""
    lines = []
    for row in json_rows:
        line = f"{row['place']:>4}. {row['score']:>5}  {row['name']}"
        if "absent" in row:
            line += " (absent)"
        if "partner" in row:
            line += f" (with {row['partner']})"
        if row.get("tie_break"):
            line += f" ({row['tie_break']})"
        lines.append(line)
    return lines
