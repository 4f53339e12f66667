"""The questions that a player is asked while the game goes on, and their words."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from unoflip_client.model.news import LaterCopy, OutOfReach
from unoflip_client.model.sentences import Wording, duration_text
from unoflip_client.model.situation import Situation
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted, in_sentence
from unoflip_protocol.messages.outlines import Outline, comparison, describe
from unoflip_protocol.messages.requests import Answer, Claim, Request
from unoflip_protocol.messages.updates import MemberView, Proposal

# What a yes does besides sending a request. "answer" does nothing more.
Purpose = Literal["answer", "host", "take_over", "return_to_copy"]

GIVING_UP = "This laptop can then no longer go on from those rounds. Your history keeps them."

# How to answer each question.
_TAP = "Tap Yes or No."
_ASK_FOR_SEAT = Wording("Press y to ask for it, or n.", "Type yes to ask for it, or no.", _TAP)
_ACCEPT = Wording("Press y to accept, or n.", "Type yes to accept, or no.")
_AGREE = Wording("Press y to agree, or n.", "Type yes to agree, or no.", _TAP)
_PAUSE = Wording("Press y to pause, or n.", "Type yes to pause, or no.", _TAP)
_GO_THERE = Wording(
    "Press y to go there, and play on from its scores, or n.",
    "Type yes to go there, and play on from its scores, or no.",
    "Tap Yes to go there, and play on from its scores, or No.",
)
_START_AGAIN = Wording("Press y to start it again.", "Type takeover to start it again.")
_TAKE_OVER = Wording("Press y to take over.", "Type takeover to take over.")
_RETURN_TO_COPY = Wording(
    "Press y to take over from your copy, or n to keep it for later.",
    "Type takeover to take over from your copy, or no to keep it for later.",
)


class Offer(NamedTuple):
    """A question that stops nothing: the game goes on until it is answered."""

    id: Hashable
    purpose: Purpose
    text: str
    how_to_answer: Wording
    yes: Request | None = None
    no: Request | None = None
    details: tuple[str, ...] = ()  # paragraphs to read before answering
    yes_label: str = "yes"  # in the footer

    @property
    def takes_over(self) -> bool:
        return self.purpose in ("take_over", "return_to_copy")

    def paragraphs(self, how_to_answer: str) -> list[str]:
        """The whole question, ending with a front end's sentence on how to answer."""
        if self.details:
            return [self.text, *self.details, how_to_answer]
        return [f"{self.text} {how_to_answer}"]


def seat_offer(seat: MemberView) -> Offer:
    text = f"{in_sentence(seat.name)}'s seat is empty. Is it yours?"
    return Offer(("seat", seat.id), "answer", text, _ASK_FOR_SEAT, yes=Claim(seat.id))


def takeover_offer(situation: Situation, lost: OutOfReach) -> Offer:
    how_long = _how_long(situation, lost)
    if lost.is_here:
        text = f"{how_long} You can wait, but it ran on this laptop."
        return Offer("lost", "take_over", text, _START_AGAIN, yes_label="start it again")
    table = situation.table
    may_be_in_round = situation.room is None or (table is not None and table.state == "playing")
    if may_be_in_round:
        text = f"{how_long} You can wait, which keeps the round, or host the game yourself."
    else:
        text = f"{how_long} You can wait or host the game yourself."
    return Offer("lost", "take_over", text, _TAKE_OVER, yes_label="take over")


def later_copy_offer(later: LaterCopy, rules: Rules) -> Offer:
    details = [
        describe("This table", _without_empty_scores(later.current, rules)),
        describe("Your copy of the table", _without_empty_scores(later.kept, rules)),
    ]
    if not later.replaces_host:
        details.append("If you take over, whoever runs this table is asked to follow you.")
    elif later.current.own_rounds:
        rounds = counted(later.current.own_rounds, "round")
        details.append(f"Taking over GIVES UP {rounds} played only at this table.")
    copy_id = ("copy", later.kept.address, later.kept.rounds_scored)
    text = later_text(later)
    return Offer(copy_id, "return_to_copy", text, _RETURN_TO_COPY, details=tuple(details))


def _without_empty_scores(outline: Outline, rules: Rules) -> Outline:
    if scoring_of(rules).are_worth_showing(score for _, score in outline.scores):
        return outline
    return replace(outline, scores=[])


def proposal_offer(situation: Situation, proposal: Proposal) -> Offer | None:
    """The host's question in words, or None if it is of a kind that only a newer client knows."""
    by = situation.name_of(proposal.by)
    purpose: Purpose = "answer"
    details: list[str] = []
    match proposal.kind:
        case "handover":
            text, how = f"{by} asks you to host the table on your laptop.", _ACCEPT
            purpose = "host"
        case "seat":
            text, how = f"{by} asks for {situation.name_of(proposal.seat)}'s empty seat.", _AGREE
        case "pause":
            text, how = f"{by} asks for a pause.", _PAUSE
        case "merge":
            text, how = "Another laptop hosts this game too, so one table must give way.", _GO_THERE
            if by:
                text = f"{by}'s laptop hosts this game too, so one table must give way."
            if proposal.here and proposal.there:
                details = comparison(proposal.here, proposal.there)
        case _:
            return None
    yes, no = Answer(proposal.id, True), Answer(proposal.id, False)
    return Offer(("proposal", proposal.id), purpose, text, how, yes, no, tuple(details))


def later_text(later: LaterCopy) -> str:
    return f"This laptop knows of {counted(later.kept.own_rounds, 'round')} that this table lacks."


def absence_text(situation: Situation) -> str:
    """What a player who can only wait is told of a lost host. It is empty while connected."""
    if situation.lost is None:
        return situation.trouble
    how_long = _how_long(situation, situation.lost)
    if situation.started_host:
        return f"{how_long} Quit, and run `{situation.resume_command}`."
    return f"{how_long} Trying again..."


def _how_long(situation: Situation, lost: OutOfReach) -> str:
    span = duration_text(lost.seconds)
    if situation.room is None:
        return f'The host of "{lost.title}" has been out of reach for {span}.'
    return f"The host has been out of reach for {span}."
