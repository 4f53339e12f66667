"""What a single table does when somebody keeps the others waiting."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.room import Room
from unoflip_host.rooms.seating import Seating
from unoflip_host.table.table import Table
from unoflip_protocol.requests import Answer, Pause, Request
from unoflip_protocol.updates import Proposal

PATIENCE_SECONDS = 60
WARNING_SECONDS = 30  # before a match starts without everybody being ready

Cause = Literal["pause", "turn"]


class LobbyHoldup:
    """Somebody is ready, and nobody can start the match for them."""

    def __init__(self, context: Context, membership: Membership) -> None:
        self._context, self._membership = context, membership
        self._seconds = 0

    @property
    def overdue(self) -> bool:
        return self._seconds >= PATIENCE_SECONDS

    def reset(self) -> None:
        self._seconds = 0

    def count_second(self) -> None:
        self._seconds += 1
        self._context.changed |= self.overdue
        if self._seconds == PATIENCE_SECONDS - WARNING_SECONDS:
            self._membership.announce(
                f"The match starts in {WARNING_SECONDS} seconds,"
                " with the stand-in playing for whoever isn't ready."
            )


class MatchHoldup:
    """A pause, or a turn with no clock. The owner may be idle too, so soon anybody can end it."""

    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        seating: Seating,
        pausing: Pausing,
    ) -> None:
        self._context, self._policy, self._membership = context, policy, membership
        self._seating, self._pausing = seating, pausing
        self._prompt = (0, 0)  # with its table
        self._seconds: Counter[Cause] = Counter()  # only a move clears them
        self._overruled = (0, 0)  # the prompt at which a pause was last ended like this

    def every_second(self, table: Table) -> bool:
        """Returns whether the table has news."""
        if self._prompt != _prompt_of(table):
            self._prompt, self._seconds = _prompt_of(table), Counter()
        if cause := self._cause(table):
            self._seconds[cause] += 1
        overdue = cause is not None and self._seconds[cause] >= PATIENCE_SECONDS
        if overdue and cause == "turn" and _on_turn(table) is self._policy.heir:
            self._seating.hand_to_stand_in(_on_turn(table))  # which passes the role on
            overdue = False
        return table.audience.mark_held_up(table.move_log.prompt, overdue)

    def can_end(self, member: Member, table: Table) -> bool:
        held_up = table.audience.is_held_up(table.move_log.prompt)
        return held_up and self._cause(table) is not None and member in self._waiting(table)

    def end(self, member: Member, table: Table) -> None:
        self._membership.announce(f"{member.called} asked for play to go on.")
        if self._context.clock.paused:
            self._overruled = _prompt_of(table)
            self._pausing.order(paused=False)
        else:
            self._seating.hand_to_stand_in(_on_turn(table))

    def check_pause(self, table: Table) -> None:
        """Raises Refusal if it would undo the others' word."""
        if self._overruled == _prompt_of(table) and not self._policy.keeps_a_pause:
            raise Refusal("not_now", "The others want to go on: pause after the next move.")

    def _cause(self, table: Table) -> Cause | None:
        context = self._context
        if not (any(member.peer for member in table.seats) and self._waiting(table)):
            return None
        if context.clock.paused:
            return None if context.saved.paused and self._policy.keeps_a_pause else "pause"
        timed = context.config.turn_time or table.move_log.round.over or _on_turn(table).automatic
        return None if timed else "turn"

    def _waiting(self, table: Table) -> list[Member]:
        awaited = None if self._context.clock.paused else _on_turn(table)
        members = self._membership.with_role("player", "waiting")
        return [member for member in members if member.peer and member is not awaited]


class PauseRequests:
    """A guest's is put to the owner. Where there is none, each player may pause once a round."""

    def __init__(self, room: Room, holdup: MatchHoldup, ids: Iterator[int]) -> None:
        self._room, self._holdup, self._ids = room, holdup, ids
        self._open: tuple[int, Member] | None = None
        self._round: tuple[int, int] | None = None  # with its table
        self._have_paused: set[Member] = set()

    @property
    def proposals(self) -> list[Proposal]:
        if self._open is None or (owner := self._room.policy.owner) is None:
            return []
        return [Proposal(self._open[0], "pause", owner.id, self._open[1].id)]

    def ask(self, member: Member) -> None:
        """Raises Refusal."""
        room = self._room
        if room.seating.playing_at(member) is None:
            raise Refusal("no_seat", "You are not playing.")
        if room.clock.paused:
            raise Refusal("not_now", "The game is paused already.")
        if member in self._have_paused:
            raise Refusal("not_now", "You have had your pause in this round.")
        if not member.chat.spend(room.clock.real):
            raise Refusal("too_fast", "You have asked too often: wait a moment.")
        room.membership.announce(f"{member.called} asks for a pause.")
        if room.policy.owner:
            self._open, room.context.changed = (next(self._ids), member), True
        else:
            self._have_paused.add(member)
            room.pausing.grant(member)
            room.broadcast.inform_now(room.members.values())  # it says whose pause the table's is

    def takes(self, member: Member, request: Request) -> bool:
        """Whether it answers the open question, or ends the member's own pause. Raises Refusal."""
        room, asked = self._room, [(question.id, question.to) for question in self.proposals]
        match request:
            case Pause(paused=False) if member is room.pausing.for_player:
                room.pausing.grant(None)
            case Answer(proposal, yes) if (proposal, member.id) in asked:
                self._open, room.context.changed = None, True
                if yes:
                    self._holdup.check_pause(next(iter(room.tables)))
                    room.pausing.order(paused=True)
                else:
                    room.membership.announce(f"{member.called} wants to play on.")
            case _:
                return False
        return True

    def advance(self, table: Table | None) -> None:
        now = (table.saved.id, table.saved.round) if table else None
        if now != self._round:
            self._round, self._open, self._have_paused = now, None, set()
        if self._room.clock.paused or not (self._open and self._open[1].peer):
            self._open = None


def _prompt_of(table: Table) -> tuple[int, int]:
    return table.saved.id, table.move_log.prompt


def _on_turn(table: Table) -> Member:
    return table.seats[table.move_log.round.turn]
