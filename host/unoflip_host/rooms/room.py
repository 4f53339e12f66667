"""What a single table and a tournament share: their parts, and following up each change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from random import Random

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.missing_guests import MissingGuests
from unoflip_host.model.outbox import Put
from unoflip_host.model.peers import Peer
from unoflip_host.model.schema import SavedGame, SavedMove, SavedRound, SavedTable
from unoflip_host.rooms.admission import Admission
from unoflip_host.rooms.broadcast import Broadcast
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pauses.outage import RollCall
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.table import Table
from unoflip_net.engine.cards import new_deck
from unoflip_net.engine.match import Match, draw_for_dealer
from unoflip_net.records import pack
from unoflip_protocol.features import BOT, KNOWN_OPTIONS, NAMED_OPTIONS, SEAT_CODES
from unoflip_protocol.limits import VERSION
from unoflip_protocol.messages.requests import Hello, Request
from unoflip_protocol.messages.standings import rows
from unoflip_protocol.messages.updates import (
    Bye,
    Info,
    Kind,
    Progress,
    Role,
    RoomUpdate,
    Standing,
    Welcome,
)


class Room(ABC):
    """One game's members and tables. A subclass decides what is played, and when."""

    kind: Kind
    capacity: int
    features: tuple[str, ...] = (NAMED_OPTIONS, SEAT_CODES, *KNOWN_OPTIONS)

    def __init__(
        self,
        game: SavedGame,
        rng: Random,
        now: float,
        make_policy: Callable[[Context, dict[int, Member]], Policy],
    ) -> None:
        context = Context(game, rng, now)
        self.context = context
        self.saved = context.saved
        self.config = context.config
        self.clock = context.clock
        self.outbox = context.outbox
        self.members = {saved.id: Member(context, saved) for saved in game.members}
        self.policy = make_policy(context, self.members)
        self.tables = Scheduler(self.clock)
        self.seating = Seating(self.tables)
        self.admission = Admission(context, self.members, self.policy)
        self.guests = MissingGuests(self.members, self.config)
        self.membership = Membership(
            context,
            self.members,
            self.admission,
            self.seating,
            self.policy,
            self.guests,
            self.has_taken_part,
        )
        self.pausing = Pausing(context, self.policy, self.seating, self.guests, self.roll_call)
        self.broadcast = Broadcast(self.outbox, self.update)
        self.farewell: Bye | None = None  # set once the room has closed
        for saved in game.tables:
            self._open_table(saved, game.moves.get(saved.id, []))

    @abstractmethod
    def role_for_newcomer(self) -> Role:
        """The role in which somebody new can play. Raises Refusal if there is no place."""

    @abstractmethod
    def start(self) -> None:
        """Begin to play now. Raises Refusal."""

    @abstractmethod
    def advance(self) -> None:
        """Do whatever the latest change has made due."""

    @abstractmethod
    def handle(self, member: Member, request: Request) -> None:
        """Answer a request that only this kind of room knows. Raises Refusal."""

    @abstractmethod
    def standings(self) -> list[Standing]: ...

    @abstractmethod
    def roll_call(self) -> RollCall:
        """Whom play would wait for if they were cut off, and who is connected."""

    @abstractmethod
    def chat_circle(self, member: Member) -> Iterable[Member]:
        """The members who hear what this one says."""

    @abstractmethod
    def update_audience(self) -> Iterable[Member]:
        """The members who are sent an update after an ordinary change of the room."""

    @abstractmethod
    def before_deal(self, table: Table) -> None:
        """Add or remove seats between two rounds."""

    def has_taken_part(self, member: Member) -> bool:
        """Whether the member has played in the game under way, which must go on naming them."""
        return self.saved.phase != "lobby" and member.role in ("player", "out")

    def was_absent(self, member: Member, table: SavedTable) -> bool:
        """Whether the member is placed last at this table, as absent, whatever their score."""
        return member.role == "out"

    def progress(self) -> Progress | None:
        """How far a tournament has got. A single table has none."""
        return None

    def begin(self) -> None:
        """Open the room for play. A room that is only read from its file is never begun."""
        self.context.transition("open")
        self.pausing.await_players()

    def info(self) -> Info:
        """What anybody who asks is told about this game, without joining it."""
        config = self.config
        players = len(self.membership.with_role("player"))
        return Info(
            version=VERSION,
            game=self.saved.game,
            title=config.title,
            kind=self.kind,
            phase=self.saved.phase,
            players=players,
            capacity=self.capacity,
            private=config.pin is not None,
            ssh_port=self.context.guest_ports.get("ssh"),
            web_port=self.context.guest_ports.get("web"),
        )

    def add_person(self, name: str, hello: Hello) -> Member:
        """Add a newcomer who wants to play. Raises Refusal."""
        return self.membership.add(name, self.role_for_newcomer(), program=BOT in hello.features)

    def add_spectator(self, name: str) -> Member:
        """Add a newcomer who wants to watch. Raises Refusal."""
        return self.membership.add_spectator(name)

    def welcome(self, peer: Peer, member: Member, hello: Hello | None) -> None:
        """Give a connection a member's place, and tell it all that it needs or has missed."""
        token, code = self.admission.credentials(member, hello, peer.guest)
        watching = member.role == "spectator"
        welcome = Welcome(
            VERSION, self.saved.game, member.id, member.name, token, self.features, watching, code
        )
        with self.seating.showing(member):
            member.connect(peer)
            self.outbox.send(peer, welcome)
            # Otherwise the last player to come back would be told that the game waits for them.
            self.pausing.decide()
            self.broadcast.inform_now([member])
            self.membership.explain_unknown_rules(member)
            while member.unheard:
                self.outbox.send(peer, member.unheard.popleft())
            peer.missed_from = hello.seen if hello and hello.seen else member.seen
            member.seen = None
        if table := self.seating.table_of(member):
            table.greet(member)
        peer.missed_from = None

    def update(self) -> RoomUpdate:
        """The room as every member is shown it."""
        config = self.config
        owner = self.policy.owner
        return RoomUpdate(
            title=config.title,
            kind=self.kind,
            phase=self.saved.phase,
            rules=config.rules,
            turn_time=config.turn_time,
            pace=config.pace,
            private=config.pin is not None,
            addresses=self.context.addresses,
            members=[member.view() for member in self.members.values()],
            owner=owner.id if owner else None,
            paused=self.clock.paused,
            standings=self.standings(),
            progress=self.progress(),
            ssh_port=self.context.guest_ports.get("ssh"),
            web_port=self.context.guest_ports.get("web"),
            missing_guests=[member.id for member in self.guests.missing_by("ssh")],
            missing_phones=[member.id for member in self.guests.missing_by("web")],
            locked_phones=[member.id for member in self.members.values() if member.is_locked],
        )

    def seat_table(
        self,
        seats: list[Member],
        number: int,
        watchers: Iterable[Member] = (),
        ends_at: float | None = None,
    ) -> Callable[[], object]:
        """Seat a new match, and return the call that shows its draw for dealer and its deal.

        `ends_at` is its time limit on the game's clock.
        """
        rules = self.config.rules
        rng = self.context.rng
        dealer, draws = draw_for_dealer(len(seats), rng)
        self.saved.tables_made += 1
        saved = SavedTable(
            id=self.saved.tables_made,
            number=number,
            seats=[member.id for member in seats],
            match=Match(rules, [0] * len(seats), dealer),
            ends_at=ends_at,
            round=1,
            deck=new_deck(rules.deck, rng),
        )
        self.context.save()
        table = self._open_table(saved, [])
        for member in watchers:
            self.seating.look_at(member, table)
        return partial(self.tables.try_run, table, partial(table.show_deal, draws))

    def count_round(self, table: Table) -> None:
        self.saved.rounds_scored += 1

    def round_over(self, table: Table) -> None:
        """Save and report a round that a table has scored."""
        winner = table.move_log.round.state.winner
        self.count_round(table)
        self.context.opening_note = None
        self._keep_round(table)
        self.outbox.report(
            "round_over",
            round=table.saved.round,
            **self.report_labels(table),
            winner=None if winner is None else table.seats[winner].name,
            scores=rows(table.scoresheet.standings()),
        )
        self.context.save()

    def match_over(self, table: Table) -> None:
        self.tables.remove(table)
        self.saved.matches_played += 1
        self.context.save()

    def report_labels(self, table: Table) -> dict[str, int]:
        """The fields that say which match a line of --json is about."""
        return {"match": self.saved.matches_played + 1}

    def close(self, farewell: Bye) -> None:
        """Send everybody away. Unless the reason is "finished", the game can be resumed."""
        self.saved.finished = farewell.reason == "finished"
        self.context.save()
        self.farewell = farewell
        for member in self.members.values():
            member.drop(self.farewell)

    def stop(self) -> None:
        """Close because of a signal or a command, and keep the game to resume."""
        self.close(Bye("suspended", "The host has stopped, and the game is saved to resume."))

    def settle(self) -> None:
        """Follow up every change, and those that follow from it, and then tell the members."""
        context = self.context
        has_news = context.changed
        while context.changed and not self.farewell:
            context.changed = False
            self.pausing.decide()
            if self.pausing.take_news():
                self.broadcast.inform(self.members.values())
                self.tables.refresh_all()
            self.advance()
        if self.farewell:
            return
        if has_news:
            self.tell_changes()
        self.broadcast.flush(self.clock.real)

    def tell_changes(self) -> None:
        self.broadcast.inform(self.update_audience())

    def every_second(self) -> None:
        """Tick the countdowns. A machine that is asleep ticks none, so sleep shortens no wait."""
        self.membership.every_second()
        self.pausing.every_second()
        self.policy.every_second()

    def _keep_round(self, table: Table) -> None:
        """Save a finished round's record, for `admin export`."""
        record = table.move_log.record([member.name for member in table.seats])
        kept = SavedRound(
            id=self.saved.rounds_scored,
            stage=self.saved.stage or self.saved.matches_played + 1,  # a single table's is 0
            table=table.saved.number,
            round=table.saved.round,
            seats=list(table.saved.seats),
            record=pack(record),
        )
        self.outbox.write(Put(kept))

    def _open_table(self, saved: SavedTable, moves: list[SavedMove]) -> Table:
        seats = [self.members[member_id] for member_id in saved.seats]
        table = Table(self.context, self, self.policy, saved, seats, moves)
        for member in seats:
            self.seating.look_at(member, table)
        self.tables.add(table)
        return table
