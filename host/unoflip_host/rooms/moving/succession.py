"""Ties the parts of this folder to a single table, and steps down when its game has moved."""

import logging
from collections.abc import Callable
from ipaddress import IPv4Address

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.moving.claims import ClaimHooks, Claims
from unoflip_host.rooms.moving.farewells import bye_for
from unoflip_host.rooms.moving.handover import Handover
from unoflip_host.rooms.moving.meetings import Meetings
from unoflip_host.rooms.moving.rivalry import Rivalry
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.questions import Questions
from unoflip_host.table.scheduler import Scheduler
from unoflip_net.text import counted
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.outlines import laptop_words
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Bye, Info, RoomUpdate, Said

log = logging.getLogger(__name__)


class Succession:
    def __init__(
        self,
        *,
        context: Context,
        members: dict[int, Member],
        policy: Policy,
        membership: Membership,
        pausing: Pausing,
        tables: Scheduler,
        questions: Questions,
        room: ClaimHooks,
        close: Callable[[Bye], None],
    ) -> None:
        self._context = context
        self._members = members
        self._membership = membership
        self._pausing = pausing
        self._close = close
        self.standby = StandbyCopies(context, members, tables)
        self._meetings = Meetings(context, members, policy, tables, self.standby)
        self._handover = Handover(context, membership, pausing, tables, self.standby, questions)
        self._rivalry = Rivalry(context, policy, pausing, self._meetings, questions)
        self.claims = Claims(context, policy, membership, questions, room)

    @property
    def sought(self) -> list[Laptop]:
        """The laptops on which to look for another host of this game."""
        if laptop := self._handover.sent_to:
            return [laptop]
        # A laptop whose player is connected here is left out: a host there would find this one.
        successors = self.standby.successors
        here = {laptop.fingerprint for member, laptop in successors.items() if member.peer}
        if own := self.standby.own:
            here.add(own.fingerprint)
        return [laptop for laptop in self.standby.listed if laptop.fingerprint not in here]

    def add_to_info(self, info: Info) -> Info:
        info.former_hosts = self.standby.former_hosts
        info.rounds = self._context.saved.rounds_scored
        info.headcount = self._rivalry.headcount()
        info.contender = self._meetings.contender()
        if laptop := self._handover.sent_to:
            info.headcount.yields_to = laptop.fingerprint
        return info

    def add_to_update(self, update: RoomUpdate) -> RoomUpdate:
        update.founder = self._context.saved.founder
        update.successors = [member.id for member in self._handover.candidates]
        update.handing_over = self._handover.is_open or self._pausing.is_moving
        return update

    def handle(self, member: Member, request: rq.MovingRequest) -> None:
        """Hand a request to the part that it is for. Raises Refusal."""
        match request:
            case rq.CanHost():
                self.standby.enlist(member, request)
            case rq.HandOver():
                self._handover.propose(member, request.member)
            case rq.TookOver():
                self._handover.took_over(member, request.port)
            case rq.Claim():
                self.claims.ask(member, request.member)
            case rq.KnowsLater():
                self._tell_of_later_rounds(member, request.rounds)

    def advance(self) -> None:
        self._handover.advance()
        self._rivalry.advance()
        self.claims.advance()

    def every_second(self) -> None:
        self._handover.every_second()
        self._rivalry.every_second()

    def sighted(self, laptop: Laptop, info: Info) -> None:
        """Take in the answer of another host of this game, and step down if it is time to."""
        if self._handover.sent_to:
            # The successor's laptop could also be running an older host of this game.
            is_our_successor = info.former_hosts == self.standby.hosts
            if is_our_successor and self._handover.is_started_on(laptop.fingerprint):
                self._step_down(laptop, info, rounds_given_up=0)
        elif meeting := self._rivalry.sighted(laptop, info):
            self._step_down(laptop, info, meeting.ours.own_rounds)

    def _tell_of_later_rounds(self, member: Member, rounds: int) -> None:
        """Pass on a member's word that the game went further elsewhere. It holds nobody up."""
        if not (member.holds_seat and member.chat.spend(self._context.clock.real)):
            return
        news = (
            f"{member.called}'s laptop knows of {counted(rounds, 'round')} that this table lacks."
        )
        if member.saved.laptop:
            advice = (
                "To go on from there, resume the game where it was last played,"
                f" or let {member.called} take over."
            )
        else:
            advice = "To go on from there, resume the game where it was last played."
        text = f"{news} {advice}"
        log.warning("%s", text)
        others = [other for other in self._members.values() if other is not member]
        self._membership.say(Said(None, text, prominent=True), others)

    def _step_down(self, laptop: Laptop, info: Info, rounds_given_up: int) -> None:
        """Send every member to the host on that laptop, and close this one."""
        player = self._meetings.player_on(laptop)
        if player and player.saved.laptop and IPv4Address(laptop.addresses[0]).is_loopback:
            # The new host is on this machine, and other laptops need its address on the network.
            laptop = replace(player.saved.laptop, port=laptop.port)
        where = laptop_words(player.name if player else None, laptop.addresses[0])
        if self._context.state == "sending":
            text = f"The game goes on at {where}."
            to_player = "The game goes on at your laptop."
        else:
            text = f"The game goes on at {where}, from its cards and scores."
            to_player = "The game goes on at your laptop, from its cards and scores."
        if rounds_given_up:
            rounds = counted(rounds_given_up, "round")
            given_up = f"This table agreed to give up {rounds}, which each laptop's history keeps."
            text += f" {given_up}"
            to_player += f" {given_up}"
        log.info("%s This host steps down", text)
        for member in self._members.values():
            if member.peer:
                message = to_player if member is player else text
                moved = Bye("moved", message, laptop, given_up=rounds_given_up > 0)
                member.drop(bye_for(member, moved, self.standby.hosts, info))
        self._context.saved.moved_to = f"{where} ({laptop.addresses[0]})" if player else where
        self._context.transition("step_down")
        self._close(Bye("suspended", text))
