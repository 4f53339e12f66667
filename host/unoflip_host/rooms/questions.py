"""The questions that a table has put to its members, and the one way in for their answers."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_protocol.messages.requests import Answer
from unoflip_protocol.messages.updates import Proposal


class Question(NamedTuple):
    proposal: Proposal
    on_yes: Callable[[Member], None]  # each is given whoever answered, and may raise Refusal
    on_no: Callable[[Member], None]


class Questions:
    """Each asker lists its questions afresh, so one goes away as soon as its cause does."""

    def __init__(self, context: Context, are_suspended: Callable[[], bool]) -> None:
        self._context, self._are_suspended = context, are_suspended
        self._askers: list[Callable[[], list[Question]]] = []
        self._ids = count(1)

    @property
    def proposals(self) -> list[Proposal]:
        return [question.proposal for question in self._open()]

    def add_asker(self, list_questions: Callable[[], list[Question]]) -> None:
        self._askers.append(list_questions)

    def new_id(self) -> int:
        return next(self._ids)

    def answer(self, member: Member, answer: Answer) -> None:
        """Raises Refusal."""
        for proposal, on_yes, on_no in self._open():
            if (proposal.id, proposal.to) == (answer.proposal, member.id):
                self._context.changed = True
                settle = on_yes if answer.yes else on_no
                settle(member)
                return
        raise Refusal("stale", "That question is no longer open.")

    def _open(self) -> list[Question]:
        if self._are_suspended():
            return []
        return [question for list_questions in self._askers for question in list_questions()]
