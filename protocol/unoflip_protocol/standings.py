"""Standings as hosts and clients print them."""

from collections.abc import Iterable
from typing import Any, Protocol

from unoflip_protocol.updates import Standing


class Ranked(Protocol):
    """A Standing, or a row of an unfinished match, which has no place yet."""

    name: str
    score: int
    absent: bool

    @property
    def place(self) -> int | None: ...


def in_a_line(standings: list[Standing]) -> str:
    """For a log."""
    return ", ".join(
        f"{row.place}. {row.name} {'absent' if row.absent else row.score}" for row in standings
    )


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
