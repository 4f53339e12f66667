"""SQLite files that only their user can read, with a schema version and migrations."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean

PAGE_BYTES = 1024  # each saved move writes a whole page
CACHE_PAGES = 128  # little is read twice
HEADER_BYTES = 100  # every SQLite file begins with a header of this size
# The names of SQLite's errors that blame the disk, and not the file's contents.
_DISK_TROUBLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn any failure of the database or the disk in the block into an UnoflipError."""
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeError) as error:  # SQLite may quote damaged bytes
        raise failure(path, error) from error


def failure(path: Path, error: Exception) -> UnoflipError:
    """The error to show for a database that failed, which blames either the disk or the file."""
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, OSError) or name.startswith(_DISK_TROUBLE):
        return UnoflipError(
            f"Can't use {path} ({error}): check that its disk has room and can be written;"
            " what was saved before is safe."
        )
    return UnoflipError(
        f"{path} is damaged ({clean(str(error))}) and was left as it is: restore or move it."
    )


def open_database(path: Path, migrations: Sequence[Sequence[str]]) -> sqlite3.Connection:
    """Open or create a database. `migrations[n]` holds the statements from version n to n + 1.

    The connection commits each statement, unless one of them is BEGIN.
    """
    with explained(path):
        if not path.exists():
            path.touch(mode=0o600)
        elif _log_of(path).exists():
            _require_header(path)
        database = sqlite3.connect(path, isolation_level=None)
        try:
            if _version(database, path, len(migrations)) < len(migrations):
                _migrate(database, path, migrations)
            # What is saved this way survives kill -9. A power cut may lose only the last writes.
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute(f"PRAGMA cache_size = {CACHE_PAGES}")
        except BaseException:
            database.close()
            raise
    return database


def read_database(path: Path, migrations: Sequence[Sequence[str]]) -> sqlite3.Connection:
    """A migrated copy of a database, in memory. The file and its log stay as they are."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    with explained(path):
        try:
            if path.exists():
                _require_header(path)
                _copy(path, copy)
            if _version(copy, path, len(migrations)) < len(migrations):
                _migrate(copy, path, migrations)
        except BaseException:
            copy.close()
            raise
    return copy


def look_at_database(
    path: Path, migrations: Sequence[Sequence[str]], *, may_write: bool = False
) -> sqlite3.Connection:
    """Open a database where it is, without copying or migrating it, even on a read-only disk.

    With `may_write`, the connection can write if the disk allows it.
    """
    with explained(path):
        if path.exists():
            _require_header(path)
            with ExitStack() as on_failure:
                database = on_failure.enter_context(closing(_connect_in_place(path, may_write)))
                if _version(database, path, len(migrations)) > 0:
                    on_failure.pop_all()
                    return database
    return read_database(path, migrations)  # it has no tables yet, so this gives empty ones


def _connect_in_place(path: Path, may_write: bool) -> sqlite3.Connection:
    # A connection that may write is safe from other writers. But it folds a log into the file.
    if os.access(path, os.W_OK) and (may_write or not _log_of(path).exists()):
        with suppress(sqlite3.OperationalError), ExitStack() as on_failure:
            database = on_failure.enter_context(closing(_connect(path, "mode=rw")))
            database.execute("PRAGMA user_version")  # this fails if no log can be started
            database.execute("PRAGMA synchronous = NORMAL")
            on_failure.pop_all()
            return database
    return _connect_to_read(path)


def _connect_to_read(path: Path) -> sqlite3.Connection:
    # A connection that may write folds the log into the file, and even mode=ro starts a log.
    return _connect(path, "mode=ro" if _log_of(path).exists() else "immutable=1")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    uri = f"file:{quote(os.fsencode(path))}?{options}"  # as_uri() gives a network drive a host
    return sqlite3.connect(uri, uri=True, isolation_level=None)


def _copy(path: Path, copy: sqlite3.Connection, attempts: int = 3) -> None:
    try:
        with closing(_connect_to_read(path)) as source:
            source.backup(copy)
    except sqlite3.Error:
        if attempts == 1:
            raise
        _copy(path, copy, attempts - 1)  # a writer may just have come or gone


def _log_of(path: Path) -> Path:
    """The path of a database's write-ahead log."""
    return path.with_name(f"{path.name}-wal")


def _require_header(path: Path) -> None:
    """Refuse a file without a header. SQLite would take it for a new one, and delete its log."""
    if path.stat().st_size < HEADER_BYTES:
        raise failure(path, ValueError("it is empty or cut short"))


def _version(database: sqlite3.Connection, path: Path, newest: int) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise UnoflipError(f"{path} was saved by a newer unoflip: upgrade to open it.")
    return version


def _migrate(database: sqlite3.Connection, path: Path, migrations: Sequence[Sequence[str]]) -> None:
    database.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # only a new file takes it
    with database:
        database.execute("BEGIN IMMEDIATE")
        # Asked again, because another process may have migrated it meanwhile.
        for migration in migrations[_version(database, path, len(migrations)) :]:
            for statement in migration:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(migrations)}")
    database.execute("PRAGMA journal_mode = WAL")
