"""One player's hold on a seat, through every connection and host of a game."""

from msgspec.structs import replace

from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import MAX_GRANTS, Ticket, TicketFile, Tickets
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.following import Copies
from unoflip_protocol import limits
from unoflip_protocol.features import BOT, CLAIMS, FOLLOWS, OUTLINES, ROSTER, UNKNOWN_VALUES
from unoflip_protocol.messages.requests import Hello, Seen
from unoflip_protocol.messages.succession import Lineage, successors_of
from unoflip_protocol.messages.updates import Standby, TableUpdate, Welcome
from unoflip_protocol.network.dialing import Call


class Seat:
    """What can't be saved raises UnoflipError, and still holds for this run."""

    def __init__(self, tickets: Tickets | None, target: Target, *, is_bot: bool) -> None:
        """Without tickets it lasts only as long as this process, and stays with one host."""
        self.game = ""
        self.ticket: Ticket | None = None
        self.copies = Copies()
        self._tickets, self._owner, self._owner_code = tickets, target.owner, target.owner_code
        self._features = [UNKNOWN_VALUES]
        if tickets:
            self._features.append(FOLLOWS)
        self._features += [BOT] if is_bot else [CLAIMS, OUTLINES]
        self._file: TicketFile | None = None
        self._hosts: Lineage = ()
        self._barred_at: Lineage = ()  # the hosts that have refused the ticket's token
        self._seen: Seen | None = None
        self._watching = self._code_is_spent = False

    @property
    def standby(self) -> Standby | None:
        """From the host that was reached last."""
        return self.copies.newest

    def claim(self, game: str, first_host: str, applicant: Applicant) -> None:
        """Raises UnsureOfSeat or WrongCertificate."""
        if game != self.game:  # a typed address may come to hold another one
            self.choose_anew()
            self.game, self.copies = game, Copies()
        if self._file or self._tickets is None:
            return
        if (code := self._code(applicant)) and self._owner:
            # The founder keeps their token, which the other laptops' copies know.
            self._file = self._tickets.claim_named(game, first_host, self._owner)
        fresh = applicant.watch or applicant.newcomer or code is not None
        self._file = self._file or self._tickets.claim(game, first_host, applicant, fresh=fresh)
        self.ticket = self._file.ticket
        if self.ticket and self.standby is None:
            self.copies = Copies(self.ticket.standby, self.ticket.later, self.ticket.given_up)

    def hello(self, call: Call, applicant: Applicant) -> Hello:
        game, hosts = call.info.game, call.hosts
        self.claim(game, hosts[0], applicant)
        ticket, seen = None if hosts == self._barred_at else self.ticket, self._seen
        if seen and successors_of(self._hosts, hosts) is None:
            seen = Seen(0, 0, 0)  # nothing that was seen happened on this host
        self._hosts, self._seen = hosts, seen
        tokens = ticket.tokens_for(hosts) if ticket else []
        return Hello(
            limits.VERSION,
            name=ticket.seat
            if ticket and ticket.seat and call.info.former_hosts
            else applicant.name,
            game=game,
            token=tokens[0] if tokens else None,
            code=self._code(applicant),
            pin=applicant.pin,
            watch=applicant.watch,
            features=(*self._features, *[ROSTER] * applicant.picks_name),
            seen=seen,
            guest=applicant.ssh,
            other_tokens=tuple(tokens[1:]),
        )

    def welcomed(self, welcome: Welcome, applicant: Applicant) -> None:
        old, hosts = self.ticket, self._hosts
        self._barred_at = ()
        self._code_is_spent, self._watching = True, applicant.watch or welcome.watching
        if old and old.token_for(hosts) == welcome.token:
            ticket = replace(old, seat=welcome.name)
        else:
            ticket = Ticket(
                applicant.name or welcome.name, hosts[-1], welcome.token, welcome.name, hosts[:-1]
            )
            ticket.earlier = old.grants[-MAX_GRANTS:] if old else []
        if ticket == old or (self._watching and not applicant.watch):
            return  # somebody who only looks on while they ask for their seat keeps its ticket
        self._store(ticket)
        if self._tickets and not self._watching:
            self._tickets.forget_superseded(welcome.game, ticket)

    def called(self, name: str) -> None:
        """The organiser may rename a player, who then comes back with --name."""
        if self.ticket and self.ticket.seat != name and not self._watching:
            self._store(replace(self.ticket, seat=name))

    def saw(self, table: TableUpdate) -> None:
        self._seen = Seen(table.table, table.prompt, table.moves)

    def save_copies(self) -> None:
        if self.ticket and not self._watching:
            self._store(self.ticket)

    def release(self) -> None:
        if self._file:
            self._file.release()

    def choose_anew(self) -> None:
        """The player may have turned out to be somebody else."""
        self.release()
        self._file = self.ticket = None

    def forget(self) -> None:
        if self._file:
            self._file.forget()
        self._file, self.ticket, self.copies = None, None, Copies()

    def refused_by(self, call: Call) -> None:
        """That host has taken this seat away. The ticket stays if it is good for later rounds."""
        if self.copies.has_rounds_beyond(call.info):
            self._barred_at = call.hosts
        else:
            self.forget()

    def leave_table(self) -> None:
        """Forget a seat that this host no longer keeps, unless a later copy of the game has it."""
        if self.copies.later:
            self.copies.return_to_later()
            self.save_copies()
        else:
            self.forget()

    def _code(self, applicant: Applicant) -> str | None:
        return None if self._code_is_spent else self._owner_code or applicant.code

    def _store(self, ticket: Ticket) -> None:
        later, given_up = list(self.copies.later), list(self.copies.given_up)
        self.ticket = replace(ticket, standby=self.standby, later=later, given_up=given_up)
        if self._file and not self._watching:
            self._file.save(self.ticket)
