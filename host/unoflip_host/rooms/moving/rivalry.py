"""Other hosts of this game: watching them, asking a person, and announcing that this one goes."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Literal

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.rooms.moving.meetings import Meetings, tag_of
from unoflip_host.rooms.moving.precedence import Meeting, decide
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.questions import Question, Questions
from unoflip_protocol.features import CLAIMS, OUTLINES
from unoflip_protocol.messages.outlines import Outline, comparison
from unoflip_protocol.messages.succession import Laptop
from unoflip_protocol.messages.updates import Headcount, Info, Proposal, Said

GOING_SECONDS = 3  # from announcing it to leaving, so that two hosts never both step down
ASK_SECONDS = 10  # for the rules to settle it, before a person is asked
ASK_SOON_SECONDS = 1  # where the rules themselves say to ask
FORGET_SECONDS = 10  # without an answer from a rival, before it is taken to be gone
ASK_AGAIN_SECONDS = 120  # after a person has said no
STAYS_AFTER_ALL = (
    "This table stays after all, because the other is giving way too, or has gone or changed."
)

log = logging.getLogger(__name__)

Status = Literal[
    "watched",  # nobody has been asked about this rival
    "in_question",  # a person is being asked whether to go there
    "declined",
    "agreed",
]


@dataclass
class _Rival:
    laptop: Laptop
    info: Info  # from its latest answer
    seen_at: float
    status_since: float
    status: Status = "watched"
    # A yes counts only for the loss that was shown, so another round makes another question.
    question: int = 0  # its id
    rounds_at_stake: int = 0
    put_to: Member | None = None


class Rivalry:
    def __init__(
        self,
        context: Context,
        policy: Policy,
        pausing: Pausing,
        meetings: Meetings,
        questions: Questions,
    ) -> None:
        self._context = context
        self._clock = context.clock
        self._policy = policy
        self._pausing = pausing
        self._meetings = meetings
        self._questions = questions
        self._rivals: dict[str, _Rival] = {}  # by fingerprint
        self._going_to: str | None = None  # the fingerprint that this host has announced
        self._going_since = 0.0
        questions.add_asker(self._list_questions)

    def headcount(self) -> Headcount:
        """What this host tells older hosts, which go wherever there are more people.

        They do so whatever rounds that loses. So they are shown this table's people only once it
        is known that they have no rounds to lose.
        """
        is_dormant = self._context.state == "dormant"
        headcount = Headcount([], attended=False, dormant=is_dormant, yields_to=self._going_to)
        meetings = [self._meet(rival) for rival in self._rivals.values()]
        with_older = [meeting for meeting in meetings if not meeting.knows_these_rules]
        if with_older and not any(meeting.theirs.own_rounds for meeting in with_older):
            headcount.connected = [tag_of(member) for member in self._meetings.people]
            # An older host with more people expects an attended one to come to it, and so would
            # never ask its own player. A host with rounds to lose won't come, and must not seem to.
            may_go = not any(meeting.ours.own_rounds for meeting in with_older)
            headcount.attended = self._meetings.is_attended and may_go
        return headcount

    def sighted(self, laptop: Laptop, info: Info) -> Meeting | None:
        """Take in another host's answer. Returns the meeting if it is time to go there."""
        if info.headcount is None:
            return None  # the first release neither goes nor takes anybody in
        now = self._clock.real
        rival = self._rivals.setdefault(
            laptop.fingerprint, _Rival(laptop, info, seen_at=now, status_since=now)
        )
        if rival.status == "in_question" and info != rival.info:
            self._context.changed = True  # the question shows its scores
        rival.laptop = laptop
        rival.info = info
        rival.seen_at = now
        self._pausing.note_rival()
        self._judge(rival)
        if self._going_to == laptop.fingerprint and now - self._going_since >= GOING_SECONDS:
            return self._meet(rival)
        return None

    def advance(self) -> None:
        if self._meetings.has_other_players:
            self._context.transition("player_shows_life")
        for rival in self._rivals.values():
            if rival.status == "in_question":
                self._keep_question_current(rival)

    def every_second(self) -> None:
        now = self._clock.real
        for fingerprint, rival in list(self._rivals.items()):
            if now - rival.seen_at > FORGET_SECONDS:
                self._withdraw(rival)
                self._context.changed = True
                del self._rivals[fingerprint]
            elif rival.status == "declined" and now - rival.status_since > ASK_AGAIN_SECONDS:
                self._set_status(rival, "in_question")

    def _meet(self, rival: _Rival) -> Meeting:
        agreed = rival.status == "agreed"
        return self._meetings.meet(
            rival.laptop, rival.info, yields_to=self._going_to, agreed=agreed
        )

    def _judge(self, rival: _Rival) -> None:
        """Act on the rules' verdict: announce that this host goes, or stay and perhaps ask."""
        if rival.status == "agreed" and self._meet(rival).ours.own_rounds > rival.rounds_at_stake:
            self._withdraw(rival)  # more would be lost than the person agreed to
        meeting = self._meet(rival)
        verdict, rule = decide(meeting)
        if verdict in ("go", "wait"):
            self._announce_going(rival, rule)
            if verdict == "wait":
                self._going_since = self._clock.real  # so that the time to go doesn't come
            return
        self._withdraw(rival)
        waited = self._clock.real - rival.status_since
        if verdict != "ask" and not meeting.is_listed:
            self._set_status(rival, "watched")
        elif rival.status == "watched":
            patience = ASK_SOON_SECONDS if verdict == "ask" else ASK_SECONDS
            if waited >= patience:
                self._set_status(rival, "in_question")

    def _announce_going(self, rival: _Rival, rule: str) -> None:
        if self._going_to is None:
            log.info("Another laptop hosts this game too, and this host will go (%s)", rule)
            self._going_to = rival.laptop.fingerprint
            self._going_since = self._clock.real
            # Play stops, or another round could end here, which nobody has agreed to lose.
            self._pausing.hold("giving_way")

    def _withdraw(self, rival: _Rival) -> None:
        """Take back any announcement or agreement to go to this rival."""
        if self._going_to == rival.laptop.fingerprint:
            log.info("This host stays after all")
            self._going_to = None
            self._pausing.release("giving_way")
        if rival.status == "agreed":
            self._set_status(rival, "watched")
            if rival.put_to:
                self._context.outbox.send(
                    rival.put_to.peer, Said(None, STAYS_AFTER_ALL, prominent=True)
                )

    def _set_status(self, rival: _Rival, status: Status) -> None:
        if status == rival.status:
            return
        rival.status = status
        rival.status_since = self._clock.real
        self._context.changed = True
        if status == "in_question":
            rival.put_to = None  # so that `advance` puts a new question
            tables = " ".join(comparison(*self._outlines(rival)))
            log.warning("Another laptop hosts this game too. %s", tables)
            if self._person_to_ask() is None:
                log.warning("Nobody here can be asked, so this host stays: stop one of the two")

    def _keep_question_current(self, rival: _Rival) -> None:
        """Put a new question if the rounds at stake, or the person to ask, have changed."""
        at_stake = self._meet(rival).ours.own_rounds
        person = self._person_to_ask()
        if at_stake == rival.rounds_at_stake and person is rival.put_to:
            return
        rival.question = self._questions.new_id()
        rival.rounds_at_stake = at_stake
        rival.put_to = person
        if person and person.peer and OUTLINES not in person.peer.features:
            # An older client can't show the two tables with the question.
            for line in comparison(*self._outlines(rival)):
                self._context.outbox.send(person.peer, Said(None, line, prominent=True))

    def _person_to_ask(self) -> Member | None:
        """Whoever runs the table, or else the longest-seated person whose client can answer."""
        able = [m for m in self._meetings.people if m.peer and CLAIMS in m.peer.features]
        if self._policy.owner in able:
            return self._policy.owner
        if able and not self._policy.expects_its_owner:
            return able[0]
        return None

    def _outlines(self, rival: _Rival) -> tuple[Outline, Outline]:
        return self._meetings.outlines(rival.laptop, rival.info, self._meet(rival))

    def _list_questions(self) -> list[Question]:
        questions = []
        for rival in self._rivals.values():
            if rival.status == "in_question" and rival.put_to:
                here, there = self._outlines(rival)
                its_founder = self._meetings.player_on(rival.laptop)
                by = its_founder.id if its_founder else None
                proposal = Proposal(rival.question, "merge", rival.put_to.id, by, None, here, there)
                agree = partial(self._agree, rival)
                decline = partial(self._decline, rival)
                questions.append(Question(proposal, agree, decline))
        return questions

    def _agree(self, rival: _Rival, member: Member) -> None:
        log.info("%s agrees to go to the other host", member.called)
        self._set_status(rival, "agreed")
        self._judge(rival)

    def _decline(self, rival: _Rival, member: Member) -> None:
        log.info("%s wants this host to stay", member.called)
        self._set_status(rival, "declined")
