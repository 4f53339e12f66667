"""Standings as hosts and clients print them."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from unoflip_net.engine.scoring import Scoring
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

    name: str
    score: int
    absent: bool

    @property
    def place(self) -> int | None: ...


Row = TypeVar("Row", bound=Ranked)


def winners(standings: Iterable[Row]) -> list[Row]:
    """Several in a tie, and none if everybody was absent or the match is unfinished."""
    return [row for row in standings if row.place == 1]


def tie_break_notes(tie_breaks: Iterable[TieBreak]) -> dict[int, str]:
    """In words, by member."""
    notes: dict[int, list[str]] = {}
    for tie_break in tie_breaks:
        notes.setdefault(tie_break.member, []).append(_worded(tie_break))
    return {member: ", ".join(words) for member, words in notes.items()}


def _worded(tie_break: TieBreak) -> str:
    by, value = tie_break.by, tie_break.value
    if value is None:
        return _WITHOUT_VALUE.get(by, by)
    return _TIE_BREAKS[by].format(f"{value:g}") if by in _TIE_BREAKS else f"{by} {value:g}"


def in_a_line(standings: list[Standing], scoring: Scoring) -> str:
    """The result of a match on one line, for a log or a reply."""
    entries = []
    for row in standings:
        if row.absent:
            entries.append(f"{row.place}. {row.name} absent")
        elif scoring.keeps_totals:
            entries.append(f"{row.place}. {row.name} {row.score}")
        else:
            entries.append(f"{row.place}. {row.name}")
    return ", ".join(entries)


def rows(standings: Iterable[Ranked]) -> list[dict[str, Any]]:
    """For --json."""
    return [
        {"name": row.name, "score": row.score, "place": row.place}
        | ({"absent": True} if row.absent else {})
        for row in standings
    ]


def in_columns(json_rows: list[dict[str, Any]]) -> list[str]:
    """For a terminal, a line each."""
    return [
        f"{row['place']:>4}. {row['score']:>5}  {row['name']}{' (absent)' * ('absent' in row)}"
        for row in json_rows
    ]
