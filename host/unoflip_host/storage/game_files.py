"""The folder of saved games: finding one, and locking it while a host runs it."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from unoflip_host.model.schema import SavedGame, SavedRoom
from unoflip_host.storage.store import Store
from unoflip_net.commands.flags import NEWEST
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths
from unoflip_net.storage.database import explained
from unoflip_net.storage.textfiles import is_there, read_text, write_text
from unoflip_net.text import clean, name_key
from unoflip_protocol.network.certificate import CERTIFICATE_FILE

LOCK_SECONDS = 0.5  # outlasts another process's glance at the lock
STOP_SECONDS = 15  # for a host to see its clients and its gateway off
_PARTS = (".sqlite", ".sqlite-wal", ".sqlite-shm", ".pem")


class AlreadyRunning(UnoflipError):
    def __init__(self, game: str) -> None:
        super().__init__(f"Game {game} is already running: `unoflip join` it, or stop it first.")


class Contact(Struct):
    """How to reach a running host. Only its user can read it."""

    address: str
    port: int
    fingerprint: str
    key: str


@dataclass(frozen=True)
class GameFile:
    path: Path

    @classmethod
    def of(cls, game: str) -> "GameFile":
        return cls(paths.folder("games") / f"{game}.sqlite")

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def certificate(self) -> Path:
        """The machine's, unless the game came with its own."""
        own = self.path.with_suffix(".pem")
        return own if is_there(own) else paths.folder() / CERTIFICATE_FILE

    @property
    def running(self) -> bool:
        if not self.path.with_suffix(".contact").exists():
            return False
        try:
            with FileLock(self.path.with_suffix(".lock"), blocking=False, mode=0o600):
                return False
        except Timeout:
            return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held by the operating system, so it goes with the process however that ends."""
        lock = FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS, mode=0o600)
        with explained(self.path):
            try:
                lock.acquire()
            except Timeout:
                raise AlreadyRunning(self.id) from None
        try:
            yield
        finally:
            self._unlink(".contact")
            lock.release()
            if not self.path.exists():
                self._unlink(".lock", ".log")

    def wait_until_free(self) -> None:
        """For a host that has been told to stop. If it doesn't, `locked` says so."""
        with suppress(Timeout), FileLock(self.path.with_suffix(".lock"), STOP_SECONDS, mode=0o600):
            pass

    def load(self) -> SavedGame:
        with closing(Store(self.path, only_look=True)) as store:
            return store.load()

    def delete(self) -> None:
        self._unlink(*_PARTS, *(f".old{suffix}" for suffix in _PARTS))

    def replace(self, game: SavedGame, certificate: str | None = None) -> None:
        """With the game as another machine had it. What was here is kept as ID.old.sqlite."""
        with self.locked(), explained(self.path):
            if is_there(self.path):
                self._unlink(*(f".old{suffix}" for suffix in _PARTS))
            for suffix in _PARTS:
                with suppress(FileNotFoundError):
                    self.path.with_suffix(suffix).replace(self.path.with_suffix(f".old{suffix}"))
            try:
                if certificate:
                    write_text(self.path.with_suffix(".pem"), certificate, private=True)
                with closing(Store(self.path)) as store:
                    store.save_whole(game)
            except UnoflipError:
                self._unlink(*_PARTS)  # half a file would look like a damaged game
                raise

    def load_if_whole(self) -> SavedGame | None:
        with suppress(UnoflipError):
            return self.load()
        return None

    def write_contact(self, contact: Contact) -> None:
        text = msgspec.json.encode(contact).decode()
        write_text(self.path.with_suffix(".contact"), text, private=True)

    def read_contact(self) -> Contact:
        try:
            return msgspec.json.decode(read_text(self.path.with_suffix(".contact")), type=Contact)
        except (msgspec.DecodeError, RecursionError):
            raise UnoflipError(f"Can't reach game {self.id}: restart its host.") from None

    def _unlink(self, *suffixes: str) -> None:
        for suffix in suffixes:
            with suppress(OSError):
                self.path.with_suffix(suffix).unlink()


Found = list[tuple[GameFile, SavedGame | UnoflipError]]


def game_files() -> list[GameFile]:
    found = (paths.home() / "games").glob("*.sqlite")
    return [GameFile(path) for path in found if re.fullmatch(r"[0-9a-f]{12}", path.stem)]


def saved_games(wanted: str = NEWEST) -> Found:
    """Newest first: all games, or those with this id or title. A damaged one gives its error."""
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
    return [(file, game) for _, file, game in sorted(found, key=lambda entry: -entry[0])]


def find_game(
    found: Found, *fits: Callable[[GameFile, SavedRoom], bool]
) -> tuple[GameFile | None, list[str]]:
    """The newest game that fits the first test that any does, and the damage newer than it.

    A damaged file may be the one meant, so it is raised if there is no other.
    """
    for test in fits:
        damage: list[UnoflipError] = []
        for file, game in found:
            if isinstance(game, UnoflipError):
                damage.append(game)
            elif test(file, game.room):
                return file, list(map(str, damage))
    if damage:
        raise damage[0]
    return None, []


def no_such_game(wanted: str, what: str, hint: str) -> UnoflipError:
    which = "" if wanted == NEWEST else f' "{clean(wanted)}"'
    return UnoflipError(f"There is no {what}{which}: {hint}.")
