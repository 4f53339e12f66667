"""The folder of saved games: finding one, and locking it while a host runs it."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from unoflip_host.model.schema import SavedGame, SavedRoom
from unoflip_host.storage.store import Store, refuse_if_contradictory
from unoflip_net.commands.flags import NEWEST
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths
from unoflip_net.storage.database import explained
from unoflip_net.storage.locks import Guard
from unoflip_net.storage.textfiles import is_there, write_text
from unoflip_net.text import name_key
from unoflip_protocol.network.admin_calls import CONTACT_SUFFIX, Contact
from unoflip_protocol.network.certificate import CERTIFICATE_FILE

LOCK_SECONDS = 0.5  # to wait for the lock, which another process may only be testing
STOP_SECONDS = 15  # for a host to see its clients and its gateway off
# The endings of the files that make up a saved game, and of the game that it replaced.
_PARTS = (".sqlite", ".sqlite-wal", ".sqlite-shm", ".pem")
_OLD_PARTS = tuple(f".old{suffix}" for suffix in _PARTS)


class AlreadyRunning(UnoflipError):
    def __init__(self, game: str) -> None:
        super().__init__(f"Game {game} is already running: `unoflip join` it, or stop it first.")


@dataclass(frozen=True)
class GameFile:
    """A game's SQLite file, with the lock, contact file, certificate and log beside it."""

    path: Path

    @classmethod
    def of(cls, game: str) -> "GameFile":
        return cls(paths.folder("games") / f"{game}.sqlite")

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def certificate(self) -> Path:
        """The path of the game's certificate: this machine's, unless it came with its own."""
        own = self.path.with_suffix(".pem")
        return own if is_there(own) else paths.folder() / CERTIFICATE_FILE

    @property
    def running(self) -> bool:
        """Whether a host is running this game now."""
        if not self.path.with_suffix(CONTACT_SUFFIX).exists():
            return False
        guard = Guard(self.path)
        is_free = guard.take()
        guard.release()
        return not is_free

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the game, or raise AlreadyRunning.

        The operating system holds the lock, so it goes with the process however that ends.
        """
        lock = FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS, mode=0o600)
        with explained(self.path):
            try:
                lock.acquire()
            except Timeout:
                raise AlreadyRunning(self.id) from None
        try:
            yield
        finally:
            self._unlink(CONTACT_SUFFIX)
            lock.release()
            if not self.path.exists():
                self._unlink(".lock", ".log")

    def wait_until_free(self) -> None:
        """Wait for a host that was told to stop. If it doesn't, the next `locked` says so."""
        with suppress(Timeout), FileLock(self.path.with_suffix(".lock"), STOP_SECONDS, mode=0o600):
            pass

    def load(self) -> SavedGame:
        with closing(Store(self.path, only_look=True)) as store:
            return store.load()

    def delete(self) -> None:
        self._unlink(*_PARTS, *_OLD_PARTS)

    def replace(self, game: SavedGame, certificate: str | None = None) -> None:
        """Put a game from another machine in this file. What was here becomes ID.old.sqlite."""
        refuse_if_contradictory(game, None)
        with self.locked(), explained(self.path):
            if is_there(self.path):
                self._unlink(*_OLD_PARTS)
            for suffix, old_suffix in zip(_PARTS, _OLD_PARTS, strict=True):
                with suppress(FileNotFoundError):
                    self.path.with_suffix(suffix).replace(self.path.with_suffix(old_suffix))
            try:
                if certificate:
                    write_text(self.path.with_suffix(".pem"), certificate, private=True)
                with closing(Store(self.path)) as store:
                    store.save_whole(game)
            except UnoflipError:
                self._unlink(*_PARTS)  # half a file would look like a damaged game
                raise

    def load_if_whole(self) -> SavedGame | None:
        """The game, or None if its file is missing or damaged."""
        with suppress(UnoflipError):
            return self.load()
        return None

    def write_contact(self, contact: Contact) -> None:
        text = msgspec.json.encode(contact).decode()
        write_text(self.path.with_suffix(CONTACT_SUFFIX), text, private=True)

    def _unlink(self, *suffixes: str) -> None:
        for suffix in suffixes:
            with suppress(OSError):
                self.path.with_suffix(suffix).unlink()


Found = list[tuple[GameFile, SavedGame | UnoflipError]]  # each file's game, or its damage


def game_files() -> list[GameFile]:
    found = (paths.home() / "games").glob("*.sqlite")
    return [GameFile(path) for path in found if re.fullmatch(r"[0-9a-f]{12}", path.stem)]


def saved_games(wanted: str = NEWEST) -> Found:
    """All games, or those with this id or title, newest first. A damaged one gives its error."""
    files = game_files()
    by_id = [file for file in files if file.id == wanted.lower()]
    found: list[tuple[float, GameFile, SavedGame | UnoflipError]] = []
    for file in by_id or files:
        try:
            game = file.load()
        except UnoflipError as error:
            with suppress(OSError):
                found.append((file.path.stat().st_mtime, file, error))
            continue
        if by_id or wanted == NEWEST or name_key(game.room.config.title) == name_key(wanted):
            found.append((game.room.saved_at, file, game))
    found.sort(key=lambda dated: dated[0], reverse=True)
    return [(file, game) for _, file, game in found]


def find_game(
    found: Found, *tests: Callable[[GameFile, SavedRoom], bool]
) -> tuple[GameFile | None, list[str]]:
    """The newest game that passes the first test, or else the second, and so on.

    With it come the errors of any damaged files that are newer. A damaged file may be the one
    that was meant, so its error is raised if no game passes.
    """
    damage: list[UnoflipError] = []
    for test in tests:
        damage = []
        for file, game in found:
            if isinstance(game, UnoflipError):
                damage.append(game)
            elif test(file, game.room):
                return file, [str(error) for error in damage]
    if damage:
        raise damage[0]
    return None, []
