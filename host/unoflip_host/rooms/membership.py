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
from unoflip_host.table.notices import NOT_PERSONAL, Notice, Personal
from unoflip_host.table.older_clients import notices_of_unknown_rules
from unoflip_net.bots import LEVELS
from unoflip_net.engine.rules import MAX_PLAYERS, STANDARD, Rules
from unoflip_net.text import unique_name
from unoflip_protocol.limits import MAX_SPECTATORS
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Bye, Role, Said

LOBBY_SECONDS = 60  # how long somebody who is away keeps a place in the lobby, or as a latecomer
BOT_NAMES = ("Ada", "Bit", "Cog", "Dot", "Echo", "Fizz", "Gizmo", "Hex", "Ion", "Jolt")

log = logging.getLogger(__name__)


class Membership:
    """Adds and removes a room's members, and tells them of one another."""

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
        self._context = context
        self._members = members
        self._admission = admission
        self._seating = seating
        self._policy = policy
        self._guests = guests
        self._has_taken_part = has_taken_part
        # The names and match wins of those who were removed, in case they join again.
        self._wins_of_gone: deque[tuple[str, int]] = deque(maxlen=MAX_PLAYERS)

    def with_role(self, *roles: Role) -> list[Member]:
        return [member for member in self._members.values() if member.role in roles]

    def add(
        self, name: str, role: Role, bot: str | None = None, *, program: bool = False
    ) -> Member:
        """Add a member, whose name is numbered if it is taken. `bot` is a built-in bot's level."""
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
        member = Member(context, saved)
        self._members[saved.id] = member
        member.save()
        return member

    def add_spectator(self, name: str) -> Member:
        if len(self.with_role("spectator")) >= MAX_SPECTATORS:
            raise Refusal("full", "There is no room for more spectators: try again later.")
        spectator = self.add(name, "spectator")
        if self._context.opening_note:
            spectator.unheard.append(self._context.opening_note)
        return spectator

    def add_bot(self, level: str, role: Role) -> Member:
        if level not in LEVELS:
            raise Refusal("bad_level", f"A bot's level is one of: {', '.join(LEVELS)}.")
        bots = [member for member in self._members.values() if member.bot is not None]
        first_name = BOT_NAMES[len(bots) % len(BOT_NAMES)]
        return self.add(f"{first_name} Bot", role, level)

    def rename(self, member: Member, name: str) -> None:
        """Give a member the name that they ask for, numbered if it is taken, and tell everybody."""
        others = [other.name for other in self._members.values() if other is not member]
        name = unique_name(name, others)
        if name == member.name:
            raise Refusal("name", f"You are called {member.called} already.")
        if not member.chat.spend(self._context.clock.real):
            raise Refusal("too_fast", "You are changing your name too often: wait a moment.")
        called_before = member.called
        member.rename(name)
        # The last match's standings say who won it, and whether the same people play again.
        for standing in self._context.saved.standings:
            if standing.member == member.id:
                standing.name = name
        self._context.save()
        self.announce(
            f"{called_before} is now called {member.called}.",
            {member: f"You are now called {member.called}."},
        )

    def remove(self, member: Member) -> None:
        was_cut_off = not member.peer and not member.saved.left
        if member.saved.laptop and was_cut_off:
            # Their laptop may be hosting the game by now, so it is still worth looking there.
            room = self._context.saved
            room.lost_laptops = [*room.lost_laptops, member.saved.laptop][-MAX_PLAYERS:]
            self._context.save()
        if member.saved.wins:
            self._wins_of_gone.append((member.name, member.saved.wins))
        self._seating.look_at(member, None)
        del self._members[member.id]
        self._context.outbox.write(Delete(SavedMember, member.id))
        self._context.changed = True

    def forget_wins(self) -> None:
        self._wins_of_gone.clear()
        for member in self._members.values():
            member.set_wins(0)

    def lose(self, member: Member) -> None:
        """Note that a member's connection was lost."""
        self._note_position(member)
        with self._seating.showing(member):
            if member.role == "spectator":
                member.drop()
                self.remove(member)
            elif member.peer and member.peer.route == "web":
                member.lock()
            else:
                member.drop()
                self.announce(f"{member.called} lost the connection.")

    def leave(self, member: Member) -> None:
        """Let a member go on purpose. The founder, and anybody who has played, can come back."""
        self._note_position(member)
        with self._seating.showing(member):
            member.leave()
            self.announce(f"{member.called} left.")
        if self._policy.is_founder(member):
            member.set_ready(False)
        elif not self._has_taken_part(member):
            self.remove(member)

    def kick(self, member: Member) -> None:
        """Take a member out for good. One who has played stays listed, with the role `out`."""
        if member.saved.laptop:
            self._stop_looking_on(member.saved.laptop)
        with self._seating.showing(member):
            stays_listed = self._has_taken_part(member)
            may_return = stays_listed and self._policy.readmits_dropped_players
            text = "You were taken out of this game by whoever runs it."
            member.drop(Bye("kicked", text, may_return=may_return))
            self.announce(f"{member.called} was taken out of the game.")
            if stays_listed:
                member.expel()
            self._admission.bar(member)
            if not stays_listed:
                self.remove(member)

    def has_lost_place(self, member: Member) -> bool:
        """Whether a member who is not in a match has left, or has been away for too long."""
        if self._policy.is_founder(member) or member in self._guests.awaited:
            return False
        return member.saved.left or (not member.available and member.seconds_gone >= LOBBY_SECONDS)

    def find_place(self, capacity: int, *roles: Role) -> bool:
        """Find a place for one more among the members with these roles. False if there is none.

        If all are taken, whoever has been away longest without having played loses theirs.
        """
        holders = self.with_role(*roles)
        if len(holders) < capacity:
            return True
        grace_seconds = STAND_IN_SECONDS if self._context.saved.phase == "lobby" else 0
        replaceable = [
            member
            for member in holders
            if not (member.peer or member.bot) and member.seconds_gone >= grace_seconds
            if not self._has_taken_part(member) and not self._policy.is_founder(member)
        ]
        if not replaceable:
            return False
        self._lapse(max(replaceable, key=lambda member: member.seconds_gone))
        return True

    def every_second(self) -> None:
        """Count each absence. A long one costs a member their place, or brings the stand-in."""
        gone = [member for member in self._members.values() if not (member.peer or member.bot)]
        for member in gone:
            member.absence.tick()
            if member.is_locked and not self._context.config.web:
                self.lose(member)  # it can't come back, so this is an absence after all
                self._context.changed = True
            self._count_locked_turn(member)
            if self._context.clock.paused or member.is_locked:
                continue
            if self._context.saved.phase == "lobby" or member.role == "waiting":
                if self._policy.places_lapse and self.has_lost_place(member):
                    self._lapse(member)
            elif member.absence.is_over and not member.stand_in:
                self._seating.hand_to_stand_in(member)

    def announce(
        self, text: str, personal: Personal = NOT_PERSONAL, *, prominent: bool = False
    ) -> None:
        """Log a notice, and tell every member too if the policy says so."""
        log.info("%s", text)
        if self._policy.announces_to_everybody:
            self.tell_everybody(Notice(text, personal, prominent))

    def tell_everybody(self, notice: Notice) -> None:
        for member in self._members.values():
            self.say(notice.said_to(member), [member])

    def explain_unknown_rules(self, member: Member, before: Rules = STANDARD) -> None:
        """Tell a member how the rules differ from `before`, where their client can't show it."""
        if member.peer:
            for notice in notices_of_unknown_rules(member.peer, self._context.config.rules, before):
                self._context.outbox.send(member.peer, notice)

    def say(self, said: Said, members: Iterable[Member]) -> None:
        """Tell these members. Chat and important notices are kept for those who are away."""
        is_worth_keeping = said.name or said.announcement or said.prominent
        for member in members:
            if member.peer:
                self._context.outbox.send(member.peer, said)
            elif is_worth_keeping and not member.bot:
                member.unheard.append(said)

    def _count_locked_turn(self, member: Member) -> None:
        """Count how long a turn has waited for a locked phone, and in the end tell the table."""
        table = self._seating.playing_at(member)
        is_awaited = table is not None and table.waits_for(member)
        member.locked_turn.tick_or_restart(member.is_locked and is_awaited)
        if table and member.locked_turn.has_just_ended:
            table.audience.say(f"It is {member.called}'s turn, but their phone is locked.")

    def _stop_looking_on(self, laptop: Laptop) -> None:
        """Forget a laptop's addresses, so that nobody follows the game there."""
        room = self._context.saved
        # A former host stays listed, because tokens are derived along the whole line of hosts.
        room.former_hosts = [
            structs.replace(host, addresses=()) if host.fingerprint == laptop.fingerprint else host
            for host in room.former_hosts
        ]
        room.lost_laptops = [
            lost for lost in room.lost_laptops if lost.fingerprint != laptop.fingerprint
        ]

    def _lapse(self, member: Member) -> None:
        log.info("%s is away, and has lost their place.", member.called)
        self.remove(member)

    def _note_position(self, member: Member) -> None:
        """Remember how far the member's table was, so that they can be told what they missed."""
        table = self._seating.table_of(member)
        member.seen = table.move_log.position if table else None
