"""One player's hold on a seat, through every connection and host of a game."""

from msgspec.structs import replace

from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import Ticket, TicketFile, Tickets
from unoflip_client.model.plan import Guest
from unoflip_protocol import features, limits
from unoflip_protocol.dialing import Call
from unoflip_protocol.requests import Hello, Seen
from unoflip_protocol.succession import Lineage, successors_of
from unoflip_protocol.updates import Standby, TableUpdate, Welcome


class Seat:
    """What can't be saved raises UnoflipError, and still holds for this run."""

    def __init__(self, tickets: Tickets, target: Target, guest: Guest, *, is_bot: bool) -> None:
        self.game = ""
        self.standby: Standby | None = None
        self._tickets, self._owner = tickets, target.owner
        self._code = target.owner_code or guest.code
        self._features = (
            features.UNKNOWN_VALUES,
            features.FOLLOWS,
            *[features.CLAIMS] * (not is_bot),
        )
        self._file: TicketFile | None = None
        self._hosts: Lineage = ()
        self._seen: Seen | None = None
        self._watching = False

    @property
    def ticket(self) -> Ticket | None:
        return self._file.ticket if self._file else None

    def claim(self, game: str, first_host: str, guest: Guest) -> None:
        """Raises UnsureOfSeat or WrongCertificate."""
        if game != self.game:  # a typed address may come to hold another one
            self.release()
            self.game, self._file, self.standby = game, None, None
        if self._file is None and self._code and self._owner:
            # The founder keeps their token, which the other laptops' copies know.
            self._file = self._tickets.claim_named(game, first_host, self._owner)
        if self._file is None:
            fresh = guest.watch or guest.newcomer or self._code is not None
            self._file = self._tickets.claim(game, first_host, guest, fresh=fresh)
        self.standby = self.standby or (self.ticket.standby if self.ticket else None)

    def hello(self, call: Call, guest: Guest) -> Hello:
        game, hosts = call.info.game, call.hosts
        self.claim(game, hosts[0], guest)
        ticket, seen = self.ticket, self._seen
        if seen and successors_of(self._hosts, hosts) is None:
            seen = Seen(0, 0, 0)  # nothing that was seen happened on this host
        self._hosts, self._seen = hosts, seen
        token = ticket.token_for(hosts) if ticket else None
        name = ticket.seat if ticket and ticket.seat and call.info.former_hosts else guest.name
        return Hello(
            limits.VERSION,
            name,
            game,
            token,
            self._code,
            guest.pin,
            guest.watch,
            self._features,
            seen,
        )

    def welcomed(self, welcome: Welcome, guest: Guest) -> None:
        assert self._file is not None
        old, hosts = self.ticket, self._hosts
        self._code, self._watching = None, guest.watch or welcome.watching
        if old and old.token_for(hosts) == welcome.token:
            ticket = replace(old, seat=welcome.name)
        else:
            ticket = Ticket(guest.name, hosts[-1], welcome.token, welcome.name, hosts[:-1])
            ticket.earlier = old.grants_but(hosts) if old else []
        if guest.watch:
            self._file.ticket = ticket
        elif ticket != old and not self._watching:
            self._file.save(ticket)
            self._tickets.forget_superseded(welcome.game, ticket)

    def saw(self, table: TableUpdate) -> None:
        self._seen = Seen(table.table, table.prompt, table.moves)

    def keep(self, standby: Standby) -> None:
        self.standby = standby
        if self._file and self._file.ticket and not self._watching:
            self._file.save(replace(self._file.ticket, standby=standby))

    def release(self) -> None:
        if self._file:
            self._file.release()

    def choose_anew(self) -> None:
        """The player may have turned out to be somebody else."""
        self._file = None

    def forget(self) -> None:
        if self._file:
            self._file.forget()
        self._file = self.standby = None
