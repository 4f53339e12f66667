"""Somebody on another laptop asks for an empty seat, and whoever runs the table decides."""

from collections.abc import Iterator

from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.room import Room
from unoflip_net.text import name_key
from unoflip_protocol.features import BOT, CLAIMS, FOLLOWS
from unoflip_protocol.requests import Hello
from unoflip_protocol.updates import Proposal, Said


class Claims:
    def __init__(self, room: Room, ids: Iterator[int]) -> None:
        self._room, self._ids = room, ids
        self._open: dict[Member, tuple[int, Member]] = {}  # by claimant: an id, and the seat

    @property
    def proposals(self) -> list[Proposal]:
        owner = self._room.policy.owner
        return [
            Proposal(number, "seat", owner.id, claimant.id, seat.id)
            for claimant, (number, seat) in self._open.items()
            if owner and self._may_judge(owner, claimant)
        ]

    def add_person(self, name: str, hello: Hello) -> Member:
        """One who has an empty seat's name looks on, if there is no other way in to ask for it."""
        room = self._room
        named = (m for m in room.members.values() if name_key(m.name) == name_key(name))
        seat = next(filter(self._is_empty, named), None)
        if seat and hello.token and room.saved.former_hosts and FOLLOWS in hello.features:
            # The copy that this host began with was older than their token.
            claimant = room.membership.add_spectator(name)
            self._open[claimant] = (next(self._ids), seat)
            text = "This host doesn't know your seat, so whoever runs it is asked to give it back."
            claimant.unheard.append(Said(None, text, prominent=True))
            return claimant
        try:
            return room.membership.add(
                name, room.role_for_newcomer(), program=BOT in hello.features
            )
        except Refusal:
            if not (seat and room.saved.hosted and CLAIMS in hello.features):
                raise
            return room.membership.add_spectator(name)

    def ask(self, claimant: Member, member_id: int) -> None:
        room, seat = self._room, self._room.members.get(member_id)
        if seat and room.policy.is_founder(seat):
            raise Refusal(
                "not_owner", "That seat stays with the hosting laptop: move it from there."
            )
        if seat is None or not self._is_empty(seat):
            raise Refusal("no_such_member", "Only an empty seat can be asked for.")
        if not self._can_move(claimant):
            raise Refusal("not_now", "You have a seat of your own.")
        owner = room.policy.owner
        if not room.saved.hosted or (owner and not self._may_judge(owner, claimant)):
            raise Refusal(
                "not_owner",
                "Nobody here can agree to that: get a code from `unoflip admin reseat`"
                " on the hosting machine.",
            )
        if not claimant.chat.spend(room.clock.real):
            raise Refusal("too_fast", "You are asking too often: wait a moment.")
        self._open[claimant] = (next(self._ids), seat)
        room.context.changed = True
        room.membership.announce(f"{claimant.called} asks for {seat.called}'s seat.")

    def answer(self, claimant: Member, owner: Member, *, yes: bool) -> None:
        room, (_, seat) = self._room, self._open.pop(claimant)
        if not yes:
            room.membership.announce(
                f"{owner.called} said no to {claimant.called}.", prominent=True
            )
            return
        text = f"{owner.called} gave {seat.called}'s seat to {claimant.called}."
        room.membership.announce(text, prominent=True)
        seat.unheard.clear()
        peer = claimant.release()
        room.membership.remove(claimant)
        room.welcome(peer, seat, None)

    def advance(self) -> None:
        members = self._room.members
        self._open = {
            claimant: (number, seat)
            for claimant, (number, seat) in self._open.items()
            if claimant.peer
            and self._can_move(claimant)
            and seat.id in members
            and self._is_empty(seat)
        }

    def _is_empty(self, seat: Member) -> bool:
        return seat.holds_seat and not (seat.peer or self._room.policy.is_founder(seat))

    def _may_judge(self, owner: Member, claimant: Member) -> bool:
        """Somebody who only fills in for the founder can't give their own laptop a seat."""
        if self._room.policy.is_founder(owner):
            return True
        one, other = owner.peer, claimant.peer
        same_laptop = one and other and one.address == other.address and not one.local
        return not (owner is claimant or same_laptop)

    def _can_move(self, member: Member) -> bool:
        return not (self._room.has_taken_part(member) or self._room.policy.is_founder(member))
