"""Keeping every round of a match that was played on more than one host.

The current match holds the rounds that led to the latest one. Rounds that the game has left behind
become a match of their own, so that a match has one round of each number.
"""

import sqlite3
from typing import NamedTuple

import msgspec

from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.updates import RoundRecord


class _KeptRound(NamedTuple):
    id: int
    match: int
    number: int
    course: str | None  # as JSON; None if the host was too old to tell it


def regroup(database: sqlite3.Connection, match: int, new: RoundRecord) -> None:
    """Make the current match hold the rounds that led to a new one, before that is added."""
    rows = database.execute(
        "SELECT rounds.id, match_id, number, course"
        " FROM rounds JOIN matches ON match_id = matches.id"
        " WHERE (game, table_id) = (SELECT game, table_id FROM matches WHERE id = ?)",
        (match,),
    )
    kept = [_KeptRound(*row) for row in rows]
    current = [each for each in kept if each.match == match]
    is_repeated = any(each.number == new.round for each in current)
    left_behind = []
    for each in current:
        belongs = _is_same_course(each, new)
        if belongs is None:  # without courses, only a repeated round number shows a fork
            belongs = not is_repeated or each.number < new.round
        if not belongs:
            left_behind.append(each)
    if left_behind:
        _move(database, left_behind, _abandon(database, match))
    taken_up_again = [each for each in kept if each.match != match and _is_same_course(each, new)]
    _move(database, taken_up_again, match)
    for other in {each.match for each in taken_up_again}:
        database.execute(
            "DELETE FROM matches WHERE id = ? AND id NOT IN (SELECT match_id FROM rounds)", (other,)
        )


def has_other_course(database: sqlite3.Connection, game: str, table: int, course: Course) -> bool:
    """Whether the current match holds a round that this course has left behind."""
    rows = database.execute(
        "SELECT course FROM rounds JOIN matches ON match_id = matches.id"
        " WHERE game = ? AND table_id = ? AND NOT abandoned AND course IS NOT NULL",
        (game, table),
    )
    return not all(msgspec.json.decode(kept, type=Course).agrees_with(course) for (kept,) in rows)


def _is_same_course(kept: _KeptRound, new: RoundRecord) -> bool | None:
    """Whether two rounds are of one course of play, or None if either's course is unknown."""
    if kept.course is None or new.course is None:
        return None
    course = msgspec.json.decode(kept.course, type=Course)
    return kept.number != new.round and course.agrees_with(new.course)


def _abandon(database: sqlite3.Connection, match: int) -> int | None:
    """Move a match's scores and result to a new, abandoned match, and return that one's id."""
    abandoned = database.execute(
        "INSERT INTO matches (game, table_id, title, scores, scored_round, finished, abandoned)"
        " SELECT game, table_id, title, scores, scored_round, finished, 1"
        " FROM matches WHERE id = ?",
        (match,),
    ).lastrowid
    database.execute("UPDATE matches SET scored_round = 0, finished = 0 WHERE id = ?", (match,))
    return abandoned


def _move(database: sqlite3.Connection, rounds: list[_KeptRound], match: int | None) -> None:
    """Move rounds to a match. A round stays put if that match already has one of its number."""
    database.executemany(
        "UPDATE OR IGNORE rounds SET match_id = ? WHERE id = ?",
        [(match, each.id) for each in rounds],
    )
