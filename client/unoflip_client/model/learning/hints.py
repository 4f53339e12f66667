"""Whether a player may have a hint, and what it is. The bot is loaded when one is asked for."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from unoflip_client.model.learning.phrases import hint_text, move_text
from unoflip_client.model.play.moves import Moves
from unoflip_client.model.play.prompts import prompt_text
from unoflip_client.model.situation import Situation
from unoflip_net.engine.actions import Action
from unoflip_net.errors import UnoflipError
from unoflip_protocol.features import OWN_HINTS
from unoflip_protocol.messages.updates import MemberView, RoomUpdate, TableUpdate

KEPT_UPDATES = 1000  # few rounds have a fifth as many, and the bot can start from any


class Hint(NamedTuple):
    action: Action  # one of the view's
    move: str  # as in "play red 7"
    reason: str

    @property
    def text(self) -> str:
        return hint_text(self.move, self.reason)


def why_no_hints(situation: Situation) -> str | None:
    """Why this table gives the player no hints, or None if it does give them."""
    room, table = situation.room, situation.table
    if room and room.kind == "tournament":
        return "There are no hints in a tournament."
    people = [player for player in table.players if player.presence != "bot"] if table else []
    is_allowed = (room and room.hints) or (situation.me and situation.me.hints)
    if len(people) > 1 and not is_allowed:
        return "Hints are off among people, unless the host allows them."
    return None


def can_allow_own_hints(situation: Situation) -> bool:
    """Whether the player may allow hints for one person."""
    return situation.is_owner and OWN_HINTS in situation.host_features and not situation.is_solo


def possible_learners(room: RoomUpdate) -> list[MemberView]:
    """The people who can be allowed hints of their own."""
    seated = [member for member in room.members if member.role in ("player", "waiting")]
    return [member for member in seated if not member.bot]


class Hints:
    def __init__(
        self, situation: Situation, moves: Moves, scripted: Callable[[], Hint] | None = None
    ) -> None:
        self._situation = situation
        self._moves = moves
        self._scripted = scripted  # gives the lesson's move, in place of the bot's
        self._seen: deque[TableUpdate] = deque(maxlen=KEPT_UPDATES)

    def follow(self, update: TableUpdate) -> None:
        if update.state == "playing" and update.view.seat is not None:
            self._seen.append(update)
        else:
            self.forget()

    def forget(self) -> None:
        """Forget the updates so far. After a gap, what they showed may no longer be true."""
        self._seen.clear()

    def ask(self) -> Hint:
        """The hint for the move that is due.

        Raises UnoflipError with the reason if there is none.
        """
        if refusal := why_no_hints(self._situation):
            raise UnoflipError(refusal)
        table = self._moves.table
        if table.state != "playing" or not table.view.actions:
            raise UnoflipError(f"You have no move to make. {prompt_text(table)}")
        if self._scripted:
            return self._scripted()
        from unoflip_client.model.learning.reasons import reason_for
        from unoflip_net.bots.hard.reasoning import Reasoner

        bot = Reasoner()
        for update in self._seen:
            bot.observe(update.view, update.events)
        verdict = bot.judge(table.view)
        return Hint(verdict.action, move_text(table, verdict.action), reason_for(table, verdict))
