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
from unoflip_net.storage.locks import Guard
from unoflip_net.storage.textfiles import private_folder, read_text, write_text
from unoflip_net.text import shown_name, unique_name
from unoflip_protocol.messages.courses import Course
from unoflip_protocol.messages.succession import Lineage, successors_of, token_after
from unoflip_protocol.messages.updates import Standby
from unoflip_protocol.network.dialing import WrongCertificate
from unoflip_protocol.wire.framing import ProtocolError
from unoflip_protocol.wire.vetting import vet

KEEP_SECONDS = 365 * 86_400  # an older seat file is deleted
CHOOSING_SECONDS = 2  # how long to wait while another client on this laptop chooses its seat
LATELY_SECONDS = 86_400  # a game that was played longer ago isn't looked for
MAX_EARLIER_TOKENS = 16


class IssuedToken(Struct):
    """A seat's token, and the line of hosts that ends with the one that issued it."""

    hosts: tuple[str, ...]
    token: str


class Ticket(Struct, omit_defaults=True):
    """What a seat file holds: the proof that a seat is this player's, and the standby copies."""

    name: str  # the name that the player asked for
    fingerprint: str  # of the host that issued the token
    token: str
    seat: str = ""  # the name that the host gave, which version 1 didn't keep
    former_hosts: Lineage = ()
    earlier: list[IssuedToken] = []  # for a game that goes back to a host before this one
    standby: Standby | None = None
    later: list[Standby] = []  # copies with rounds that the host of `standby` lacks
    given_up: list[Course] = []  # rounds that a takeover may overwrite on this laptop

    @property
    def issued_tokens(self) -> list[IssuedToken]:
        """Every token that this seat has been given, oldest first."""
        newest = IssuedToken((*self.former_hosts, self.fingerprint), self.token)
        return [*self.earlier, newest]

    def tokens_for(self, hosts: Lineage) -> list[str]:
        """The tokens that may prove this seat to the last of these hosts, likeliest first.

        There may be several, as a player can join anew and a laptop can take a game over twice.
        None of them is of use at any other host.
        """
        tokens = []
        newest_first = reversed(self.issued_tokens)
        longest_line_first = sorted(newest_first, key=lambda issued: -len(issued.hosts))
        for issued in longest_line_first:
            successors = successors_of(issued.hosts, hosts)
            if successors is not None:
                tokens.append(token_after(issued.token, successors))
        return list(dict.fromkeys(tokens))

    def began_at(self, first_host: str) -> bool:
        """Whether this seat's game began on the host with this fingerprint."""
        return any(issued.hosts[:1] == (first_host,) for issued in self.issued_tokens)

    def token_for(self, hosts: Lineage) -> str | None:
        return next(iter(self.tokens_for(hosts)), None)


class LostGame(NamedTuple):
    """A game that this laptop played in lately, and could look for or take over."""

    game: str
    standby: Standby

    def target(self, *, take_over: bool = False) -> Target:
        return replace(Target.of(self.game, self.standby.laptops[0]), take_over=take_over)

    def is_at(self, target: Target) -> bool:
        if target.game:
            return target.game == self.game
        return any(address in target.addresses for address in self.standby.laptops[0].endpoints)


class TicketFile:
    """One seat's file, and the lock that a client holds while it uses that seat."""

    def __init__(self, path: Path) -> None:
        self.ticket: Ticket | None = None
        self.path = path
        self._lock = Guard(path)

    @property
    def is_ours(self) -> bool:
        return self._lock.is_held

    def take(self) -> None:
        """Lock the file, unless another client has it, and read it."""
        self._lock.take()
        self.read()

    def read(self) -> None:
        """Load the file's ticket. If the file is damaged, `ticket` stays None."""
        with suppress(UnoflipError, ProtocolError, msgspec.DecodeError, RecursionError):
            ticket = msgspec.json.decode(read_text(self.path), type=Ticket)
            if ticket.standby:
                vet(ticket.standby)
            for copy in ticket.later:
                vet(copy)
            self.ticket = ticket

    def save(self, ticket: Ticket) -> None:
        """Write the file. If that raises UnoflipError, `ticket` is still what the file holds."""
        private_folder(self.path.parents[1], self.path.parent.name)
        if not self._lock.take():
            raise UnoflipError(f"Can't write in {self.path.parent}.")
        write_text(self.path, msgspec.json.encode(ticket).decode(), private=True)
        self.ticket = ticket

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
    """The folder of one player's seat files, for all of their games."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._folder = home / "seats"
        self._forgotten: set[Path] = set()  # in a read-only folder, these files are still there

    def forget(self, file: TicketFile) -> None:
        """Delete a seat's file, and don't offer that seat again even if the file stays."""
        file.forget()
        self._forgotten.add(file.path)

    def claim(
        self, game: str, first_host: str, applicant: Applicant, *, fresh: bool = False
    ) -> TicketFile:
        """Lock the applicant's free seat at this game, or return a new file with no ticket.

        With `fresh` it is always a new file. Raises UnsureOfSeat, or WrongCertificate if their seat
        is in a game of this id that began under another certificate.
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
        """Lock and return the newest free seat that has exactly this name at the table."""
        with self._taken(game) as files:
            own, _ = _free_seats(files, first_host)
            for seat, file in reversed(own.items()):
                if seat.name == name:
                    files.remove(file)  # so that it stays locked
                    return file
        return None

    def lost_games(self) -> list[LostGame]:
        """The games of the last day of which this laptop has a standby copy, newest first."""
        found: dict[str, Standby] = {}
        for path in sorted(self._folder.glob("*.json"), key=_written_at, reverse=True):
            if _written_at(path) > time.time() - LATELY_SECONDS:
                file = TicketFile(path)
                file.read()
                if file.ticket and file.ticket.standby:
                    game, _, _ = path.name.partition("-")
                    found.setdefault(game, file.ticket.standby)
        return [LostGame(game, standby) for game, standby in found.items()]

    def forget_superseded(self, game: str, newest: Ticket) -> None:
        """Delete older tickets for the same name at the same host, where names are unique."""
        with self._taken(game) as files:
            for file in files:
                old = file.ticket if file.is_ours else None
                if old is None or old.later:
                    continue
                if (old.fingerprint, old.seat) == (newest.fingerprint, newest.seat):
                    file.forget()

    @contextmanager
    def _taken(self, game: str) -> Iterator[list[TicketFile]]:
        """Read a game's seat files, oldest first, and lock the free ones during the block.

        A file that the caller removes from the list stays locked afterwards.
        """
        paths = sorted(self._folder.glob(f"{game}-*.json"), key=_written_at)
        files = [TicketFile(path) for path in paths if path not in self._forgotten]
        # Without this, two clients that start at once would each find the other's seat in use.
        choosing_lock = FileLock(
            self._folder / "choosing.lock", timeout=CHOOSING_SECONDS, mode=0o600
        )
        try:
            if files:
                with suppress(OSError):
                    choosing_lock.acquire()
            for file in files:
                file.take()
            yield files
        finally:
            for file in files:
                file.release()
            choosing_lock.release()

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
    """The seats that no other client is using, in two groups.

    The first are in a game that began on `first_host`, each with its file. The second are the rest.
    """
    tickets = {file: file.ticket for file in files if file.ticket}
    names = [ticket.seat for ticket in tickets.values()]
    own = {}
    foreign = []
    for file, ticket in tickets.items():
        # Version 1 didn't keep the seat's name, so number it as the host did, by who came first.
        name = ticket.seat or unique_name(shown_name(ticket.name), names)
        names.append(name)
        if not file.is_ours:
            continue
        seat = SavedSeat(shown_name(name), ticket.name)
        if ticket.began_at(first_host):
            own[seat] = file
        else:
            foreign.append(seat)
    return own, foreign
