"""Who is whose partner, in a lobby and in standings, and what a pair is called."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from unoflip_net.text import in_sentence

T = TypeVar("T")


class Named(Protocol):
    name: str


class Partnered(Protocol):
    member: int
    partner: int | None


Row = TypeVar("Row", bound=Partnered)


def lobby_pairs(seats: Sequence[T]) -> list[list[T]]:
    """Those who sit opposite each other. With an odd number, the last still lacks a partner."""
    half = (len(seats) + 1) // 2
    return [list(seats[first::half]) for first in range(half)]


def seats_of(pairs: Sequence[Sequence[T]]) -> list[T]:
    """The order of seats that gives these pairs, of which only the last may be incomplete."""
    return [pair[0] for pair in pairs] + [pair[1] for pair in pairs if len(pair) > 1]


def by_team(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows of some standings, each with its partner's or else by itself, in their order."""
    teams: dict[int, list[Row]] = {}  # by their first member
    for row in rows:
        if row.partner in teams:
            teams[row.partner].append(row)
        else:
            teams[row.member] = [row]
    return list(teams.values())


def team_name(team: Iterable[Named]) -> str:
    """A pair's name in a list, such as "Ann & Cy". A player alone has only their own."""
    return " & ".join(in_sentence(each.name) for each in team)
