"""Passing the table to another player's laptop, at the same move."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from unoflip_host.model.members import Member
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.room import Room
from unoflip_protocol import updates as up
from unoflip_protocol.framing import encode
from unoflip_protocol.limits import MAX_UPDATE_BYTES
from unoflip_protocol.succession import Laptop

ANSWER_SECONDS = 60
START_SECONDS = 20  # for the new host to start, and to be reached from here


@dataclass
class _Attempt:
    id: int
    successor: Member
    peer: Peer  # only this connection was asked
    laptop: Laptop
    stage: Literal["asked", "sent", "started"] = "asked"
    seconds_left: int = ANSWER_SECONDS


class Handover:
    def __init__(self, room: Room, standby: StandbyCopies, ids: Iterator[int]) -> None:
        self._room, self._standby, self._ids = room, standby, ids
        self._attempt: _Attempt | None = None

    @property
    def candidates(self) -> list[Member]:
        own, successors = self._standby.own, self._standby.successors.items()
        return [
            m
            for m, laptop in successors
            if m.peer and own and laptop.fingerprint != own.fingerprint
        ]

    @property
    def proposals(self) -> list[up.Proposal]:
        attempt = self._attempt
        if attempt is None or attempt.stage != "asked":
            return []
        return [up.Proposal(attempt.id, "handover", attempt.successor.id, self._room.saved.founder)]

    @property
    def is_open(self) -> bool:
        return self._attempt is not None

    @property
    def sent_to(self) -> Laptop | None:
        return self._attempt.laptop if self._attempt and self._attempt.stage != "asked" else None

    def is_started_on(self, fingerprint: str) -> bool:
        attempt = self._attempt
        return (
            attempt is not None
            and attempt.stage == "started"
            and attempt.laptop.fingerprint == fingerprint
        )

    def propose(self, founder: Member, member_id: int) -> None:
        room = self._room
        if not room.policy.is_founder(founder):
            raise Refusal("not_owner", "Only the hosting player can hand the table over.")
        room.pausing.require_unfrozen()
        member = next((m for m in self.candidates if m.id == member_id), None)
        if not (member and member.peer and member.saved.laptop):
            raise Refusal(
                "no_such_member",
                "That player can't host: choose one who is connected from another laptop,"
                " with an unoflip as new as yours.",
            )
        if self._attempt and self._attempt.successor is member:
            raise Refusal("not_now", f"{member.called} has been asked, and has not answered yet.")
        self._attempt = _Attempt(next(self._ids), member, member.peer, member.saved.laptop)
        room.context.changed = True
        room.membership.announce(f"{founder.called} asks {member.called} to host the table.")

    def answer(self, *, yes: bool) -> None:
        room, attempt = self._room, self._attempt
        assert attempt is not None
        name = attempt.successor.called
        if not yes:
            self._fail(f"{name} said no")
            return
        message = up.Handover(self._standby.copy_for(attempt.successor, cards=True))
        if len(encode(message)) > MAX_UPDATE_BYTES:
            self._fail("This round is too long to send")
            return
        attempt.stage, attempt.seconds_left = "sent", START_SECONDS
        # Saved before it is sent, so that not even a crash brings these cards back into play.
        room.pausing.frozen = room.saved.void_deal = True
        room.context.save()
        room.outbox.send(attempt.peer, message)
        room.membership.announce(f"The table is moving to {name}'s laptop.")

    def took_over(self, member: Member, port: int | None) -> None:
        attempt = self._attempt
        if attempt is None or attempt.successor is not member or attempt.stage != "sent":
            return
        if port is None:
            self._fail(f"{member.called}'s laptop couldn't start a host")
        else:
            attempt.stage, attempt.laptop = "started", replace(attempt.laptop, port=port)

    def advance(self) -> None:
        attempt = self._attempt
        if attempt and attempt.successor.peer is not attempt.peer:
            self._fail(f"{attempt.successor.called} has gone")

    def every_second(self) -> None:
        if attempt := self._attempt:
            attempt.seconds_left -= 1
            if not attempt.seconds_left:
                silent = attempt.stage == "asked"
                trouble = (
                    " didn't answer" if silent else "'s laptop can't be reached (is it a firewall?)"
                )
                self._fail(attempt.successor.called + trouble)

    def _fail(self, why: str) -> None:
        room, self._attempt = self._room, None
        text = f"{why}, so the table stays where it is."
        table = next(
            (t for t in room.tables if room.saved.void_deal and t.saved.state == "playing"), None
        )
        if table:
            text += f" Round {table.saved.round} is dealt again, because its cards had been sent."
        room.membership.announce(text, prominent=True)
        if table:
            room.tables.try_run(table, table.deal_again)
        room.pausing.frozen = room.saved.void_deal = False
        room.context.save()
