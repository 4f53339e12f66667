"""The history file: matches, their rounds, and who sat at them from this machine."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from unoflip_client.history.statistics import Statistics
from unoflip_client.model.learning.replay import Replay
from unoflip_net.errors import UnoflipError
from unoflip_net.records import Record, parse_record, replay
from unoflip_net.storage.database import explained, failure, open_database, read_database
from unoflip_net.storage.textfiles import private_folder
from unoflip_net.text import name_key
from unoflip_protocol.updates import RoundRecord, TableUpdate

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
    ]
]


class Score(Struct):
    member: int
    name: str
    score: int
    place: int | None = None  # once the match is finished
    absent: bool = False


class PastMatch(Struct):
    id: int
    title: str
    ended_at: float  # of its last kept round, in seconds since 1970
    finished: bool
    rounds: list[int]  # the numbers of those that are kept
    scores: list[Score]
    played_as: dict[int, str]  # this machine's players, by member


@contextmanager
def open_history(home: Path, *, only_look: bool = False) -> Iterator["History"]:
    """Any failure of the file, inside the block too, is an UnoflipError."""
    path = (home if only_look else private_folder(home)) / HISTORY_FILE
    opener = read_database if only_look else open_database
    with explained(path), closing(opener(path, MIGRATIONS)) as database:
        try:
            yield History(database)
        except (msgspec.DecodeError, RecursionError) as error:
            raise failure(path, error) from error


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._run = database, database.execute

    def add_round(self, game: str, title: str, member: int, finished: RoundRecord) -> None:
        """Keep a round once, however often it arrives and however many seats here played it."""
        record, seat = finished.record, finished.seat
        state, text = replay(record).state, msgspec.json.encode(record).decode()
        with self._database:
            self._run("BEGIN IMMEDIATE")
            self._run(
                "INSERT OR IGNORE INTO matches (game, table_id, title) VALUES (?, ?, ?)",
                (game, finished.table, title),
            )
            (match,) = self._run(
                "SELECT id FROM matches WHERE game = ? AND table_id = ?", (game, finished.table)
            ).fetchone()
            self._drop_other_course(match, finished.round, text)
            self._run(
                "INSERT OR IGNORE INTO rounds (match_id, number, ended_at, record)"
                " VALUES (?, ?, ?, ?)",
                (match, finished.round, time.time(), text),
            )
            sitting = (seat, member, record.players[seat], state.winner == seat)
            self._run(
                "INSERT OR IGNORE INTO sittings"
                " SELECT id, ?, ?, ?, ?, ? FROM rounds WHERE match_id = ? AND number = ?",
                (*sitting, state.held_points()[seat], match, finished.round),
            )

    def _drop_other_course(self, match: int, number: int, record: str) -> None:
        """The rounds from this one on, if it was kept from a host that has since given way."""
        kept = self._run(
            "SELECT record FROM rounds WHERE match_id = ? AND number = ?", (match, number)
        ).fetchone()
        if kept and parse_record(kept[0]).deck != parse_record(record).deck:
            stale = "FROM rounds WHERE match_id = ? AND number >= ?"
            self._run(
                f"DELETE FROM sittings WHERE round_id IN (SELECT id {stale})", (match, number)
            )
            self._run(f"DELETE {stale}", (match, number))
            self._run("UPDATE matches SET scored_round = 0, finished = 0 WHERE id = ?", (match,))

    def note_scores(self, game: str, update: TableUpdate) -> None:
        """Bring a kept match up to date. A slower client's older scores change nothing."""
        scores = [Score(s.member, s.name, s.score, s.place, s.absent) for s in update.standings]
        scores = scores or [Score(p.member, p.name, p.score) for p in update.players]
        values = (msgspec.json.encode(scores).decode(), update.round, bool(update.standings))
        self._run(
            "UPDATE matches SET scores = ?, scored_round = ?, finished = ?"
            " WHERE game = ? AND table_id = ? AND NOT finished AND scored_round <= ?",
            (*values, game, update.table, update.round),
        )

    def matches(self) -> list[PastMatch]:
        """The one that was played last comes first."""
        found: dict[int, PastMatch] = {}
        for match_id, title, finished, scores, number, ended_at, member, name in self._run(
            "SELECT matches.id, title, finished, scores, number, ended_at, member, name"
            " FROM matches JOIN rounds ON match_id = matches.id"
            " JOIN sittings ON round_id = rounds.id ORDER BY rounds.id DESC"
        ):
            if match_id not in found:
                rows = msgspec.json.decode(scores, type=list[Score])
                found[match_id] = PastMatch(match_id, title, ended_at, bool(finished), [], rows, {})
            match = found[match_id]
            match.played_as[member] = name
            match.rounds = sorted({*match.rounds, number})
        return list(found.values())

    def statistics(self) -> list[Statistics]:
        """For each name that has played here, the one with most rounds first."""
        players: dict[str, Statistics] = {}

        def player(name: str) -> Statistics:
            return players.setdefault(name_key(name), Statistics(name))

        for name, seat, won, held, record in self._run(
            "SELECT name, seat, won, held, record FROM sittings JOIN rounds ON round_id = rounds.id"
        ):
            player(name).count_round(msgspec.json.decode(record, type=Record), seat, won, held)
        for match in filter(lambda match: match.finished, self.matches()):
            places = {row.member: row.place for row in match.scores}
            for member, name in match.played_as.items():
                others = [(s.name, s.place) for s in match.scores if s.place and s.member != member]
                player(name).count_match(places.get(member), others)
        for each in players.values():
            each.opponents.sort(key=lambda opponent: -opponent.rounds)
        return sorted(players.values(), key=lambda each: -each.rounds)

    def find_round(self, match: int | None, number: int | None) -> tuple[Record, int]:
        """A record and the seat that played it here. None means the newest."""
        *_, record, seat = self._find(match, number)
        return parse_record(record), seat

    def replay(self, match: int | None, number: int | None) -> Replay:
        """From that round's deal, with the rest of its match. None means the newest."""
        match, number, _, seat = self._find(match, number)
        rows = self._run("SELECT number, record FROM rounds WHERE match_id = ?", (match,))
        return Replay({each: parse_record(record) for each, record in rows}, number, seat)

    def _find(self, match: int | None, number: int | None) -> tuple[int, int, str, int]:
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
