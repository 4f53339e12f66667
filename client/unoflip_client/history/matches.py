"""The matches in the history file, as its pages list them."""

import sqlite3

import msgspec
from msgspec import Struct


class Score(Struct):
    member: int
    name: str
    score: int
    place: int | None = None  # once the match is finished
    absent: bool = False
    partner: int | None = None  # a member


class PastMatch(Struct):
    id: int
    title: str
    ended_at: float  # of its last kept round, in seconds since 1970
    finished: bool
    rounds: list[int]  # the numbers of those that are kept
    scores: list[Score]
    played_as: dict[int, str]  # this machine's players, by member


def read_matches(database: sqlite3.Connection) -> list[PastMatch]:
    """Every kept match, with the one that was played last first."""
    found: dict[int, PastMatch] = {}
    for match_id, title, finished, scores, number, ended_at, member, name in database.execute(
        "SELECT matches.id, title, finished, scores, number, ended_at, member, name"
        " FROM matches JOIN rounds ON match_id = matches.id"
        " JOIN sittings ON round_id = rounds.id ORDER BY rounds.id DESC"
    ):
        if match_id not in found:
            rows = msgspec.json.decode(scores, type=list[Score])
            found[match_id] = PastMatch(match_id, title, ended_at, bool(finished), [], rows, {})
        match = found[match_id]
        match.played_as[member] = name
        match.rounds.append(number)
    for match in found.values():
        match.rounds = sorted(set(match.rounds))
    return list(found.values())
