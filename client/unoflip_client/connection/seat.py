"""One player's hold on a seat, through every connection and host of a game."""

from msgspec.structs import replace

from unoflip_client.connection.target import Target
from unoflip_client.connection.tickets import MAX_EARLIER_TOKENS, Ticket, TicketFile, Tickets
from unoflip_client.model.plan import Applicant
from unoflip_client.model.room.following import Copies
from unoflip_protocol import limits
from unoflip_protocol.features import (
    BOT,
    CLAIMS,
    FOLLOWS,
    KNOWN_OPTIONS,
    OUTLINES,
    OWN_HINTS,
    ROSTER,
    UNKNOWN_VALUES,
)
from unoflip_protocol.messages.requests import Hello, Seen
from unoflip_protocol.messages.succession import Lineage, successors_of
from unoflip_protocol.messages.updates import Standby, TableUpdate, Welcome
from unoflip_protocol.network.dialing import Call


class Seat:
    """Keeps the seat's ticket and standby copies, and presents the ticket to each host.

    A method that can't write the seat's file raises UnoflipError. Its change still holds in memory.
    """

    def __init__(self, tickets: Tickets | None, target: Target, *, is_bot: bool) -> None:
        """Without `tickets`, the seat lasts only as long as this process, and follows no host."""
        self.game = ""
        self.ticket: Ticket | None = None
        self.copies = Copies()
        self._tickets = tickets
        self._owner = target.owner
        self._owner_code = target.owner_code
        self._features = [UNKNOWN_VALUES, OWN_HINTS, *KNOWN_OPTIONS]
        if tickets:
            self._features.append(FOLLOWS)
        self._features += [BOT] if is_bot else [CLAIMS, OUTLINES]
        self._file: TicketFile | None = None
        self._hosts: Lineage = ()  # the line of hosts that ends with the one last greeted
        self._barred_at: Lineage = ()  # the line that ends with a host that refused the ticket
        self._seen: Seen | None = None  # how far the player has followed their table
        self._watching = False
        self._code_is_spent = False

    @property
    def standby(self) -> Standby | None:
        """The standby copy from the host that was reached last."""
        return self.copies.newest

    @property
    def survives_a_restart(self) -> bool:
        """Whether the seat's file proves the seat to its host, even if it lacks later changes."""
        saved = self._file.ticket if self._file else None
        if saved is None or self.ticket is None:
            return False
        return self.ticket.token_for(self._hosts) in saved.tokens_for(self._hosts)

    def claim(self, game: str, first_host: str, applicant: Applicant) -> None:
        """Lock this player's seat file for the game, and load its ticket and copies.

        Raises UnsureOfSeat or WrongCertificate.
        """
        if game != self.game:  # another game may have started at a typed address
            self.choose_anew()
            self.game = game
            self.copies = Copies()
        if self._file or self._tickets is None:
            return
        code = self._code(applicant)
        if code and self._owner:
            # The founder keeps their token, which the other laptops' copies know.
            self._file = self._tickets.claim_named(game, first_host, self._owner)
        if self._file is None:
            fresh = applicant.watch or applicant.newcomer or code is not None
            self._file = self._tickets.claim(game, first_host, applicant, fresh=fresh)
        self.ticket = self._file.ticket
        if self.ticket and self.standby is None:
            self.copies = Copies(self.ticket.standby, self.ticket.later, self.ticket.given_up)

    def hello(self, call: Call, applicant: Applicant) -> Hello:
        """The first message to a host, with the tokens that may prove this seat there."""
        hosts = call.hosts
        self.claim(call.info.game, hosts[0], applicant)
        if self._seen and successors_of(self._hosts, hosts) is None:
            self._seen = Seen(0, 0, 0)  # nothing that was seen happened on this host
        self._hosts = hosts
        ticket = None if hosts == self._barred_at else self.ticket
        tokens = ticket.tokens_for(hosts) if ticket else []
        name = applicant.name
        if ticket and ticket.seat and call.info.former_hosts:
            name = ticket.seat  # the name that the game knew them by before it moved
        features = list(self._features)
        if applicant.picks_name:
            features.append(ROSTER)
        return Hello(
            limits.VERSION,
            name=name,
            game=call.info.game,
            token=tokens[0] if tokens else None,
            code=self._code(applicant),
            pin=applicant.pin,
            watch=applicant.watch,
            features=tuple(features),
            seen=self._seen,
            guest=applicant.guest,
            other_tokens=tuple(tokens[1:]),
        )

    def welcomed(self, welcome: Welcome, applicant: Applicant) -> None:
        """Keep the token and the name that the host has given."""
        self._barred_at = ()
        self._code_is_spent = True
        self._watching = applicant.watch or welcome.watching
        if self._watching and not applicant.watch:
            return  # somebody who only looks on while they ask for their seat keeps its ticket
        ticket = self._ticket_after(welcome, applicant)
        if ticket == self.ticket:
            return
        self._store(ticket)
        if self._tickets and not self._watching:
            self._tickets.forget_superseded(welcome.game, ticket)

    def _ticket_after(self, welcome: Welcome, applicant: Applicant) -> Ticket:
        old = self.ticket
        if old and old.token_for(self._hosts) == welcome.token:
            return replace(old, seat=welcome.name)
        return Ticket(
            name=applicant.name or welcome.name,
            fingerprint=self._hosts[-1],
            token=welcome.token,
            seat=welcome.name,
            former_hosts=self._hosts[:-1],
            earlier=old.issued_tokens[-MAX_EARLIER_TOKENS:] if old else [],
        )

    def note_name(self, name: str) -> None:
        """Keep the seat's name, which may be changed, so that --name finds the seat."""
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
        """Let go of the seat file, as the player may have turned out to be somebody else."""
        self.release()
        self._file = self.ticket = None

    def forget(self) -> None:
        if self._tickets and self._file:
            self._tickets.forget(self._file)
        self._file = None
        self.ticket = None
        self.copies = Copies()

    def refused_by(self, call: Call) -> None:
        """Note that a host took this seat away. The ticket stays if it is good for later rounds."""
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
        """The seat code to present, until a host has accepted it."""
        if self._code_is_spent:
            return None
        return self._owner_code or applicant.code

    def _store(self, ticket: Ticket) -> None:
        self.ticket = replace(
            ticket,
            standby=self.standby,
            later=list(self.copies.later),
            given_up=list(self.copies.given_up),
        )
        if self._file and not self._watching:
            self._file.save(self.ticket)
