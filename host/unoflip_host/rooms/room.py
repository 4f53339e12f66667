"""What every game has: members, tables and a pause. Like a table, it does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from random import Random

from unoflip_host.model.clock import GameClock
from unoflip_host.model.members import Member, Refusal
from unoflip_host.model.outbox import Delete, Outbox, Put
from unoflip_host.model.schema import SavedGame, SavedMember, SavedTable
from unoflip_host.rooms.admission import Admission
from unoflip_host.rooms.broadcast import Broadcast
from unoflip_host.rooms.pausing import Pausing
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.table import Table
from unoflip_net.bots import LEVELS
from unoflip_net.engine.match import Match, draw_for_dealer
from unoflip_net.text import unique_name
from unoflip_protocol.requests import Request
from unoflip_protocol.standings import rows
from unoflip_protocol.updates import (
    Bye,
    Kind,
    Progress,
    Role,
    RoomUpdate,
    Said,
    Standing,
)

STAND_IN_SECONDS = 10  # after a connection is lost
LOBBY_SECONDS = 60  # a lost connection keeps its place in the lobby
BOT_NAMES = ("Ada", "Bit", "Cog", "Dot", "Echo", "Fizz", "Gizmo", "Hex", "Ion", "Jolt")


class Room(ABC):
    kind: Kind
    capacity: int

    def __init__(self, game: SavedGame, rng: Random, now: float) -> None:
        self.saved, self.config, self.rng = game.room, game.room.config, rng
        self.outbox = Outbox()
        last_moves = [moves[-1].at for moves in game.moves.values()]
        self.clock = GameClock(max([game.room.clock, *last_moves]), now)
        self.members = {saved.id: Member(saved) for saved in game.members}
        self.tables = Scheduler(self.clock)
        self.admission = Admission(self.saved, self.members)
        self.broadcast = Broadcast(self.outbox, self.update)
        self.pausing = Pausing(self)
        self.addresses: list[str] = []
        self.farewell: Bye | None = None  # set once the room has closed
        self.changed = True
        for saved in game.tables:
            table = self._open_table(saved)
            table.restore(game.moves.get(saved.id, []))
            self.tables.try_run(table, table.refresh)

    @property
    def owner(self) -> Member | None:
        return None

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members.values() if member.saved.role == "player"]

    @abstractmethod
    def role_for_newcomer(self) -> Role:
        """Raises Refusal if there is no place."""

    @abstractmethod
    def start(self) -> None:
        """Begin to play, on somebody's word. Raises Refusal."""

    @abstractmethod
    def advance(self) -> None:
        """Do whatever the latest change has made due."""

    @abstractmethod
    def handle(self, member: Member, request: Request) -> None:
        """Answer a request that only this kind of room knows. Raises Refusal."""

    @abstractmethod
    def standings(self) -> list[Standing]: ...

    @abstractmethod
    def cut_off(self) -> tuple[list[Member], list[Member]]:
        """The people whom play would wait for, and the players who are connected."""

    @abstractmethod
    def expel(self, member: Member) -> None:
        """Take a member who has lost their token out of a game under way."""

    @abstractmethod
    def before_deal(self, table: Table) -> None: ...

    @abstractmethod
    def announce(self, text: str) -> None:
        """Log a coming or going, and tell those whom it concerns."""

    @abstractmethod
    def chat_circle(self, member: Member) -> Iterable[Member]: ...

    @abstractmethod
    def update_audience(self) -> Iterable[Member]: ...

    def was_absent(self, member: Member, table: Table) -> bool:
        return member.saved.role == "out"

    def progress(self) -> Progress | None:
        return None

    def update(self) -> RoomUpdate:
        config, owner = self.config, self.owner
        return RoomUpdate(
            title=config.title,
            kind=self.kind,
            phase=self.saved.phase,
            rules=config.rules,
            turn_time=config.turn_time,
            pace=config.pace,
            private=config.pin is not None,
            addresses=self.addresses,
            members=[member.view() for member in self.members.values()],
            owner=owner.id if owner else None,
            paused=self.clock.paused,
            standings=self.standings(),
            progress=self.progress(),
        )

    def save(self, *members: Member) -> None:
        """Note a change of the room, and of these members."""
        self.saved.clock, self.changed = self.clock.now, True
        kept = [Put(member.saved) for member in members if member.saved.role != "spectator"]
        self.outbox.write(Put(self.saved), *kept)

    def add_member(self, name: str, role: Role, bot: str | None = None) -> Member:
        self.saved.members_made += 1
        name = unique_name(name, (member.name for member in self.members.values()))
        saved = SavedMember(
            id=self.saved.members_made, name=name, role=role, bot=bot, lot=self.rng.random()
        )
        member = self.members[saved.id] = Member(saved)
        self.save(member)
        return member

    def add_bot(self, level: str) -> Member:
        if level not in LEVELS:
            raise Refusal("bad_level", f"A bot's level is one of: {', '.join(LEVELS)}.")
        bots = sum(member.saved.bot is not None for member in self.members.values())
        name = f"{BOT_NAMES[bots % len(BOT_NAMES)]} Bot"
        return self.add_member(name, self.role_for_newcomer(), level)

    def remove(self, member: Member) -> None:
        self.look_at(member, None)
        del self.members[member.id]
        self.outbox.write(Delete(member.saved))
        self.changed = True

    def dismiss(self, member: Member, bye: Bye) -> None:
        if peer := member.peer:
            self.outbox.send(peer, bye)
            peer.member, peer.dismissed, member.peer = None, True, None
            member.seconds_gone, self.changed = 0, True

    def kick(self, member: Member) -> None:
        self.dismiss(member, Bye("kicked", "You were taken out of this game by whoever runs it."))
        self.admission.bar(member)
        self.announce(f"{member.name} was taken out of the game.")
        self.save()
        if self.saved.phase == "lobby" or member.saved.role == "spectator":
            self.remove(member)
        else:
            self.expel(member)

    def hand_to_stand_in(self, member: Member) -> None:
        if not member.automatic:
            member.stand_in = True
            if member.table and member.is_playing:
                member.table.say(Said(None, f"The stand-in plays for {member.name}."))
        self.refresh(member)

    def refresh(self, member: Member) -> None:
        """Show a change of this member's presence or readiness."""
        self.changed = True
        if member.table and member.is_playing:
            self.tables.try_run(member.table, member.table.refresh)

    def look_at(self, member: Member, table: Table | None) -> None:
        if member.table:
            member.table.watchers.pop(member, None)
        member.table = table
        if table and member not in table.seats:
            table.watchers[member] = None

    def say(self, said: Said, members: Iterable[Member]) -> None:
        for member in members:
            self.outbox.send(member.peer, said)

    def start_table(self, seats: list[Member], number: int, ends_at: float | None = None) -> Table:
        """Seat a new table, which `deal_first` then starts."""
        self.saved.tables_made += 1
        saved = SavedTable(
            id=self.saved.tables_made,
            number=number,
            seats=[member.id for member in seats],
            match=Match(self.config.rules, [0] * len(seats), dealer=0),
            ends_at=ends_at,
        )
        self.save()
        return self._open_table(saved)

    def deal_first(self, table: Table) -> None:
        table.saved.match.dealer, draws = draw_for_dealer(len(table.seats), self.rng)
        self.tables.try_run(table, partial(table.deal, list(draws)))

    def round_over(self, table: Table) -> None:
        winner = table.move_log.round.state.winner
        self.outbox.report(
            "round_over",
            round=table.saved.round,
            **self.whereabouts(table),
            winner=None if winner is None else table.seats[winner].name,
            scores=rows(table.standings()),
        )
        self.save()

    def match_over(self, table: Table) -> None:
        self.tables.remove(table)
        self.saved.matches_played += 1
        self.save()

    def whereabouts(self, table: Table) -> dict[str, int]:
        return {"match": self.saved.matches_played + 1}

    def close(self, *, finished: bool, message: str) -> None:
        self.saved.finished = finished
        self.save()
        self.farewell = Bye("finished" if finished else "suspended", message)
        for member in self.members.values():
            self.dismiss(member, self.farewell)

    def stop(self) -> None:
        """Close on a signal or somebody's word."""
        self.close(finished=False, message="The host has stopped, and the game is saved to resume.")

    def settle(self) -> None:
        """Follow up every change, and tell the members."""
        changed = False
        while self.changed and not self.farewell:
            changed, self.changed = True, False
            self.pausing.decide()
            self.pausing.announce()
            self.advance()
        if changed:
            self.broadcast.inform(self.update_audience())
        if not self.farewell:
            self.broadcast.flush(self.clock.real)

    def has_lost_place(self, member: Member) -> bool:
        """Gone for too long to be kept in the lobby."""
        gone = not member.available and member.seconds_gone >= LOBBY_SECONDS
        return gone and member.id != self.saved.founder

    def every_second(self) -> None:
        """Long waits are counted here, so that time asleep is no part of them."""
        for member in list(self.members.values()):
            if member.available:
                continue
            member.seconds_gone += 1
            if self.saved.phase != "lobby":
                overdue = member.seconds_gone >= STAND_IN_SECONDS
                if overdue and not (member.stand_in or self.clock.paused):
                    self.hand_to_stand_in(member)
            elif self.has_lost_place(member):
                self.remove(member)
        self.pausing.every_second()

    def _open_table(self, saved: SavedTable) -> Table:
        table = Table(self, saved, [self.members[member_id] for member_id in saved.seats])
        for member in table.seats:
            self.look_at(member, table)
        self.tables.add(table)
        return table
