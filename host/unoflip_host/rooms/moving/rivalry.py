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
FORGET_SECONDS = 10
ASK_AGAIN_SECONDS = 120
STAYS = "This table stays after all, because the other is giving way too, or has gone or changed."

log = logging.getLogger(__name__)

Stage = Literal["watched", "in_question", "declined", "agreed"]


@dataclass
class _Rival:
    laptop: Laptop
    info: Info  # from its latest answer
    seen_at: float
    stage_since: float
    stage: Stage = "watched"
    # A yes counts only for the loss that was shown, so another round makes another question.
    question: int = 0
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
        self._context, self._clock, self._policy = context, context.clock, policy
        self._pausing, self._meetings, self._questions = pausing, meetings, questions
        self._rivals: dict[str, _Rival] = {}
        self._going_to: str | None = None
        self._going_since = 0.0
        questions.add_asker(self._list_questions)

    def headcount(self) -> Headcount:
        """For older hosts, which go wherever there are more people, whatever rounds that loses.

        So they are shown this table's people only once it is known that they have none to lose.
        """
        headcount = Headcount([], False, self._context.state == "dormant", self._going_to)
        meetings = map(self._meet, self._rivals.values())
        older = [meeting for meeting in meetings if not meeting.knows_these_rules]
        if older and not any(meeting.theirs.own_rounds for meeting in older):
            headcount.connected = list(map(tag_of, self._meetings.people))
            # One with more people expects an attended host to go, and would never ask its player.
            may_go = not any(meeting.ours.own_rounds for meeting in older)
            headcount.attended = self._meetings.is_attended and may_go
        return headcount

    def sighted(self, laptop: Laptop, info: Info) -> Meeting | None:
        """Take in another host's answer. Returns the meeting if it is time to go there."""
        if info.headcount is None:
            return None  # the first release neither goes nor takes anybody in
        now = self._clock.real
        rival = self._rivals.setdefault(laptop.fingerprint, _Rival(laptop, info, now, now))
        if rival.stage == "in_question" and info != rival.info:
            self._context.changed = True  # the question shows its scores
        rival.laptop, rival.info, rival.seen_at = laptop, info, now
        self._pausing.note_other_host()
        self._judge(rival)
        if self._going_to == laptop.fingerprint and now - self._going_since >= GOING_SECONDS:
            return self._meet(rival)
        return None

    def advance(self) -> None:
        if self._meetings.has_guest:
            self._context.transition("guest_shows_life")
        for rival in self._rivals.values():
            if rival.stage == "in_question":
                self._keep_question_current(rival)

    def every_second(self) -> None:
        now = self._clock.real
        for fingerprint, rival in list(self._rivals.items()):
            if now - rival.seen_at > FORGET_SECONDS:
                self._withdraw(rival)
                self._context.changed = True
                del self._rivals[fingerprint]
            elif rival.stage == "declined" and now - rival.stage_since > ASK_AGAIN_SECONDS:
                self._enter(rival, "in_question")

    def _meet(self, rival: _Rival) -> Meeting:
        agreed = rival.stage == "agreed"
        return self._meetings.meet(
            rival.laptop, rival.info, yields_to=self._going_to, agreed=agreed
        )

    def _judge(self, rival: _Rival) -> None:
        if rival.stage == "agreed" and self._meet(rival).ours.own_rounds > rival.rounds_at_stake:
            self._withdraw(rival)  # the other has gone back to an earlier round since
        meeting = self._meet(rival)
        verdict, rule = decide(meeting)
        if verdict in ("go", "wait"):
            self._announce_going(rival, rule)
            if verdict == "wait":
                self._going_since = self._clock.real
            return
        self._withdraw(rival)
        waited = self._clock.real - rival.stage_since
        if verdict != "ask" and not meeting.is_listed:
            self._enter(rival, "watched")
        elif rival.stage == "watched":
            patience = ASK_SOON_SECONDS if verdict == "ask" else ASK_SECONDS
            if waited >= patience:
                self._enter(rival, "in_question")

    def _announce_going(self, rival: _Rival, rule: str) -> None:
        if self._going_to is None:
            log.info("Another laptop hosts this game too, and this host will go (%s)", rule)
            self._going_to, self._going_since = rival.laptop.fingerprint, self._clock.real
            self._pausing.hold("giving_way")  # or a round could end that nobody agreed to lose

    def _withdraw(self, rival: _Rival) -> None:
        """Take back any announcement and agreement, since play goes on here."""
        if self._going_to == rival.laptop.fingerprint:
            log.info("This host stays after all")
            self._going_to = None
            self._pausing.release("giving_way")
        if rival.stage == "agreed":
            self._enter(rival, "watched")
            if rival.put_to:
                self._context.outbox.send(rival.put_to.peer, Said(None, STAYS, prominent=True))

    def _enter(self, rival: _Rival, stage: Stage) -> None:
        if stage == rival.stage:
            return
        rival.stage, rival.stage_since, self._context.changed = stage, self._clock.real, True
        if stage == "in_question":
            rival.put_to = None  # so that `advance` puts a new question
            tables = " ".join(comparison(*self._outlines(rival)))
            log.warning("Another laptop hosts this game too. %s", tables)
            if self._decider() is None:
                log.warning("Nobody here can be asked, so this host stays: stop one of the two")

    def _keep_question_current(self, rival: _Rival) -> None:
        at_stake, decider = self._meet(rival).ours.own_rounds, self._decider()
        if (at_stake, decider) == (rival.rounds_at_stake, rival.put_to):
            return
        rival.question = self._questions.new_id()
        rival.rounds_at_stake, rival.put_to = at_stake, decider
        if decider and decider.peer and OUTLINES not in decider.peer.features:
            for line in comparison(*self._outlines(rival)):
                self._context.outbox.send(decider.peer, Said(None, line, prominent=True))

    def _decider(self) -> Member | None:
        """Whoever runs the table, or else the longest-seated person whose client can answer."""
        able = [m for m in self._meetings.people if m.peer and CLAIMS in m.peer.features]
        if self._policy.owner in able:
            return self._policy.owner
        return able[0] if able and not self._policy.expects_its_owner else None

    def _outlines(self, rival: _Rival) -> tuple[Outline, Outline]:
        return self._meetings.outlines(rival.laptop, rival.info, self._meet(rival))

    def _list_questions(self) -> list[Question]:
        questions = []
        for rival in self._rivals.values():
            if rival.stage == "in_question" and rival.put_to:
                here, there = self._outlines(rival)
                host = self._meetings.player_on(rival.laptop)
                by = host.id if host else None
                proposal = Proposal(rival.question, "merge", rival.put_to.id, by, None, here, there)
                agree, decline = partial(self._agree, rival), partial(self._decline, rival)
                questions.append(Question(proposal, agree, decline))
        return questions

    def _agree(self, rival: _Rival, member: Member) -> None:
        log.info("%s agrees to go to the other host", member.called)
        self._enter(rival, "agreed")
        self._judge(rival)

    def _decline(self, rival: _Rival, member: Member) -> None:
        log.info("%s wants this host to stay", member.called)
        self._enter(rival, "declined")
