"""A player who doesn't run the table asks for a pause."""

from typing import NamedTuple

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pauses.holdups import Holdup
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.questions import Question, Questions
from unoflip_host.table.table import Table
from unoflip_protocol.messages.updates import Proposal


class _Request(NamedTuple):
    question: int  # its id
    asker: Member


class _Round(NamedTuple):
    table: Table
    number: int


class PauseRequests:
    """Puts a player's request to the owner. With no owner, each player may pause once a round."""

    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        pausing: Pausing,
        holdup: Holdup,
        questions: Questions,
    ) -> None:
        self._context = context
        self._policy = policy
        self._membership = membership
        self._pausing = pausing
        self._holdup = holdup
        self._questions = questions
        self._open: _Request | None = None
        self._round: _Round | None = None
        self._have_paused: set[Member] = set()  # in this round
        questions.add_asker(self._list_questions)

    def ask(self, member: Member) -> None:
        """Take a player's request for a pause. Raises Refusal."""
        if self._round is None or member not in self._round.table.seats:
            raise Refusal("no_seat", "You are not playing.")
        if self._context.clock.paused:
            raise Refusal("not_now", "The game is paused already.")
        if member in self._have_paused:
            raise Refusal("not_now", "You have had your pause in this round.")
        if not member.chat.spend(self._context.clock.real):
            raise Refusal("too_fast", "You have asked too often: wait a moment.")
        self._membership.announce(
            f"{member.called} asks for a pause.", {member: "You asked for a pause."}
        )
        if self._policy.owner:
            self._open = _Request(self._questions.new_id(), member)
            self._context.changed = True
        else:
            self._have_paused.add(member)
            self._pausing.begin_players_pause(member)

    def advance(self, table: Table | None) -> None:
        """Start afresh in each round, and drop a request that no longer needs an answer."""
        current = _Round(table, table.saved.round) if table else None
        if current != self._round:
            self._round = current
            self._open = None
            self._have_paused = set()
        if self._open and (self._context.clock.paused or not self._open.asker.peer):
            self._open = None

    def _list_questions(self) -> list[Question]:
        if self._open is None or (owner := self._policy.owner) is None:
            return []
        proposal = Proposal(self._open.question, "pause", owner.id, self._open.asker.id)
        return [Question(proposal, self._agree, self._refuse)]

    def _agree(self, owner: Member) -> None:
        assert self._round is not None
        self._open = None
        self._holdup.check_pause(self._round.table)
        self._pausing.order(paused=True)

    def _refuse(self, owner: Member) -> None:
        self._open = None
        self._membership.announce(
            f"{owner.called} wants to play on.", {owner: "You chose to play on."}
        )
