"""Seat tokens on disk, so that a restarted client gets its seat back.

A seat is locked while it is in use, so two clients on one laptop never share one.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock
from msgspec import Struct

from unoflip_client.connection.target import Target
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.seats import SavedSeat, choose_seat
from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import private_folder, read_text, write_text
from unoflip_net.text import shown_name, unique_name
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.succession import Lineage, successors_of, token_after
from unoflip_protocol.messages.updates import Standby
from unoflip_protocol.network.dialing import WrongCertificate
from unoflip_protocol.wire.framing import ProtocolError
from unoflip_protocol.wire.vetting import vet

KEEP_SECONDS = 365 * 86_400
TURN_SECONDS = 2
LATELY_SECONDS = 86_400
MAX_GRANTS = 16


class Grant(Struct):
    hosts: tuple[str, ...]  # the last gave the token
    token: str


class Ticket(Struct, omit_defaults=True):
    name: str  # as it was asked for
    fingerprint: str
    token: str
    seat: str = ""  # the name that the host gave, which version 1 didn't keep
    former_hosts: Lineage = ()
    earlier: list[Grant] = []  # for a game that goes back to a host before this one
    standby: Standby | None = None
    later: list[Standby] = []  # copies with rounds that the host of `standby` lacks
    given_up: list[Course] = []  # which a takeover may overwrite on this laptop

    @property
    def grants(self) -> list[Grant]:
        return [*self.earlier, Grant((*self.former_hosts, self.fingerprint), self.token)]

    def tokens_for(self, hosts: Lineage) -> list[str]:
        """Each is of use only to the last of these hosts. The likeliest comes first.

        There may be several, as a player can join anew and a laptop can take a game over twice.
        """
        tokens = []
        newest_first = self.grants[::-1]
        for grant in sorted(newest_first, key=lambda grant: -len(grant.hosts)):
            if (steps := successors_of(grant.hosts, hosts)) is not None:
                tokens.append(token_after(grant.token, steps))
        return list(dict.fromkeys(tokens))

    def token_for(self, hosts: Lineage) -> str | None:
        return next(iter(self.tokens_for(hosts)), None)


class LostGame(NamedTuple):
    """One that this laptop played in lately, and could look for or take over."""

    game: str
    standby: Standby

    def target(self, *, take_over: bool = False) -> Target:
        return replace(Target.of(self.game, self.standby.laptops[0]), take_over=take_over)

    def is_at(self, target: Target) -> bool:
        if target.game:
            return target.game == self.game
        return any(address in target.addresses for address in self.standby.laptops[0].endpoints)


class TicketFile:
    def __init__(self, path: Path) -> None:
        self.ticket: Ticket | None = None
        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), blocking=False, mode=0o600)

    @property
    def is_ours(self) -> bool:
        return self._lock.is_locked

    def take(self) -> None:
        """Lock it, unless another client has it, and read it."""
        with suppress(OSError):  # a timeout is one too
            self._lock.acquire()
        self.read()

    def read(self) -> None:
        """A damaged one has no ticket."""
        with suppress(UnoflipError, ProtocolError, msgspec.DecodeError, RecursionError):
            ticket = msgspec.json.decode(read_text(self.path), type=Ticket)
            for copy in filter(None, [ticket.standby, *ticket.later]):
                vet(copy)
            self.ticket = ticket

    def save(self, ticket: Ticket) -> None:
        self.ticket = ticket
        private_folder(self.path.parents[1], self.path.parent.name)
        try:
            if not self.is_ours:
                self._lock.acquire()
        except OSError as error:
            raise UnoflipError(f"Can't write in {self.path.parent}: {error.strerror}.") from None
        write_text(self.path, msgspec.json.encode(ticket).decode(), private=True)

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        self.ticket = None
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self.release()
        with suppress(OSError):
            self.path.with_suffix(".lock").unlink(missing_ok=True)


class Tickets:
    def __init__(self, home: Path) -> None:
        self.home, self._folder = home, home / "seats"

    def claim(
        self, game: str, first_host: str, applicant: Applicant, *, fresh: bool = False
    ) -> TicketFile:
        """The guest's free seat at this game, or else a new file with no ticket.

        Raises UnsureOfSeat, or WrongCertificate if their game began under another one.
        """
        self._forget_old()
        new = TicketFile(self._folder / f"{game}-{secrets.token_hex(4)}.json")
        if fresh:
            return new
        with self._taken(game) as files:
            own, foreign = _free_seats(files, first_host)
            damaged = [str(file.path) for file in files if file.is_ours and file.ticket is None]
            if seat := choose_seat(applicant, list(own), damaged):
                files.remove(own[seat])  # so that it stays locked
                return own[seat]
        if any(seat.fits(applicant.name) or not applicant.named for seat in foreign):
            raise WrongCertificate
        return new

    def claim_named(self, game: str, first_host: str, name: str) -> TicketFile | None:
        """The free seat that has just this name at the table."""
        with self._taken(game) as files:
            for seat, file in reversed(_free_seats(files, first_host)[0].items()):
                if seat.name == name:
                    files.remove(file)
                    return file
        return None

    def lost_games(self) -> list[LostGame]:
        """Newest first."""
        found: dict[str, Standby] = {}
        for path in sorted(self._folder.glob("*.json"), key=_written_at, reverse=True):
            if _written_at(path) > time.time() - LATELY_SECONDS:
                (file := TicketFile(path)).read()
                if file.ticket and file.ticket.standby:
                    found.setdefault(path.name.partition("-")[0], file.ticket.standby)
        return [LostGame(*pair) for pair in found.items()]

    def forget_superseded(self, game: str, newest: Ticket) -> None:
        """No two members have one name, so an older ticket with this one's is void."""
        with self._taken(game) as files:
            for file in files:
                old = file.ticket if file.is_ours else None
                if old is None or old.later:
                    continue
                if (old.fingerprint, old.seat) == (newest.fingerprint, newest.seat):
                    file.forget()

    @contextmanager
    def _taken(self, game: str) -> Iterator[list[TicketFile]]:
        """A game's files, oldest first. Those that were free are ours while they are listed."""
        paths = sorted(self._folder.glob(f"{game}-*.json"), key=_written_at)
        files = list(map(TicketFile, paths))
        # Or two clients that start at once would each find the other's seat in use.
        turn = FileLock(self._folder / "choosing.lock", timeout=TURN_SECONDS, mode=0o600)
        try:
            if files:
                with suppress(OSError):
                    turn.acquire()
            for file in files:
                file.take()
            yield files
        finally:
            for file in files:
                file.release()
            turn.release()

    def _forget_old(self) -> None:
        for path in self._folder.glob("*.json"):
            if _written_at(path) < time.time() - KEEP_SECONDS:
                TicketFile(path).forget()


def _written_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return time.time()


def _free_seats(
    files: list[TicketFile], first_host: str
) -> tuple[dict[SavedSeat, TicketFile], list[SavedSeat]]:
    """Those in a game that began under this certificate, and the others."""
    tickets = {file: file.ticket for file in files if file.ticket}
    names = [ticket.seat for ticket in tickets.values()]
    own, foreign = {}, []
    for file, ticket in tickets.items():
        # A name that wasn't kept is numbered as the host did it, by who came first.
        names.append(ticket.seat or unique_name(shown_name(ticket.name), names))
        seat = SavedSeat(shown_name(names[-1]), ticket.name)
        if file.is_ours and any(grant.hosts[:1] == (first_host,) for grant in ticket.grants):
            own[seat] = file
        elif file.is_ours:
            foreign.append(seat)
    return own, foreign
