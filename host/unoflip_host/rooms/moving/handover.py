"""Passing the table to another player's laptop, at the same move.

The founder proposes a successor, who is asked. On a yes, the whole game is sent, and the successor
starts a host with it. `Succession` steps down once this host has reached the new one.
"""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from unoflip_host.model.context import Context
from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.model.peers import Peer
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.moving.standby import StandbyCopies
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.questions import Question, Questions
from unoflip_host.table.notices import NOT_PERSONAL, Personal
from unoflip_host.table.scheduler import Scheduler
from unoflip_protocol.limits import MAX_UPDATE_BYTES
from unoflip_protocol.messages import updates as up
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.wire.framing import encode

ANSWER_SECONDS = 60  # for the successor to say yes or no
START_SECONDS = 20  # for the new host to start, and to be reached from here


@dataclass
class _Attempt:
    question: int  # its id
    successor: Member
    peer: Peer  # only this connection was asked
    laptop: Laptop
    time_allowed: Countdown
    status: Literal["asked", "sent", "started"] = "asked"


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
        self._context = context
        self._membership = membership
        self._pausing = pausing
        self._tables = tables
        self._standby = standby
        self._questions = questions
        self._attempt: _Attempt | None = None
        questions.add_asker(self._list_questions)

    @property
    def candidates(self) -> list[Member]:
        """The successors who are connected from another laptop, and know the table's rules."""
        own = self._standby.own
        if own is None:
            return []
        return [
            member
            for member, laptop in self._standby.successors.items()
            if self._standby.knows_the_rules(member) and laptop.fingerprint != own.fingerprint
        ]

    @property
    def is_open(self) -> bool:
        return self._attempt is not None

    @property
    def sent_to(self) -> Laptop | None:
        """The laptop to which the cards have gone, if they have."""
        return self._attempt.laptop if self._attempt and self._attempt.status != "asked" else None

    def is_started_on(self, fingerprint: str) -> bool:
        """Whether the successor has said that a host is running on this laptop."""
        attempt = self._attempt
        return (
            attempt is not None
            and attempt.status == "started"
            and attempt.laptop.fingerprint == fingerprint
        )

    def propose(self, founder: Member, member_id: int) -> None:
        """Ask a member whether they will host the table. Raises Refusal."""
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
        self._attempt = _Attempt(
            self._questions.new_id(),
            member,
            member.peer,
            member.saved.laptop,
            Countdown(ANSWER_SECONDS),
        )
        self._context.changed = True
        self._membership.announce(
            f"{founder.called} asks {member.called} to host the table.",
            {
                founder: f"You asked {member.called} to host the table.",
                member: f"{founder.called} asks you to host the table.",
            },
        )

    def took_over(self, member: Member, port: int | None) -> None:
        """Take the successor's word that their host listens on this port. None means it failed."""
        attempt = self._attempt
        if attempt is None or attempt.successor is not member or attempt.status != "sent":
            return
        if port is None:
            self._fail(
                f"{member.called}'s laptop couldn't start a host, so the table stays where it is.",
                {member: "Your laptop couldn't start a host, so the table stays where it is."},
            )
        else:
            attempt.status = "started"
            attempt.laptop = replace(attempt.laptop, port=port)

    def advance(self) -> None:
        attempt = self._attempt
        if attempt is None:
            return
        successor = attempt.successor
        if successor.peer is not attempt.peer:
            self._fail(
                f"{successor.called} has gone, so the table stays where it is.",
                {successor: "You were cut off, so the table stays where it is."},
            )
        elif not self._standby.knows_the_rules(successor):  # they changed after the question
            self._fail(
                f"{successor.called}'s unoflip lacks these rules, so the table stays where it is.",
                {successor: "Your unoflip lacks these rules, so the table stays where it is."},
            )

    def every_second(self) -> None:
        attempt = self._attempt
        if attempt is None:
            return
        attempt.time_allowed.tick()
        if not attempt.time_allowed.is_over:
            return
        successor = attempt.successor
        if attempt.status == "asked":
            self._fail(
                f"{successor.called} didn't answer, so the table stays where it is.",
                {successor: "You didn't answer, so the table stays where it is."},
            )
        else:
            self._fail(
                f"{successor.called}'s laptop can't be reached (is it a firewall?),"
                " so the table stays where it is.",
                {
                    successor: "Your laptop can't be reached (is it a firewall?),"
                    " so the table stays where it is."
                },
            )

    def _list_questions(self) -> list[Question]:
        attempt = self._attempt
        founder = self._context.saved.founder
        if attempt is None or attempt.status != "asked":
            return []
        proposal = up.Proposal(attempt.question, "handover", attempt.successor.id, founder)
        return [Question(proposal, self._send_cards, self._accept_no)]

    def _accept_no(self, successor: Member) -> None:
        self._fail(
            f"{successor.called} said no, so the table stays where it is.",
            {successor: "You said no, so the table stays where it is."},
        )

    def _send_cards(self, successor: Member) -> None:
        attempt = self._attempt
        assert attempt is not None
        message = up.Handover(self._standby.copy_for(successor, cards=True))
        if len(encode(message)) > MAX_UPDATE_BYTES:
            self._fail("This round is too long to send, so the table stays where it is.")
            return
        attempt.status = "sent"
        attempt.time_allowed = Countdown(START_SECONDS)
        # Saved before it is sent, so that not even a crash brings these cards back into play.
        self._context.transition("send_cards")
        self._pausing.hold("handover")
        self._context.outbox.send(attempt.peer, message)
        self._membership.announce(
            f"The table is moving to {successor.called}'s laptop.",
            {successor: "The table is moving to your laptop."},
        )

    def _fail(self, announcement: str, personal: Personal = NOT_PERSONAL) -> None:
        """Give up the handover. A round whose cards were sent is dealt again."""
        self._attempt = None
        table = self._tables.first()
        if table and table.saved.state == "playing" and self._context.state == "sending":
            why = f"Round {table.saved.round} is dealt again, because its cards had been sent."
            personal = {member: f"{text} {why}" for member, text in personal.items()}
            self._membership.announce(f"{announcement} {why}", personal, prominent=True)
            self._tables.try_run(table, table.deal_again)
        else:
            self._membership.announce(announcement, personal, prominent=True)
        self._context.transition("handover_fails")
        self._pausing.release("handover")
