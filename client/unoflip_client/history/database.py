"""The history file: matches, their rounds, and who sat at them from this machine."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from unoflip_client.history.courses import has_other_course, regroup
from unoflip_client.history.matches import PastMatch, Score, read_matches
from unoflip_client.history.overview import Totals
from unoflip_client.model.learning.replay import Replay
from unoflip_net.errors import UnoflipError
from unoflip_net.records import Record, parse_record, replay
from unoflip_net.storage.database import explained, failure, look_at_database, open_database
from unoflip_net.storage.textfiles import private_folder
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.updates import RoundRecord, TableUpdate

HISTORY_FILE = "history.sqlite"
MIGRATIONS = [
    [
        """CREATE TABLE matches (
            id INTEGER PRIMARY KEY,
            game TEXT NOT NULL,
            table_id INTEGER NOT NULL,
            title TEXT NOT NULL,
            scores TEXT NOT NULL DEFAULT '[]',
            scored_round INTEGER NOT NULL DEFAULT 0,
            finished INTEGER NOT NULL DEFAULT 0,
            UNIQUE (game, table_id))""",
        """CREATE TABLE rounds (
            id INTEGER PRIMARY KEY,
            match_id INTEGER NOT NULL REFERENCES matches,
            number INTEGER NOT NULL,
            ended_at REAL NOT NULL,
            record TEXT NOT NULL,
            UNIQUE (match_id, number))""",
        """CREATE TABLE sittings (
            round_id INTEGER NOT NULL REFERENCES rounds,
            seat INTEGER NOT NULL,
            member INTEGER NOT NULL,
            name TEXT NOT NULL,
            won INTEGER NOT NULL,
            held INTEGER NOT NULL,
            PRIMARY KEY (round_id, seat))""",
    ],
    [
        # SQLite can't drop a constraint, so the table is made anew.
        """CREATE TABLE new_matches (
            id INTEGER PRIMARY KEY,
            game TEXT NOT NULL,
            table_id INTEGER NOT NULL,
            title TEXT NOT NULL,
            scores TEXT NOT NULL DEFAULT '[]',
            scored_round INTEGER NOT NULL DEFAULT 0,
            finished INTEGER NOT NULL DEFAULT 0,
            abandoned INTEGER NOT NULL DEFAULT 0)""",
        "INSERT INTO new_matches SELECT *, 0 FROM matches",
        "DROP TABLE matches",
        "ALTER TABLE new_matches RENAME TO matches",
        "CREATE UNIQUE INDEX current_matches ON matches (game, table_id) WHERE NOT abandoned",
        "CREATE INDEX all_matches ON matches (game, table_id)",
        # The course of play that ends with this round, if its host told one.
        "ALTER TABLE rounds ADD COLUMN course TEXT",
    ],
]


@contextmanager
def open_history(
    home: Path, *, only_look: bool = False, keep_totals: bool = False
) -> Iterator["History"]:
    """Open the history file. Any failure of it, inside the block too, is an UnoflipError.

    With `only_look`, nothing is created, migrated or changed, except the totals if `keep_totals`
    is given too. The file may then be of version 1, so what reads it uses only those columns.
    """
    folder = home if only_look else private_folder(home)
    path = folder / HISTORY_FILE
    if only_look:
        database = look_at_database(path, MIGRATIONS, may_write=keep_totals)
    else:
        database = open_database(path, MIGRATIONS)
    with explained(path), closing(database):
        try:
            yield History(database)
        except (msgspec.DecodeError, RecursionError) as error:
            raise failure(path, error) from error


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _scores_so_far(update: TableUpdate) -> list[Score]:
    players = update.players
    scores = [Score(player.member, player.name, player.score) for player in players]
    for seat, score in enumerate(scores):
        if (partner := update.view.rules.partner_of(seat, len(players))) is not None:
            score.partner = players[partner].member
    return scores


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute
        self.totals = Totals(database)

    def add_round(self, game: str, title: str, member: int, finished: RoundRecord) -> None:
        """Keep a round once, however often it arrives and however many seats here played it."""
        seat = finished.seat
        name = finished.record.players[seat]
        state = replay(finished.record).state
        won = seat in state.winners
        with self._database:
            self._run("BEGIN IMMEDIATE")
            round_id = self._id_if_kept(game, finished) or self._insert_round(game, title, finished)
            self._run(
                "INSERT OR IGNORE INTO sittings VALUES (?, ?, ?, ?, ?, ?)",
                (round_id, seat, member, name, won, state.held_points()[seat]),
            )

    def _id_if_kept(self, game: str, finished: RoundRecord) -> int | None:
        """This round's id, if it is kept already. Rounds of one number differ in their decks."""
        rows: list[tuple[int, str]] = self._run(
            "SELECT rounds.id, record FROM rounds JOIN matches ON match_id = matches.id"
            " WHERE game = ? AND table_id = ? AND number = ?",
            (game, finished.table, finished.round),
        ).fetchall()
        for round_id, record in rows:
            if parse_record(record).deck == finished.record.deck:
                return round_id
        return None

    def _insert_round(self, game: str, title: str, finished: RoundRecord) -> int | None:
        self._run(
            "INSERT OR IGNORE INTO matches (game, table_id, title) VALUES (?, ?, ?)",
            (game, finished.table, title),
        )
        (match,) = self._run(
            "SELECT id FROM matches WHERE game = ? AND table_id = ? AND NOT abandoned",
            (game, finished.table),
        ).fetchone()
        regroup(self._database, match, finished)
        course = _as_json(finished.course) if finished.course else None
        return self._run(
            "INSERT INTO rounds (match_id, number, ended_at, record, course)"
            " VALUES (?, ?, ?, ?, ?)",
            (match, finished.round, time.time(), _as_json(finished.record), course),
        ).lastrowid

    def note_scores(self, game: str, update: TableUpdate, course: Course | None = None) -> None:
        """Bring a kept match up to date. A slower client's older scores change nothing."""
        if course and has_other_course(self._database, game, update.table, course):
            return  # they are not the scores of the rounds that were played here
        is_finished = bool(update.standings)
        if is_finished:
            scores = [
                Score(row.member, row.name, row.score, row.place, row.absent, row.partner)
                for row in update.standings
            ]
        else:
            scores = _scores_so_far(update)
        self._run(
            "UPDATE matches SET scores = ?, scored_round = ?, finished = ?"
            " WHERE game = ? AND table_id = ? AND scored_round <= ?"
            " AND NOT (finished OR abandoned)",
            (_as_json(scores), update.round, is_finished, game, update.table, update.round),
        )

    def matches(self) -> list[PastMatch]:
        """Every kept match, with the one that was played last first."""
        return read_matches(self._database)

    def find_round(self, match: int | None, number: int | None) -> tuple[Record, int]:
        """A round's record, and the seat that played it here. None picks the newest of each."""
        *_, record, seat = self._find(match, number)
        return parse_record(record), seat

    def replay(self, match: int | None, number: int | None) -> Replay:
        """A replay of a match that opens at one round's deal. None picks the newest of each."""
        match, number, _, seat = self._find(match, number)
        rows = self._run("SELECT number, record FROM rounds WHERE match_id = ?", (match,))
        return Replay({each: parse_record(record) for each, record in rows}, number, seat)

    def _find(self, match: int | None, number: int | None) -> tuple[int, int, str, int]:
        """A round's match, its number, its record as JSON, and the seat that played it here."""
        row: tuple[int, int, str, int] | None = self._run(
            "SELECT match_id, number, record, seat"
            " FROM rounds JOIN sittings ON round_id = rounds.id"
            " WHERE match_id = coalesce(?, (SELECT match_id FROM rounds ORDER BY id DESC))"
            " AND number = coalesce(?, number) ORDER BY number DESC, seat",
            (match, number),
        ).fetchone()
        if row is None and (match or number):
            raise UnoflipError("Your history has no such match or round: see `unoflip history`.")
        if row is None:
            raise UnoflipError("Your history is empty: finish a round first, or name a file.")
        return row
