"""Comings and goings: who is added to a room, and what becomes of those who go."""

import logging
from collections import deque
from collections.abc import Callable, Iterable

from msgspec import structs

from unoflip_host.model.context import Context
from unoflip_host.model.members import STAND_IN_SECONDS, Member
from unoflip_host.model.missing_guests import MissingGuests
from unoflip_host.model.outbox import Delete
from unoflip_host.model.refusal import Refusal
from unoflip_host.model.schema import SavedMember
from unoflip_host.rooms.admission import Admission
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_net.bots import LEVELS
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_net.text import unique_name
from unoflip_protocol.limits import MAX_SPECTATORS
from unoflip_protocol.messages.updates import Bye, Role, Said

LOBBY_SECONDS = 60  # a lost connection keeps its place in the lobby, or as a latecomer
BOT_NAMES = ("Ada", "Bit", "Cog", "Dot", "Echo", "Fizz", "Gizmo", "Hex", "Ion", "Jolt")

log = logging.getLogger(__name__)


class Membership:
    def __init__(
        self,
        context: Context,
        members: dict[int, Member],
        admission: Admission,
        seating: Seating,
        policy: Policy,
        guests: MissingGuests,
        has_taken_part: Callable[[Member], bool],
    ) -> None:
        self._context, self._members = context, members
        self._admission, self._seating, self._policy = admission, seating, policy
        self._guests, self._has_taken_part = guests, has_taken_part
        self._wins_of_gone: deque[tuple[str, int]] = deque(maxlen=MAX_PLAYERS)  # by name

    def with_role(self, *roles: Role) -> list[Member]:
        return [member for member in self._members.values() if member.role in roles]

    def add(
        self, name: str, role: Role, bot: str | None = None, *, program: bool = False
    ) -> Member:
        context = self._context
        context.saved.members_made += 1
        name = unique_name(name, (member.name for member in self._members.values()))
        saved = SavedMember(
            id=context.saved.members_made,
            name=name,
            role=role,
            bot=bot,
            lot=context.rng.random(),
            program=program,
            wins=0 if bot else dict(self._wins_of_gone).get(name, 0),
        )
        member = self._members[saved.id] = Member(context, saved)
        member.save()
        return member

    def add_spectator(self, name: str) -> Member:
        if len(self.with_role("spectator")) >= MAX_SPECTATORS:
            raise Refusal("full", "There is no room for more spectators: try again later.")
        spectator = self.add(name, "spectator")
        spectator.unheard.extend(filter(None, [self._context.opening_note]))
        return spectator

    def add_bot(self, level: str, role: Role) -> Member:
        if level not in LEVELS:
            raise Refusal("bad_level", f"A bot's level is one of: {', '.join(LEVELS)}.")
        bots = sum(member.bot is not None for member in self._members.values())
        return self.add(f"{BOT_NAMES[bots % len(BOT_NAMES)]} Bot", role, level)

    def remove(self, member: Member) -> None:
        if member.saved.laptop and not (member.saved.left or member.peer):
            room = self._context.saved  # it may be hosting the game, cut off from here
            room.lost_laptops = [*room.lost_laptops[1 - MAX_PLAYERS :], member.saved.laptop]
            self._context.save()
        self._wins_of_gone += [(member.name, member.saved.wins)] * bool(member.saved.wins)
        self._seating.look_at(member, None)
        del self._members[member.id]
        self._context.outbox.write(Delete(SavedMember, member.id))
        self._context.changed = True

    def forget_wins(self) -> None:
        self._wins_of_gone.clear()
        for member in self._members.values():
            member.set_wins(0)

    def lose(self, member: Member) -> None:
        """Their connection has gone."""
        self._note_position(member)
        with self._seating.showing(member):
            member.drop()
            if member.role == "spectator":
                self.remove(member)
            else:
                self.announce(f"{member.called} lost the connection.")

    def leave(self, member: Member) -> None:
        self._note_position(member)
        with self._seating.showing(member):
            member.leave()
            self.announce(f"{member.called} left.")
        if self._policy.is_founder(member):
            member.set_ready(False)
        elif not self._has_taken_part(member):
            self.remove(member)

    def kick(self, member: Member) -> None:
        if laptop := member.saved.laptop:
            room = self._context.saved
            room.former_hosts = [
                structs.replace(host, addresses=())
                if host.fingerprint == laptop.fingerprint
                else host
                for host in room.former_hosts
            ]
            room.lost_laptops = [
                e for e in room.lost_laptops if e.fingerprint != laptop.fingerprint
            ]
        with self._seating.showing(member):
            stays, text = (
                self._has_taken_part(member),
                "You were taken out of this game by whoever runs it.",
            )
            member.drop(
                Bye("kicked", text, may_return=stays and bool(self._context.config.schedule))
            )
            self.announce(f"{member.called} was taken out of the game.")
            if stays:
                member.expel()
            self._admission.bar(member)
            if not stays:
                self.remove(member)

    def has_lost_place(self, member: Member) -> bool:
        """They left, or have been gone for too long, to be kept without a seat."""
        gone = member.saved.left or (not member.available and member.seconds_gone >= LOBBY_SECONDS)
        return gone and not (self._policy.is_founder(member) or member in self._guests.awaited)

    def find_place(self, capacity: int, *roles: Role) -> bool:
        """For a newcomer among these roles, if need be that of somebody who is gone unseated."""
        holders = self.with_role(*roles)
        if len(holders) < capacity:
            return True
        grace = STAND_IN_SECONDS if self._context.saved.phase == "lobby" else 0
        gone = [
            member
            for member in holders
            if not member.available and member.seconds_gone >= grace
            if not (self._has_taken_part(member) or self._policy.is_founder(member))
        ]
        if gone:
            self._lapse(max(gone, key=lambda member: member.seconds_gone))
        return bool(gone)

    def every_second(self) -> None:
        paused = self._context.clock.paused
        places_lapse = self._context.config.schedule is None  # entrants wait with their lids shut
        for member in [member for member in self._members.values() if not member.available]:
            member.stay_away()
            if self._context.saved.phase == "lobby" or member.role == "waiting":
                if places_lapse and self.has_lost_place(member) and not paused:
                    self._lapse(member)
            elif member.seconds_gone >= STAND_IN_SECONDS and not (member.stand_in or paused):
                self._seating.hand_to_stand_in(member)

    def announce(self, text: str, *, prominent: bool = False) -> None:
        """Log it, and tell the members, unless they are a tournament's crowd."""
        log.info("%s", text)
        if self._context.config.schedule is None:
            self.say(Said(None, text, prominent=prominent), self._members.values())

    def say(self, said: Said, members: Iterable[Member]) -> None:
        for member in members:
            if member.peer:
                self._context.outbox.send(member.peer, said)
            elif (said.name or said.announcement or said.prominent) and not member.bot:
                member.unheard.append(said)

    def _lapse(self, member: Member) -> None:
        log.info("%s is away, and has lost their place.", member.called)
        self.remove(member)

    def _note_position(self, member: Member) -> None:
        table = self._seating.table_of(member)
        member.seen = table.move_log.position if table else None
