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
    """A proposal that one member is asked about, and what each answer does."""

    proposal: Proposal
    on_yes: Callable[[Member], None]  # each is given whoever answered, and may raise Refusal
    on_no: Callable[[Member], None]


class Questions:
    """The open questions.

    None is stored here. Each part that asks lists its own whenever they are needed, so a question
    goes away as soon as its cause does.
    """

    def __init__(self, context: Context, are_suspended: Callable[[], bool]) -> None:
        self._context = context
        self._are_suspended = are_suspended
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
        """Act on a member's answer. Raises Refusal if the question isn't open to them."""
        for proposal, on_yes, on_no in self._open():
            if proposal.id == answer.proposal and proposal.to == member.id:
                self._context.changed = True
                if answer.yes:
                    on_yes(member)
                else:
                    on_no(member)
                return
        raise Refusal("stale", "That question is no longer open.")

    def _open(self) -> list[Question]:
        if self._are_suspended():
            return []
        return [question for list_questions in self._askers for question in list_questions()]
