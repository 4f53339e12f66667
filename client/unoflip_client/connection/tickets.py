"""Seat tokens on disk, so that a restarted client gets its seat back.

A seat is locked while it is in use, so two clients on one laptop never share one.
"""

import secrets
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from unoflip_client.model.plan import Guest
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import private_folder, read_text, write_text
from unoflip_net.text import name_key

KEEP_SECONDS = 365 * 86_400


class Ticket(Struct):
    name: str  # as it was asked for
    fingerprint: str
    token: str


class TicketFile:
    def __init__(self, path: Path) -> None:
        self.ticket: Ticket | None = None
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), blocking=False, mode=0o600)

    def take(self) -> bool:
        """Lock and read it. False if another client has it, or it is unreadable."""
        try:
            self._lock.acquire()
            self.ticket = msgspec.json.decode(read_text(self._path), type=Ticket)
        except (OSError, UnoflipError, msgspec.DecodeError):
            self.release()
            return False
        return True

    def save(self, ticket: Ticket) -> None:
        self.ticket = ticket
        private_folder(self._path.parents[1], self._path.parent.name)
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except OSError as error:
            raise UnoflipError(f"Can't write in {self._path.parent}: {error.strerror}.") from None
        write_text(self._path, msgspec.json.encode(ticket).decode(), private=True)

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        self.ticket = None
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
        self.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink(missing_ok=True)


class Tickets:
    def __init__(self, home: Path) -> None:
        self._folder = home / "seats"

    def claim(self, game: str, guest: Guest, *, fresh: bool = False) -> TicketFile:
        """The guest's free seat at this game, or else a new file with no ticket."""
        self._forget_old()
        saved = [] if fresh else list(map(TicketFile, sorted(self._folder.glob(f"{game}-*.json"))))
        for any_name in (False,) if guest.named else (False, True):
            for file in saved:
                if file.take():
                    assert file.ticket is not None
                    if any_name or name_key(file.ticket.name) == name_key(guest.name):
                        return file
                    file.release()
        return TicketFile(self._folder / f"{game}-{secrets.token_hex(4)}.json")

    def _forget_old(self) -> None:
        for path in self._folder.glob("*.json"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - KEEP_SECONDS:
                    TicketFile(path).forget()
