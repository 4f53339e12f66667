"""What whoever runs a single table can ask of it."""

from typing import Protocol

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pauses.holdups import Holdup
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_host.rooms.single.lobby import require_lobby
from unoflip_host.rooms.single.seat_order import SeatOrder
from unoflip_host.table.notices import Personal
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.table import Table
from unoflip_protocol.features import OWN_HINTS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.guests import NOT_ENCRYPTED, Route
from unoflip_protocol.messages.updates import Role, Said


class Controls(Protocol):
    """What an owner's requests need of their room."""

    def role_for_newcomer(self) -> Role: ...
    def start(self) -> None: ...
    def end_match(self, table: Table, announcement: str, personal: Personal) -> None: ...
    def stop(self) -> None: ...


class OwnerRequests:
    def __init__(
        self,
        *,
        context: Context,
        members: dict[int, Member],
        policy: Policy,
        membership: Membership,
        seating: Seating,
        seat_order: SeatOrder,
        pausing: Pausing,
        holdup: Holdup,
        tables: Scheduler,
        controls: Controls,
    ) -> None:
        self._context = context
        self._members = members
        self._policy = policy
        self._membership = membership
        self._seating = seating
        self._seat_order = seat_order
        self._pausing = pausing
        self._holdup = holdup
        self._tables = tables
        self._controls = controls

    def handle(self, member: Member, request: rq.OwnerRequest) -> None:
        """Carry out a request, if this member may make it. Raises Refusal."""
        self._pausing.refuse_while_moving()
        table = self._tables.first()
        asks_to_go_on = isinstance(request, rq.Pause) and not request.paused
        if asks_to_go_on and table and self._holdup.can_end(member, table):
            self._holdup.end(member, table)  # anybody who is kept waiting may do this
        elif member is self._policy.owner:
            self._obey(member, request)
        else:
            raise Refusal("not_owner", "Only whoever runs the table can do that.")

    def _obey(self, owner: Member, request: rq.OwnerRequest) -> None:
        match request:
            case rq.Start():
                self._controls.start()
            case rq.AddBot():
                self._membership.add_bot(request.level, self._controls.role_for_newcomer())
            case rq.Kick():
                self._kick(self._somebody_else(owner, request.member))
            case rq.SetRules():
                self._set_rules(request)
            case rq.Arrange():
                self._arrange(owner, request)
            case rq.AllowHints():
                self._allow_hints(request)
            case rq.Pause():
                self._holdup.check_pause(self._require_table())
                self._pausing.order(paused=request.paused)
            case rq.Adjust():
                self._adjust(request)
            case rq.StandIn():
                self._hand_to_stand_in(self._somebody_else(owner, request.member))
            case rq.EndMatch():
                self._controls.end_match(
                    self._require_table(),
                    f"{owner.called} ended the match.",
                    {owner: "You ended the match."},
                )
            case rq.Ssh():
                self._switch_route(owner, "ssh", on=request.on)
            case rq.Web():
                self._switch_route(owner, "web", on=request.on)
                if request.on:
                    self._membership.say(Said(None, NOT_ENCRYPTED, prominent=True), [owner])
            case rq.Close():
                self._controls.stop()

    def _kick(self, member: Member) -> None:
        if self._policy.is_founder(member):
            raise Refusal("not_owner", f"{member.called} started this table, and stays.")
        self._membership.kick(member)

    def _set_rules(self, request: rq.SetRules) -> None:
        require_lobby(self._tables)
        config = self._context.config
        before = config.rules
        config.rules = request.applied_to(before)
        for member in self._members.values():
            member.set_ready(False)  # they agreed to other rules
            self._membership.explain_unknown_rules(member, before)
        self._context.save()

    def _arrange(self, owner: Member, request: rq.Arrange) -> None:
        require_lobby(self._tables)
        if request.shuffle:
            self._seat_order.shuffle()
            self._membership.announce(
                f"{owner.called} shuffled the seats.", {owner: "You shuffled the seats."}
            )
        else:
            self._seat_order.arrange(request.seats)

    def _allow_hints(self, request: rq.AllowHints) -> None:
        member = self._members.get(request.member)
        if member is None or not member.holds_seat:
            raise Refusal("no_such_member", "Choose a person who plays at this table.")
        if request.on and member.peer and OWN_HINTS not in member.peer.features:
            raise Refusal(
                "not_now",
                f"{member.called}'s unoflip is too old for that: allow hints for everybody.",
            )
        member.set_hints(request.on)
        if request.on:
            self._membership.announce(
                f"Hints are on for {member.called}.", {member: "Hints are on for you."}
            )
        else:
            self._membership.announce(
                f"{member.called} no longer has hints of their own.",
                {member: "You no longer have hints of your own."},
            )
        self._tables.refresh_all()

    def _adjust(self, request: rq.Adjust) -> None:
        """Change the hints or the pace, which unlike the rules may change during a match."""
        config = self._context.config
        if request.hints is not None and request.hints != config.hints:
            config.hints = request.hints
            if config.hints:
                self._membership.announce("Hints are on for everybody.")
            else:
                self._membership.announce("Hints are off for everybody.")
        if request.pace is not None:
            config.pace = request.pace
        self._context.save()
        self._tables.refresh_all()

    def _hand_to_stand_in(self, member: Member) -> None:
        if member not in self._require_table().seats:
            raise Refusal("no_seat", f"{member.called} has no seat in this round.")
        if member.automatic:
            raise Refusal("not_now", f"A bot is playing for {member.called} already.")
        self._seating.hand_to_stand_in(member)

    def _switch_route(self, owner: Member, route: Route, *, on: bool) -> None:
        config = self._context.config
        if config.solo or not self._policy.is_founder(owner):
            raise Refusal("not_owner", "Only the player who hosts a table can do that.")
        # `GatewaySupervisor` watches this.
        config.set_route(route, is_open=on, port=config.chosen_port(route))
        self._context.save()

    def _somebody_else(self, owner: Member, member_id: int) -> Member:
        member = self._members.get(member_id)
        if member is None or member is owner:
            raise Refusal("no_such_member", "Choose somebody else at this table.")
        return member

    def _require_table(self) -> Table:
        table = self._tables.first()
        if table is None:
            raise Refusal("not_now", "No match is under way.")
        return table
