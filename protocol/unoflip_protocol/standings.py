"""Standings as hosts and clients print them."""

from typing import Any

from unoflip_protocol.updates import Standing


def in_a_line(standings: list[Standing]) -> str:
    """For a log."""
    return ", ".join(
        f"{row.place}. {row.name} {'absent' if row.absent else row.score}" for row in standings
    )


def rows(standings: list[Standing]) -> list[dict[str, Any]]:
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
