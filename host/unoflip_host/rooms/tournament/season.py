"""One ranking over several events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from unoflip_net.text import loose_key, name_key

SCALE = 100  # an event gives each player between 0 and this many points
ALIKE = 0.8  # the share of letters in common from which two names may be one person's
MOST_UNSHARED_LETTERS = 4  # two names with more kinds of letter that only one has are not alike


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
    """One player's record over a season."""

    name: str = ""  # as it was last spelt
    bot: bool = False
    place: int = 0
    points: int = 0
    wins: int = 0
    results: dict[str, Fraction] = field(default_factory=dict)  # exact points, by game


def event_points(above: int, below: int, size: int) -> Fraction:
    """The season's points for a place that has this many finishers `above` and `below` it.

    They are the share of all players that such a place can be expected to beat. Their mean is half
    of SCALE in a field of any `size`, and winning a larger field is worth more.
    """
    return Fraction(SCALE * (size + 1 + below - above), 2 * (size + 1))


def rank_season(events: Sequence[PastEvent], best: int | None, *, bots: bool) -> list[Regular]:
    """The players, best first, by the points of their `best` events, or of all.

    Without `bots`, the people at each event are placed among themselves.
    """
    regulars: dict[str, Regular] = {}
    for event in events:
        finishers = [finisher for finisher in event.finishers if bots or not finisher.bot]
        _count_event(regulars, event.game, finishers)
    for regular in regulars.values():
        regular.points = round(sum(sorted(regular.results.values(), reverse=True)[:best]))
    ranked = sorted(
        regulars.values(), key=lambda regular: (_merit(regular), name_key(regular.name))
    )
    for regular in ranked:
        better = bisect_left(ranked, _merit(regular), key=_merit)
        regular.place = better + 1  # so that equals share a place
    return ranked


def _count_event(regulars: dict[str, Regular], game: str, finishers: list[Finisher]) -> None:
    places = sorted(finisher.place for finisher in finishers)
    for finisher in finishers:
        above = bisect_left(places, finisher.place)
        below = len(places) - bisect_right(places, finisher.place)
        regular = regulars.setdefault(name_key(finisher.name), Regular())
        regular.name = finisher.name
        regular.bot = finisher.bot
        regular.results[game] = event_points(above, below, len(places))
        if above == 0:
            regular.wins += 1


def near_matches(regulars: Sequence[Regular]) -> Iterator[tuple[str, str]]:
    """Names that may be one person's: they are alike, and never at the same event."""
    people = [(regular, _plain_words(regular.name)) for regular in regulars if not regular.bot]
    for (one, one_words), (other, other_words) in combinations(people, 2):
        if one.results.keys().isdisjoint(other.results) and _alike(one_words, other_words):
            yield one.name, other.name


def _merit(regular: Regular) -> tuple[int, int]:
    return -regular.points, -regular.wins


def _plain_words(name: str) -> list[str]:
    """A name's words, with no accents or punctuation."""
    letters = "".join(char if char.isalnum() else " " for char in loose_key(name))
    return letters.split() or [name]


def _alike(one_words: list[str], other_words: list[str]) -> bool:
    """Whether two names look like one person's.

    "Ann Lee" is like "Ann", "Ann L", "Lee, Ann" and "Anne Lee", and "John" is like "Jhon".
    """
    word_pairs = zip(one_words, other_words, strict=False)
    if all(a.startswith(b) or b.startswith(a) for a, b in word_pairs):
        return True
    one = "".join(one_words)
    other = "".join(other_words)
    if len(set(one) ^ set(other)) > MOST_UNSHARED_LETTERS:  # a quick way to rule out most pairs
        return False
    return sorted(one) == sorted(other) or SequenceMatcher(None, one, other).ratio() >= ALIKE
