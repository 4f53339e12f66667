"""What the history's pages show, and the totals in its file that spare them replaying every round.

The totals are no part of the file's version, so a release that doesn't know them still opens the
file. Triggers delete them when anybody's change makes them wrong, and they are then made again.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

from unoflip_client.history.matches import PastMatch, read_matches
from unoflip_client.history.statistics import Statistics
from unoflip_net.engine.rules import Rules
from unoflip_net.records import Record
from unoflip_net.text import name_key

T = TypeVar("T")

BATCH = 50  # the sittings that are counted between two saves
# Raise the number when the way of counting changes. The options are part of the method, because a
# round with an unknown one can't be replayed.
METHOD = " ".join(["1", *Rules.__struct_fields__])

_DELETE_OVERVIEW = "DELETE FROM totals WHERE name = 'overview'"
_DELETE_ALL = "DELETE FROM totals"
# Each change to the history, with the statement that deletes the totals which it makes wrong.
_OUTDATED_BY = {
    "INSERT ON matches": _DELETE_OVERVIEW,
    "UPDATE ON matches": _DELETE_OVERVIEW,
    "DELETE ON matches": _DELETE_OVERVIEW,
    "INSERT ON rounds": _DELETE_OVERVIEW,
    "UPDATE ON rounds": _DELETE_OVERVIEW,
    "UPDATE OF record ON rounds": _DELETE_ALL,
    "DELETE ON rounds": _DELETE_ALL,
    "INSERT ON sittings": _DELETE_OVERVIEW,
    "UPDATE ON sittings": _DELETE_ALL,
    "DELETE ON sittings": _DELETE_ALL,
}


class Overview(Struct):
    """Every match, with the one that was played last first, and every player's statistics."""

    file_version: int  # a migration may drop the triggers, so another version's can't be trusted
    players: list[Statistics]  # with the most rounds first
    match_ids: list[int]
    encoded_matches: list[Raw]  # each is decoded only if it is shown

    def match_at(self, place: int) -> PastMatch:
        return msgspec.json.decode(self.encoded_matches[place], type=PastMatch)

    def newest(self, most: int | None = None) -> list[PastMatch]:
        places = range(len(self.match_ids))
        return [self.match_at(place) for place in places[:most]]

    def with_id(self, match_id: int) -> list[PastMatch]:
        """The match with this id, as a list of one, or an empty list."""
        if match_id not in self.match_ids:
            return []
        return [self.match_at(self.match_ids.index(match_id))]


class _RoundTotals(Struct):
    """The figures that come from replaying rounds, as far as those have been counted."""

    sittings: int = 0  # how many are counted, from the oldest on
    players: dict[str, Statistics] = {}  # by the key of the name

    def player(self, name: str) -> Statistics:
        key = name_key(name)
        if key not in self.players:
            self.players[key] = Statistics(name)
        return self.players[key]


class Totals:
    """The totals of one history file. Any that can't be saved are only counted."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    @property
    def are_worth_keeping(self) -> bool:
        """Whether the history is long. A short one is counted afresh, and its file left alone."""
        return self._sittings() > BATCH

    def kept_overview(self) -> Overview | None:
        """The overview in the file, if nothing has changed since it was made."""
        overview = self._load("overview", Overview)
        if overview and overview.file_version == self._file_version():
            return overview
        return None

    def new_overview(self, on_progress: Callable[[int, int], None]) -> Overview:
        """Count the rounds that aren't counted yet, and make the overview.

        Before each batch, `on_progress` gets how many sittings are done, and how many there were
        to do. It may raise an error to stop, and the batches before that stay counted.
        """
        self._run("BEGIN")  # so that the file holds still from each reading to its save
        try:
            totals = self._count_rounds(on_progress)
            overview = self._overview_from(totals)
            self._save("overview", overview)
            return overview
        finally:
            self._database.rollback()

    def _count_rounds(self, on_progress: Callable[[int, int], None]) -> _RoundTotals:
        totals = self._load("rounds", _RoundTotals) or _RoundTotals()
        done = 0
        while (left := self._sittings() - totals.sittings) > 0:
            on_progress(done, done + left)
            batch = min(left, BATCH)
            self._count_batch(totals, batch)
            done += batch
            if self._save("rounds", totals):
                # Another client may have changed the file just after the save.
                totals = self._load("rounds", _RoundTotals) or _RoundTotals()
        return totals

    def _count_batch(self, totals: _RoundTotals, batch: int) -> None:
        rows = self._run(
            "SELECT name, seat, won, held, record FROM sittings JOIN rounds ON round_id = rounds.id"
            " WHERE sittings.rowid IN (SELECT rowid FROM sittings ORDER BY rowid LIMIT ? OFFSET ?)"
            " ORDER BY sittings.rowid",
            (batch, totals.sittings),
        )
        for name, seat, won, held, saved in rows.fetchall():
            record = msgspec.json.decode(saved, type=Record)
            totals.player(name).count_round(record, seat, bool(won), held)
        totals.sittings += batch

    def _overview_from(self, totals: _RoundTotals) -> Overview:
        """The overview, for which the finished matches are added to the players in `totals`."""
        matches = read_matches(self._database)
        for match in matches:
            if match.finished:
                _count_match(totals, match)
        players = sorted(totals.players.values(), key=lambda each: -each.rounds)
        for player in players:
            player.opponents.sort(key=lambda opponent: -opponent.rounds)
        return Overview(
            file_version=self._file_version(),
            players=players,
            match_ids=[match.id for match in matches],
            encoded_matches=[Raw(msgspec.json.encode(match)) for match in matches],
        )

    def _sittings(self) -> int:
        count: int = self._run("SELECT count(*) FROM sittings").fetchone()[0]
        return count

    def _file_version(self) -> int:
        version: int = self._run("PRAGMA user_version").fetchone()[0]
        return version

    def _load(self, name: str, kind: type[T]) -> T | None:
        """The totals of this name, or None if the file has none that can be used."""
        if not self._run("SELECT 1 FROM sqlite_master WHERE name = 'totals'").fetchone():
            return None
        query = "SELECT json FROM totals WHERE name = ? AND method = ?"
        if row := self._run(query, (name, METHOD)).fetchone():
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(row[0], type=kind)
        return None

    def _save(self, name: str, totals: Struct) -> bool:
        """Save totals and begin the next transaction. Returns whether they were saved.

        They aren't if the file can't be written, or if somebody changed it during the counting.
        """
        if not self.are_worth_keeping:
            return False
        try:
            self._make_table()
            row = (name, METHOD, msgspec.json.encode(totals))
            self._run("INSERT OR REPLACE INTO totals VALUES (?, ?, ?)", row)
            self._database.commit()
        except sqlite3.OperationalError:
            return False
        finally:
            if not self._database.in_transaction:
                self._run("BEGIN")
        return True

    def _make_table(self) -> None:
        self._run(
            "CREATE TABLE IF NOT EXISTS totals"
            " (name TEXT PRIMARY KEY, method TEXT NOT NULL, json BLOB NOT NULL)"
        )
        for change, deletion in _OUTDATED_BY.items():
            trigger = f"totals_after_{change.lower().replace(' ', '_')}"
            self._run(
                f"CREATE TRIGGER IF NOT EXISTS {trigger} AFTER {change} BEGIN {deletion}; END"
            )


def _count_match(totals: _RoundTotals, match: PastMatch) -> None:
    places = {row.member: row.place for row in match.scores}
    for member, name in match.played_as.items():
        opponents = [
            (row.name, row.place)
            for row in match.scores
            if row.place and member not in (row.member, row.partner)
        ]
        totals.player(name).count_match(places.get(member), opponents)
