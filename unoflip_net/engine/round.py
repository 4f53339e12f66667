"""A round in play: its state, together with its record and its cached views."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Self

from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Card, new_deck, shuffled
from unoflip_net.engine.effects import Effects, Shuffle
from unoflip_net.engine.events import Event
from unoflip_net.engine.legality import as_offered, legal_actions
from unoflip_net.engine.refusals import why_not
from unoflip_net.engine.rules import Rules
from unoflip_net.engine.state import State
from unoflip_net.engine.view import View, Viewer

# The arena and the hosts stop a round after this many, as players who hoard could play for ever.
MAX_ACTIONS = 5_000


class Round:
    def __init__(self, state: State, shuffle: Shuffle) -> None:
        """Play on from any state, which this round then changes. See also `deal`."""
        self.state = state
        self.opening_events: list[Event] = []
        # The deck, the shuffles and the history are all that a record needs.
        self.deck: Sequence[Card] = ()  # empty unless this round was dealt
        self.shuffles: list[list[Card]] = []
        self.history: list[tuple[int, Action, Card | None]] = []
        self._effects = Effects(state, partial(_shuffle_and_record, shuffle, self.shuffles))
        # The actions that were listed last, so that applying one of them needs no second look.
        self._listed: tuple[Action, ...] = ()
        self._listed_for: int | None = None
        self._viewer: Viewer | None = None  # most copies are never looked at

    @classmethod
    def from_deck(
        cls, rules: Rules, players: int, dealer: int, deck: Sequence[Card], shuffle: Shuffle
    ) -> Self:
        """Deal a round from this deck, whose top card comes first."""
        hands: list[dict[int, Card]] = [{} for _ in range(players)]
        game_round = cls(State(rules, dealer, hands, draw_pile=list(deck[::-1])), shuffle)
        game_round.deck = deck
        game_round.opening_events = game_round._effects.deal()
        return game_round

    @classmethod
    def deal(cls, rules: Rules, players: int, dealer: int, rng: Random) -> Self:
        deck = new_deck(rules.deck, rng)
        return cls.from_deck(rules, players, dealer, deck, partial(shuffled, rng=rng))

    def copy(self, shuffle: Shuffle) -> "Round":
        """An independent round. With its own `shuffle`, it uses none of this one's randomness."""
        twin = Round(self.state.copy(), shuffle)
        twin.deck = self.deck
        twin.opening_events = self.opening_events
        twin.shuffles += self.shuffles
        twin.history += self.history
        return twin

    @property
    def over(self) -> bool:
        return self.state.phase == "over"

    @property
    def turn(self) -> int:
        return self.state.turn

    def legal_actions(self, seat: int) -> tuple[Action, ...]:
        self._listed_for = seat
        actions = self._listed = legal_actions(self.state, seat)
        return actions

    def view(self, seat: int | None) -> View:
        if self._viewer is None:
            self._viewer = Viewer(len(self.state.hands))
        actions = () if seat is None else self.legal_actions(seat)
        return self._viewer.view(self.state, seat, actions)

    def check(self, seat: int, action: Action) -> None:
        """Raise IllegalAction unless `apply` would take the action."""
        legal = self.legal_actions(seat)
        if action in legal:
            return
        if as_offered(action, len(self.state.hands[seat]), self.state.rules) not in legal:
            raise why_not(self.view(seat), action)

    def apply(self, seat: int, action: Action) -> list[Event]:
        """Make a move and return what happened, or raise IllegalAction."""
        if seat != self._listed_for or action not in self._listed:
            self.check(seat, action)
        self._listed_for = None
        card = None if action.card is None else self.state.hands[seat][action.card]
        self.history.append((seat, action, card))
        return self._effects.apply(seat, action)

    def stop(self) -> None:
        """End the round as it stands, with no winner."""
        self._listed_for = None
        self._effects.stop()


def _shuffle_and_record(shuffle: Shuffle, piles: list[list[Card]], spent: list[Card]) -> list[Card]:
    piles.append(shuffle(spent))
    return piles[-1]
