"""Passing the table to another player's laptop, at the same move."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.questions import Question, Questions
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.limits import MAX_UPDATE_BYTES
from unoflip_protocol.messages import updates as up
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.wire.framing import encode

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
    def __init__(
        self,
        context: Context,
        membership: Membership,
        pausing: Pausing,
        tables: Scheduler,
        standby: StandbyCopies,
        questions: Questions,
    ) -> None:
        self._context, self._membership, self._pausing = context, membership, pausing
        self._tables, self._standby, self._questions = tables, standby, questions
        self._attempt: _Attempt | None = None
        questions.add_asker(self._list_questions)

    @property
    def candidates(self) -> list[Member]:
        own, successors = self._standby.own, self._standby.successors.items()
        return [
            m
            for m, laptop in successors
            if m.peer and own and laptop.fingerprint != own.fingerprint
        ]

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
        """Raises Refusal."""
        if founder.id != self._context.saved.founder:
            raise Refusal("not_owner", "Only the hosting player can hand the table over.")
        self._pausing.refuse_while_moving()
        member = next((m for m in self.candidates if m.id == member_id), None)
        if not (member and member.peer and member.saved.laptop):
            raise Refusal(
                "no_such_member",
                "That player can't host: choose one who is connected from another laptop,"
                " with an unoflip as new as yours.",
            )
        if self._attempt and self._attempt.successor is member:
            raise Refusal("not_now", f"{member.called} has been asked, and has not answered yet.")
        self._attempt = _Attempt(self._questions.new_id(), member, member.peer, member.saved.laptop)
        self._context.changed = True
        self._membership.announce(f"{founder.called} asks {member.called} to host the table.")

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

    def _list_questions(self) -> list[Question]:
        attempt, founder = self._attempt, self._context.saved.founder
        if attempt is None or attempt.stage != "asked":
            return []
        proposal = up.Proposal(attempt.id, "handover", attempt.successor.id, founder)
        return [Question(proposal, self._send_cards, self._take_no)]

    def _take_no(self, successor: Member) -> None:
        self._fail(f"{successor.called} said no")

    def _send_cards(self, successor: Member) -> None:
        attempt = self._attempt
        assert attempt is not None
        message = up.Handover(self._standby.copy_for(successor, cards=True))
        if len(encode(message)) > MAX_UPDATE_BYTES:
            self._fail("This round is too long to send")
            return
        attempt.stage, attempt.seconds_left = "sent", START_SECONDS
        # Saved before it is sent, so that not even a crash brings these cards back into play.
        self._context.transition("send_cards")
        self._pausing.hold("handover")
        self._context.outbox.send(attempt.peer, message)
        self._membership.announce(f"The table is moving to {successor.called}'s laptop.")

    def _fail(self, why: str) -> None:
        self._attempt = None
        text = f"{why}, so the table stays where it is."
        sent = self._tables if self._context.state == "sending" else ()
        table = next((table for table in sent if table.saved.state == "playing"), None)
        if table:
            text += f" Round {table.saved.round} is dealt again, because its cards had been sent."
        self._membership.announce(text, prominent=True)
        if table:
            self._tables.try_run(table, table.deal_again)
        self._context.transition("handover_fails")
        self._pausing.release("handover")
