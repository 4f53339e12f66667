"""A player who doesn't run the table asks for a pause."""

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pauses.holdups import MatchHoldup
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.questions import Question, Questions
from unoflip_host.table.table import Table
from unoflip_protocol.messages.updates import Proposal


class PauseRequests:
    """A request is put to the owner. Where there is none, each player may pause once a round."""

    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        pausing: Pausing,
        holdup: MatchHoldup,
        questions: Questions,
    ) -> None:
        self._context, self._policy, self._membership = context, policy, membership
        self._pausing, self._holdup, self._questions = pausing, holdup, questions
        self._open: tuple[int, Member] | None = None  # the question's id, and who asked
        self._round: tuple[Table, int] | None = None
        self._have_paused: set[Member] = set()
        questions.add_asker(self._list_questions)

    def ask(self, member: Member) -> None:
        """Raises Refusal."""
        if self._round is None or member not in self._round[0].seats:
            raise Refusal("no_seat", "You are not playing.")
        if self._context.clock.paused:
            raise Refusal("not_now", "The game is paused already.")
        if member in self._have_paused:
            raise Refusal("not_now", "You have had your pause in this round.")
        if not member.chat.spend(self._context.clock.real):
            raise Refusal("too_fast", "You have asked too often: wait a moment.")
        self._membership.announce(f"{member.called} asks for a pause.")
        if self._policy.owner:
            self._open, self._context.changed = (self._questions.new_id(), member), True
        else:
            self._have_paused.add(member)
            self._pausing.grant(member)

    def advance(self, table: Table | None) -> None:
        now = (table, table.saved.round) if table else None
        if now != self._round:
            self._round, self._open, self._have_paused = now, None, set()
        if self._context.clock.paused or not (self._open and self._open[1].peer):
            self._open = None

    def _list_questions(self) -> list[Question]:
        if self._open is None or (owner := self._policy.owner) is None:
            return []
        number, asker = self._open
        return [Question(Proposal(number, "pause", owner.id, asker.id), self._agree, self._refuse)]

    def _agree(self, owner: Member) -> None:
        assert self._round is not None
        self._open = None
        self._holdup.check_pause(self._round[0])
        self._pausing.order(paused=True)

    def _refuse(self, owner: Member) -> None:
        self._open = None
        self._membership.announce(f"{owner.called} wants to play on.")
