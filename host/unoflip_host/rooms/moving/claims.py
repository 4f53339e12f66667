"""Somebody on another laptop asks for an empty seat, and whoever runs the table decides."""

from functools import partial
from typing import NamedTuple, Protocol

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.questions import Question, Questions
from unoflip_net.text import name_key
from unoflip_protocol.features import BOT, CLAIMS, FOLLOWS
from unoflip_protocol.messages.requests import Hello
from unoflip_protocol.messages.updates import Proposal, Role, Said


class ClaimHooks(Protocol):
    """What claims ask of their room."""

    def role_for_newcomer(self) -> Role: ...
    def has_taken_part(self, member: Member) -> bool: ...
    def welcome(self, peer: Peer, member: Member, hello: Hello | None) -> None: ...


class _Claim(NamedTuple):
    question: int  # its id
    seat: Member  # whose seat is asked for


class Claims:
    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        questions: Questions,
        room: ClaimHooks,
    ) -> None:
        self._context = context
        self._policy = policy
        self._membership = membership
        self._questions = questions
        self._room = room
        self._open: dict[Member, _Claim] = {}  # by claimant
        questions.add_asker(self._list_questions)

    def add_person(self, name: str, hello: Hello) -> Member:
        """Add a newcomer who wants to play. Raises Refusal.

        Somebody who may have had a seat here is let in to look on if need be, so that they can
        ask for it.
        """
        saved = self._context.saved
        seats = self._seats()
        namesake = next((seat for seat in seats if name_key(seat.name) == name_key(name)), None)
        has_stale_token = hello.token and saved.former_hosts and FOLLOWS in hello.features
        # A stale token is from after the standby copy that this host began with was made.
        has_picked_seat = hello.guest and hello.guest.picked_seat and saved.hosted
        if namesake and not namesake.peer and (has_stale_token or has_picked_seat):
            text = "This host doesn't know your seat, so whoever runs it is asked to give it back."
            claimant = self._add_onlooker(name, text)
            self._open[claimant] = _Claim(self._questions.new_id(), namesake)
            return claimant
        try:
            role = self._room.role_for_newcomer()
        except Refusal:
            may_have_had_one = namesake or (hello.guest and hello.guest.lost_code)
            if not (may_have_had_one and saved.hosted and CLAIMS in hello.features):
                raise
            text = "The table is full, so you look on. You can ask for a seat that is empty."
            return self._add_onlooker(name, text)
        return self._membership.add(name, role, program=BOT in hello.features)

    def ask(self, claimant: Member, member_id: int) -> None:
        """Put a request for this member's seat to the owner. Raises Refusal."""
        if member_id == self._context.saved.founder:
            raise Refusal(
                "not_owner", "That seat stays with the hosting laptop: move it from there."
            )
        seat = next((seat for seat in self._empty_seats() if seat.id == member_id), None)
        if seat is None:
            raise Refusal("no_such_member", "Only an empty seat can be asked for.")
        if not self._can_move(claimant):
            raise Refusal("not_now", "You have a seat of your own.")
        owner = self._policy.owner
        if not self._context.saved.hosted or (owner and not self._may_judge(owner, claimant)):
            raise Refusal(
                "not_owner",
                "Nobody here can agree to that: get a code from `unoflip admin reseat`"
                " on the hosting machine.",
            )
        if not claimant.chat.spend(self._context.clock.real):
            raise Refusal("too_fast", "You are asking too often: wait a moment.")
        self._open[claimant] = _Claim(self._questions.new_id(), seat)
        self._context.changed = True
        self._membership.announce(
            f"{claimant.called} asks for {seat.called}'s seat.",
            {
                claimant: f"You asked for {seat.called}'s seat.",
                seat: f"{claimant.called} asks for your seat.",
            },
        )

    def advance(self) -> None:
        """Drop each claim whose claimant has gone or got a seat, or whose seat is taken again."""
        self._open = {
            claimant: claim
            for claimant, claim in self._open.items()
            if claimant.peer and self._can_move(claimant) and claim.seat in self._empty_seats()
        }

    def _list_questions(self) -> list[Question]:
        owner = self._policy.owner
        return [
            Question(
                Proposal(claim.question, "seat", owner.id, claimant.id, claim.seat.id),
                partial(self._agree, claimant),
                partial(self._refuse, claimant),
            )
            for claimant, claim in self._open.items()
            if owner and self._may_judge(owner, claimant)
        ]

    def _refuse(self, claimant: Member, owner: Member) -> None:
        del self._open[claimant]
        personal = {
            owner: f"You said no to {claimant.called}.",
            claimant: f"{owner.called} said no to you.",
        }
        self._membership.announce(
            f"{owner.called} said no to {claimant.called}.", personal, prominent=True
        )

    def _agree(self, claimant: Member, owner: Member) -> None:
        seat = self._open.pop(claimant).seat
        text = f"{owner.called} gave {seat.called}'s seat to {claimant.called}."
        personal = {
            owner: f"You gave {seat.called}'s seat to {claimant.called}.",
            claimant: f"{owner.called} gave {seat.called}'s seat to you.",
        }
        self._membership.announce(text, personal, prominent=True)
        seat.unheard.clear()
        peer = claimant.release()
        self._membership.remove(claimant)
        self._room.welcome(peer, seat, None)

    def _add_onlooker(self, name: str, why: str) -> Member:
        onlooker = self._membership.add_spectator(name)
        onlooker.unheard.append(Said(None, why, prominent=True))
        return onlooker

    def _seats(self) -> list[Member]:
        """The members whose seats could be asked for if they were away."""
        holders = self._membership.with_role("player", "waiting")
        return [m for m in holders if m.holds_seat and not self._policy.is_founder(m)]

    def _empty_seats(self) -> list[Member]:
        return [seat for seat in self._seats() if not seat.peer]

    def _may_judge(self, owner: Member, claimant: Member) -> bool:
        """Whether this owner may decide. Only the founder may give a seat to their own laptop."""
        if self._policy.is_founder(owner):
            return True
        return owner is not claimant and not _share_a_remote_laptop(owner.peer, claimant.peer)

    def _can_move(self, member: Member) -> bool:
        """Whether a member is free to give up their own place for another's seat."""
        return not (self._room.has_taken_part(member) or self._policy.is_founder(member))


def _share_a_remote_laptop(one: Peer | None, other: Peer | None) -> bool:
    if one is None or other is None:
        return False
    return one.address == other.address and not one.local
