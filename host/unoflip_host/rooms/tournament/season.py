"""One ranking over several events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from unoflip_net.text import loose_key, name_key

SCALE = 100
ALIKE = 0.8


class Finisher(NamedTuple):
    name: str
    place: int
    bot: bool


class PastEvent(NamedTuple):
    game: str
    title: str
    date: str | None
    finishers: list[Finisher]


@dataclass
class Regular:
    name: str = ""  # as it was last spelt
    bot: bool = False
    place: int = 0
    points: int = 0
    wins: int = 0
    results: dict[str, int] = field(default_factory=dict)  # points, by game


def event_points(above: int, below: int, size: int) -> int:
    """The share of all players that such a place can be expected to beat.

    Its mean is half of SCALE in any field, and winning a larger one is worth more.
    """
    return round(SCALE * (size + 1 + below - above) / (2 * (size + 1)))


def rank_season(events: Sequence[PastEvent], best: int | None, *, bots: bool) -> list[Regular]:
    """Best first. Without `bots`, the people are placed among themselves."""
    regulars: dict[str, Regular] = {}
    for event in events:
        counted = [finisher for finisher in event.finishers if bots or not finisher.bot]
        places = sorted(finisher.place for finisher in counted)
        for name, place, bot in counted:
            regular = regulars.setdefault(name_key(name), Regular())
            above, below = bisect_left(places, place), len(places) - bisect_right(places, place)
            regular.name, regular.bot = name, bot
            regular.results[event.game] = event_points(above, below, len(places))
            regular.wins += not above
    for regular in regulars.values():
        regular.points = sum(sorted(regular.results.values(), reverse=True)[:best])
    ranked = sorted(
        regulars.values(), key=lambda regular: (_merit(regular), name_key(regular.name))
    )
    for regular in ranked:
        regular.place = 1 + bisect_left(ranked, _merit(regular), key=_merit)
    return ranked


def near_matches(regulars: Sequence[Regular]) -> Iterator[tuple[str, str]]:
    """Names that may be one person's: they are alike, and never at the same event."""
    people = [(regular, _bare(regular.name)) for regular in regulars if not regular.bot]
    for (one, a), (other, b) in combinations(people, 2):
        if one.results.keys().isdisjoint(other.results) and _alike(a, b):
            yield one.name, other.name


def _merit(regular: Regular) -> tuple[int, int]:
    return -regular.points, -regular.wins


def _bare(name: str) -> list[str]:
    """Its words, with no accents or punctuation."""
    return "".join(c if c.isalnum() else " " for c in loose_key(name)).split() or [name]


def _alike(a: list[str], b: list[str]) -> bool:
    """As "Ann Lee" is to "Ann", "Ann L", "Lee, Ann" and "Anne Lee", and "John" to "Jhon"."""
    if all(x.startswith(y) or y.startswith(x) for x, y in zip(a, b, strict=False)):
        return True
    one, other = "".join(a), "".join(b)
    if len(set(one) ^ set(other)) > 4:  # most pairs, and quickly
        return False
    return sorted(one) == sorted(other) or SequenceMatcher(None, one, other).ratio() >= ALIKE
