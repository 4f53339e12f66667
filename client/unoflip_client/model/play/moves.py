"""A player's moves: the ones that they choose, the UNO call, and the ones with no choice."""

from collections.abc import Callable

from msgspec import structs

from unoflip_client.model.play.narration import NO_HOST
from unoflip_client.model.situation import Situation
from unoflip_net.engine.actions import ACCEPT, CATCH, PASS, UNO, Action
from unoflip_net.engine.legality import as_offered
from unoflip_net.engine.refusals import why_not
from unoflip_net.engine.view import View
from unoflip_net.errors import UnoflipError
from unoflip_protocol.messages.requests import Back, Move, Request
from unoflip_protocol.messages.updates import TableUpdate

SHOW_SECONDS = 0.8  # how long a card is shown before a forced move is sent


def forced_action(view: View) -> Action | None:
    """The pass or accept that a client sends by itself, because there is no other choice."""
    choices = [action for action in view.actions if action.do not in ("uno", "catch")]
    return choices[0] if choices in ([PASS], [ACCEPT]) else None


class Moves:
    """What can't be done raises UnoflipError, with the reason."""

    def __init__(
        self, situation: Situation, unanswered: dict[int, Request], auto_uno: Callable[[], bool]
    ) -> None:
        self._called, self._auto_uno = False, auto_uno
        self.deadline: float | None = None  # for the forced move
        self._situation, self._unanswered = situation, unanswered
        self._forced: tuple[int, int, Action] | None = None
        self._round: tuple[int, int] | None = None

    @property
    def table(self) -> TableUpdate:
        """The one at which the player has a seat."""
        table = self._situation.require_table()
        if self._situation.cut_off:
            raise UnoflipError(NO_HOST)
        if table.view.seat is None:
            raise UnoflipError("You are only watching this round.")
        return table

    @property
    def armed(self) -> bool:
        """Whether the UNO call goes with the next card."""
        table = self._situation.table
        return self._called or (
            self._auto_uno() and table is not None and len(table.view.hand) == 2
        )

    @property
    def waiting(self) -> bool:
        """For the host to take the answer to this prompt."""
        table = self._situation.table
        return table is not None and any(
            isinstance(sent, Move)
            and (sent.table, sent.prompt) == (table.table, table.prompt)
            and sent.action not in (UNO, CATCH)
            for sent in self._unanswered.values()
        )

    def make(self, action: Action, *, uno: bool = False) -> Move:
        """A card takes the call along only if that was asked for, now or beforehand."""
        table, view = self.table, self.table.view
        offered = as_offered(action, len(view.hand), view.rules)
        if offered not in view.actions:
            raise UnoflipError(str(why_not(view, action)))
        if self.waiting and offered not in (UNO, CATCH):
            raise UnoflipError("Your last move is still on its way.")
        called = structs.replace(offered, uno=offered.uno and (uno or self.armed))
        return Move(table.table, table.prompt, called)

    def call_uno(self) -> Move | None:
        """A late call, or None if the call will go with the next card."""
        view = self.table.view
        if len(view.hand) == 2 and view.phase != "over":
            self._called = True
            return None
        return self.make(UNO)

    def take_back(self) -> Back | None:
        """For any sign that somebody is at the keys."""
        table, connected = self._situation.table, self._situation.status == "connected"
        return Back() if connected and table and table.stood_in else None

    def follow(self, table: TableUpdate) -> list[Request]:
        """Keep the armed call in step with a new update."""
        view, before, self._round = table.view, self._round, (table.table, table.round)
        armed = self._called and before == self._round
        self._called = armed and len(view.hand) == 2
        late = armed and UNO in view.actions  # it was armed while the card was on its way
        return [self.make(UNO)] if late else []

    def plan_forced_move(self, now: float) -> None:
        """Never for a seat that the stand-in has: it would count as attendance."""
        situation, table, forced = self._situation, self._situation.table, None
        live = table and situation.status == "connected" and not (table.paused or table.stood_in)
        if table and live and (action := forced_action(table.view)):
            forced = (table.table, table.prompt, action)
        if forced != self._forced:
            delay = SHOW_SECONDS if situation.room is None or situation.room.pace else 0
            self._forced, self.deadline = forced, now + delay if forced else None

    def tick(self, now: float) -> list[Request]:
        if self._forced is None or self.deadline is None or now < self.deadline:
            return []
        self.deadline = None
        return [] if self.waiting else [Move(*self._forced)]
