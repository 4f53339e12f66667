"""A game's SQLite file."""

import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from unoflip_host.model.contradictions import Contradiction, check_game
from unoflip_host.model.outbox import AppendMove, ClearMoves, Delete, Document, Put, Write
from unoflip_host.model.schema import (
    Change,
    Result,
    SavedGame,
    SavedMember,
    SavedMove,
    SavedRoom,
    SavedRound,
    SavedTable,
    Signup,
)
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.database import explained, failure, open_database, read_database
from unoflip_net.text import clean

D = TypeVar("D")

MIGRATIONS = (
    (
        "CREATE TABLE documents (kind TEXT, id INTEGER, json BLOB NOT NULL,"
        " PRIMARY KEY (kind, id))",
        "CREATE TABLE moves (table_id INTEGER, position INTEGER, json BLOB NOT NULL,"
        " PRIMARY KEY (table_id, position)) WITHOUT ROWID",
    ),
)
# What each kind of document is called in the file.
KINDS: dict[type, str] = {
    SavedRoom: "room",
    SavedMember: "member",
    SavedTable: "table",
    Result: "result",
    SavedRound: "round",
    Signup: "signup",
    Change: "change",
}

MAX_CAUSE = 200  # characters; a decoder quotes the value that it refuses

_encode = msgspec.json.Encoder().encode


def cause_of(error: Exception) -> str:
    """What a decoder found wrong and where, such as an unknown card, made fit to be shown."""
    return clean(str(error)[:MAX_CAUSE])


def refuse_if_contradictory(game: SavedGame, path: Path | None) -> None:
    """Raise UnoflipError, with the cause, for a game that contradicts itself.

    `path` is the file that it was read from, or None for a copy that another host sent.
    """
    try:
        check_game(game)
    except Contradiction as cause:
        if path is None:
            problem = f"This laptop's copy of the game can't be used. {cause}"
            raise UnoflipError(problem, advice="Let another laptop host.") from None
        problem = f"{path} is damaged, and was left as it is. {cause}"
        raise UnoflipError(problem, advice="Restore it from a good copy, or move it.") from None


class Store:
    def __init__(self, path: Path, *, only_look: bool = False, keep_date: bool = False) -> None:
        """Open a game's file.

        With `only_look`, a copy in memory is opened, and the file stays as it is. With
        `keep_date`, saving doesn't make it the newest game.
        """
        self.path = path
        self._keep_date = keep_date
        if only_look:
            self._database = read_database(path, MIGRATIONS)
        else:
            self._database = open_database(path, MIGRATIONS)

    def close(self) -> None:
        self._database.close()

    def save(self, writes: Sequence[Write]) -> None:
        """Make all of these writes, or none. Raises UnoflipError."""
        try:
            if len(writes) == 1:  # as for most moves, which need no transaction around them
                self._write(writes[0])
            elif writes:
                with self._database:
                    self._database.execute("BEGIN")
                    for write in writes:
                        self._write(write)
        except sqlite3.Error as error:
            raise failure(self.path, error) from error

    def save_whole(self, game: SavedGame) -> None:
        """Write all of a game into a new file."""
        documents: list[Document] = [
            game.room,
            *game.members,
            *game.tables,
            *game.results,
            *game.rounds,
            *game.signups,
            *game.changes,
        ]
        writes: list[Write] = [Put(document) for document in documents]
        for table, moves in game.moves.items():
            for position, move in enumerate(moves, start=1):
                writes.append(AppendMove(table, position, move))
        self.save(writes)

    def load(self) -> SavedGame:
        """The game in the file. Raises UnoflipError if it is damaged, or contradicts itself."""
        with explained(self.path):
            try:
                (room,) = self._documents(SavedRoom)
                game = SavedGame(
                    room=room,
                    members=self._documents(SavedMember),
                    tables=self._documents(SavedTable),
                    results=self._documents(Result),
                    rounds=self._documents(SavedRound),
                    signups=self._documents(Signup),
                    changes=self._documents(Change),
                    moves=self._moves(),
                )
            except msgspec.ValidationError as error:
                raise failure(self.path, ValueError(cause_of(error))) from error
            except (ValueError, TypeError, RecursionError, msgspec.DecodeError) as error:
                raise failure(self.path, ValueError("it doesn't hold a whole game")) from error
        refuse_if_contradictory(game, self.path)
        return game

    def _moves(self) -> dict[int, list[SavedMove]]:
        moves: dict[int, list[SavedMove]] = {}
        query = "SELECT table_id, json FROM moves ORDER BY table_id, position"
        for table, data in self._database.execute(query):
            moves.setdefault(table, []).append(msgspec.json.decode(data, type=SavedMove))
        return moves

    def _documents(self, kind: type[D]) -> list[D]:
        query = "SELECT json FROM documents WHERE kind = ? ORDER BY id"
        found = self._database.execute(query, (KINDS[kind],))
        return [msgspec.json.decode(data, type=kind) for (data,) in found]

    def _write(self, write: Write) -> None:
        execute = self._database.execute
        match write:
            case AppendMove():
                row = (write.table, write.position, _encode(write.move))
                execute("INSERT INTO moves VALUES (?, ?, ?)", row)
            case ClearMoves():
                execute("DELETE FROM moves WHERE table_id = ?", (write.table,))
            case Put(document):
                self._stamp(document)
                number = 0 if isinstance(document, SavedRoom) else document.id
                query = "INSERT OR REPLACE INTO documents VALUES (?, ?, ?)"
                execute(query, (KINDS[type(document)], number, _encode(document)))
            case Delete(kind, number):
                execute("DELETE FROM documents WHERE kind = ? AND id = ?", (KINDS[kind], number))

    def _stamp(self, document: Document) -> None:
        """Fill in a document's dates. Rooms can't, because they never read the real time."""
        if isinstance(document, Change):
            if not document.at:
                document.at = time.time()
        elif isinstance(document, SavedRoom) and not self._keep_date:
            last_saved_at = document.saved_at
            document.saved_at = time.time()
            if document.phase != "lobby" and not document.began_at:
                # An earlier release's file has no such date, and its last save is the nearest.
                document.began_at = last_saved_at or document.saved_at
