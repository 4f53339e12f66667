"""The one way in to this folder, and stepping down."""

import logging
from collections.abc import Iterator
from ipaddress import IPv4Address

from msgspec.structs import replace

from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.admission import arrival_code
from unoflip_host.rooms.moving.claims import Claims
from unoflip_host.rooms.moving.handover import Handover
from unoflip_host.rooms.moving.rivalry import Rivalry
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.room import Room
from unoflip_protocol import requests as rq
from unoflip_protocol.features import FOLLOWS
from unoflip_protocol.guests import in_halves, ssh_command
from unoflip_protocol.succession import Laptop, hash_after, successors_of
from unoflip_protocol.updates import Bye, Info, Proposal, RoomUpdate

log = logging.getLogger(__name__)


class Succession:
    def __init__(self, room: Room, ids: Iterator[int]) -> None:
        """`ids` are for proposals."""
        self._room = room
        self.standby = StandbyCopies(room)
        self.handover = Handover(room, self.standby, ids)
        self.rivalry = Rivalry(room, self.standby, ids)
        self.claims = Claims(room, ids)

    @property
    def sought(self) -> list[Laptop]:
        """Where else the game may be running. One whose player is here would find us."""
        if laptop := self.handover.sent_to:
            return [laptop]
        here = {laptop.fingerprint for m, laptop in self.standby.successors.items() if m.peer}
        own = self.standby.own
        here |= {own.fingerprint} if own else set()
        return [laptop for laptop in self.standby.listed if laptop.fingerprint not in here]

    def add_to_info(self, info: Info) -> Info:
        info.former_hosts, info.rounds = self.standby.former_hosts, self._room.saved.rounds_scored
        info.headcount = self.rivalry.headcount
        if laptop := self.handover.sent_to:
            info.headcount.yields_to = laptop.fingerprint
        return info

    def add_to_update(self, update: RoomUpdate) -> RoomUpdate:
        update.founder, update.proposals = self._room.saved.founder, self._proposals
        update.successors = [member.id for member in self.handover.candidates]
        update.handing_over = self.handover.is_open
        return update

    def handle(self, member: Member, request: rq.MovingRequest) -> None:
        match request:
            case rq.CanHost():
                self.standby.enlist(member, request)
            case rq.HandOver():
                self.handover.propose(member, request.member)
            case rq.TookOver():
                self.handover.took_over(member, request.port)
            case rq.Claim():
                self.claims.ask(member, request.member)
            case rq.Answer():
                self._answer(member, request)

    def advance(self) -> None:
        self.handover.advance()
        self.rivalry.advance()
        self.claims.advance()

    def every_second(self) -> None:
        self.handover.every_second()
        self.rivalry.every_second()

    def sighted(self, laptop: Laptop, info: Info) -> None:
        """Another host of this game has answered there."""
        if self.handover.sent_to:
            leave = self.handover.is_started_on(laptop.fingerprint)
        else:
            leave = self.rivalry.must_yield(laptop.fingerprint, info)
        if leave:
            self._step_down(laptop, info)

    @property
    def _proposals(self) -> list[Proposal]:
        if self.handover.sent_to:
            return []
        return [*self.handover.proposals, *self.rivalry.proposals, *self.claims.proposals]

    def _answer(self, member: Member, answer: rq.Answer) -> None:
        asked = {proposal.id: proposal for proposal in self._proposals if proposal.to == member.id}
        match asked.get(answer.proposal):
            case Proposal(kind="handover"):
                self.handover.answer(yes=answer.yes)
            case Proposal(kind="merge"):
                self.rivalry.answer(answer.proposal, yes=answer.yes)
            case Proposal(kind="seat", by=int(claimant)):
                self.claims.answer(self._room.members[claimant], member, yes=answer.yes)
            case _:
                raise Refusal("stale", "That question is no longer open.")
        self._room.context.changed = True

    def _step_down(self, laptop: Laptop, info: Info) -> None:
        room, player = self._room, self.rivalry.player_on(laptop.fingerprint)
        if player and player.saved.laptop and IPv4Address(laptop.addresses[0]).is_loopback:
            laptop = replace(player.saved.laptop, port=laptop.port)  # as the others reach it
        where = f"{player.called}'s laptop" if player else "another laptop"
        handed_over = self.handover.sent_to is not None
        moved = (
            f"The game goes on at {where}{'' if handed_over else ', from its cards and scores'}."
        )
        steps = successors_of(self.standby.hosts, (*info.former_hosts, laptop.fingerprint))
        for member in room.members.values():
            if member.peer and FOLLOWS in member.peer.features:
                member.drop(Bye("moved", moved, laptop))
            elif member.peer:
                token_hash = member.saved.token_hash if member.holds_seat else None
                code = arrival_code(hash_after(token_hash, steps)) if steps and token_hash else None
                member.drop(Bye("moved", f"{moved} {_way_there(member, laptop, info, code)}"))
        log.info("%s This host steps down", moved)
        room.saved.moved = True
        room.close(finished=False, message=moved)


def _way_there(member: Member, laptop: Laptop, info: Info, code: str | None) -> str:
    """For somebody whose client can't follow."""
    address, watching = laptop.addresses[0], member.role == "spectator"
    if member.peer and member.peer.guest and info.ssh_port:
        command = ssh_command(address, info.ssh_port, member.peer.guest.user) + " watch" * watching
        return f"Your code there is {in_halves(code or '')}. " * bool(code) + f"Run: {command}"
    flags = " --watch" * watching + f" --code {code}" * bool(code)
    return f"Run: unoflip join {address}:{laptop.port}{flags}"
