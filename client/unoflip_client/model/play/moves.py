"""A player's moves: the ones that they choose, the UNO call, and the ones with no choice."""

from collections.abc import Callable

from msgspec import structs

from unoflip_client.model.play.prompts import NO_HOST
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
    """Makes the player's moves. One that can't be made raises UnoflipError with the reason."""

    def __init__(
        self, situation: Situation, unanswered: dict[int, Request], auto_uno: Callable[[], bool]
    ) -> None:
        self._auto_uno = auto_uno
        self._called_ahead = False  # the player has called UNO before playing the card
        self._several_at: tuple[int, int] | None = None  # the table and prompt; see `lays_several`
        self.deadline: float | None = None  # for the forced move
        self._situation = situation
        self._unanswered = unanswered
        self._forced: tuple[int, int, Action] | None = None  # its table, prompt and action
        self._round: tuple[int, int] | None = None

    @property
    def table(self) -> TableUpdate:
        """The table at which the player can move. Raises UnoflipError if there is none."""
        table = self._situation.require_table()
        if self._situation.cut_off:
            raise UnoflipError(NO_HOST)
        if table.view.seat is None:
            raise UnoflipError("You are only watching this round.")
        return table

    @property
    def will_call_uno(self) -> bool:
        """Whether the UNO call goes with the next card."""
        table = self._situation.table
        has_two_cards = table is not None and len(table.view.hand) == 2
        return self._called_ahead or (has_two_cards and self._auto_uno())

    @property
    def can_lay_several(self) -> bool:
        table = self._situation.table
        return table is not None and any(action.more for action in table.view.actions)

    @property
    def lays_several(self) -> bool:
        """Whether another of its number is to follow the player's next card, if they hold one.

        The player says so before they play, so that no question holds the table up. It lasts to the
        end of the turn.
        """
        table = self._situation.table
        if table is None or not self.can_lay_several:
            return False
        return self._several_at == (table.table, table.prompt)

    def lay_several(self, wanted: bool) -> None:
        table = self._situation.require_table()
        self._several_at = (table.table, table.prompt) if wanted else None

    def ways_to_play(self, card: int) -> list[Action]:
        """The plays of a card among which the player has yet to choose."""
        ways = [play for play in self._situation.require_table().view.plays if play.card == card]
        has_more = self.lays_several and any(way.more for way in ways)
        return [way for way in ways if way.more == has_more]

    @property
    def has_promised_more(self) -> bool:
        """Whether a card with another to follow is on its way, and the host has not yet replied."""
        return any(
            isinstance(sent, Move) and sent.action.more for sent in self._unanswered.values()
        )

    @property
    def should_call_uno(self) -> bool:
        """Whether the player's next card leaves them one, and it could cost them not to call."""
        table = self._situation.table
        if table is None or not table.view.rules.uno_penalty:
            return False
        return len(table.view.hand) == 2 and not (self.will_call_uno or self.lays_several)

    @property
    def waiting(self) -> bool:
        """Whether the player has answered this prompt, and the host has not yet replied."""
        table = self._situation.table
        return table is not None and any(
            isinstance(sent, Move)
            and (sent.table, sent.prompt) == (table.table, table.prompt)
            and sent.action not in (UNO, CATCH)
            for sent in self._unanswered.values()
        )

    def make(self, action: Action, *, uno: bool = False) -> Move:
        """The request for an action.

        A card takes the UNO call along if `uno` or `will_call_uno` says so.
        """
        table, view = self.table, self.table.view
        offered = as_offered(action, len(view.hand), view.rules)
        if offered not in view.actions:
            raise UnoflipError(str(why_not(view, action)))
        if self.waiting and offered not in (UNO, CATCH):
            raise UnoflipError("Your last move is still on its way.")
        called = structs.replace(offered, uno=offered.uno and (uno or self.will_call_uno))
        return Move(table.table, table.prompt, called)

    def call_uno(self) -> Move | None:
        """Call UNO. Returns a late call to send, or None if it will go with the next card."""
        view = self.table.view
        if len(view.hand) == 2 and view.phase != "over":
            self._called_ahead = True
            return None
        return self.make(UNO)

    def take_back(self) -> Back | None:
        """The request that takes the seat back from the stand-in, if the stand-in has it."""
        table, connected = self._situation.table, self._situation.status == "connected"
        return Back() if connected and table and table.stood_in else None

    def follow(self, table: TableUpdate) -> list[Request]:
        """Keep what the player said ahead while it applies. Send a call whose card has gone."""
        view = table.view
        if view.more and self._several_at == (table.table, table.prompt - 1):
            self._several_at = table.table, table.prompt
        has_called = self._called_ahead and self._round == (table.table, table.round)
        self._round = table.table, table.round
        self._called_ahead = has_called and len(view.hand) == 2
        late = has_called and UNO in view.actions  # it was called while the card was on its way
        return [self.make(UNO)] if late else []

    def plan_forced_move(self, now: float) -> None:
        """Set the deadline for a move with no choice, or drop one that is no longer due."""
        forced = self._forced_move()
        if forced == self._forced:
            return
        self._forced = forced
        room = self._situation.room
        if forced is None:
            self.deadline = None
        elif room and not room.pace:
            self.deadline = now
        else:
            self.deadline = now + SHOW_SECONDS

    def _forced_move(self) -> tuple[int, int, Action] | None:
        table = self._situation.table
        if table is None or table.paused or self._situation.status != "connected":
            return None
        if table.stood_in:  # a move would count as the player's own attendance
            return None
        action = forced_action(table.view)
        return (table.table, table.prompt, action) if action else None

    def tick(self, now: float) -> list[Request]:
        if self._forced is None or self.deadline is None or now < self.deadline:
            return []
        self.deadline = None
        return [] if self.waiting else [Move(*self._forced)]
