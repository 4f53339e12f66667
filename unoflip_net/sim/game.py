"""`Game`: one round of the engine, behind the stable interface that bot authors use."""

from operator import index
from random import Random
from typing import Any, Self

import msgspec

from unoflip_net.engine.actions import Action, IllegalAction
from unoflip_net.engine.cards import Card, new_deck, shuffled
from unoflip_net.engine.events import Event
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import MAX_PLAYERS, MIN_PLAYERS, PAIRS_NEED, PRESETS, Rules
from unoflip_net.engine.view import View
from unoflip_net.records import record_of
from unoflip_net.sim.guessing import guessed_state


class _Reshuffle:
    """Shuffles the discards from a seed, which is far quicker to copy than a random generator."""

    __slots__ = ("seed",)

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def __call__(self, spent: list[Card]) -> list[Card]:
        self.seed += 1
        return shuffled(spent, Random(self.seed))


class Game:
    """One round. Wherever `seat` is left out, it is the seat on turn."""

    __slots__ = ("_reshuffle", "_round", "_state")

    def __init__(
        self, players: int = 4, rules: str | Rules = "standard", seed: int | None = None
    ) -> None:
        if players not in range(MIN_PLAYERS, MAX_PLAYERS + 1):
            raise ValueError(
                f"A round has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players!r}."
            )
        players = index(players)  # this turns one of NumPy's integers into Python's
        rules = _checked(rules)
        if not rules.can_seat(players):
            raise ValueError(PAIRS_NEED)
        rng = Random(None if seed is None else index(seed))
        dealer = rng.randrange(players)
        deck = new_deck(rules.deck, rng)
        self._reshuffle = _Reshuffle(rng.getrandbits(64))
        self._round = Round.from_deck(rules, players, dealer, deck, self._reshuffle)
        self._state = self._round.state

    @classmethod
    def guess(cls, view: View, rng: Random) -> Self:
        """A game that gives this view, with the cards that it hides dealt at random."""
        if not isinstance(view, View) or not isinstance(rng, Random):
            raise TypeError("Game.guess takes a View and a random.Random.")
        reshuffle = _Reshuffle(rng.getrandbits(64))
        return cls._from_round(Round(guessed_state(view, rng), reshuffle), reshuffle)

    def copy(self) -> Self:
        """An independent game, in which the same actions have the same results."""
        reshuffle = _Reshuffle(self._reshuffle.seed)
        return self._from_round(self._round.copy(reshuffle), reshuffle)

    __copy__ = copy

    @property
    def over(self) -> bool:
        return self._state.phase == "over"

    @property
    def turn(self) -> int:
        return self._state.turn

    @property
    def winner(self) -> int | None:
        return self._state.winner

    @property
    def winners(self) -> tuple[int, ...]:
        """The seat that went out and its partner's, or none until the end."""
        return self._state.winners

    @property
    def points(self) -> int:
        """The value of the losers' hands at the end; 0 until then."""
        return self._state.points_at_stake() if self.over else 0

    @property
    def opening_events(self) -> list[Event]:
        """What happened in the deal. A guessed game had none."""
        return self._round.opening_events.copy()

    def actions(self, seat: int | None = None) -> tuple[Action, ...]:
        return self._round.legal_actions(self._state.turn if seat is None else self._seat(seat))

    def apply(self, action: Action, seat: int | None = None) -> list[Event]:
        """Make a move. Returns what happened, private events included, or raises IllegalAction."""
        if not isinstance(action, Action):
            raise IllegalAction("not_now", f"{action!r} is no Action: take one from actions().")
        return self._round.apply(self._state.turn if seat is None else self._seat(seat), action)

    def view(self, seat: int | None) -> View:
        """What this seat may see. A spectator's seat is None."""
        return self._round.view(None if seat is None else self._seat(seat))

    def record(self) -> dict[str, Any]:
        """The round so far. Saved as JSON, it opens in `unoflip replay`."""
        if not self._round.deck:
            raise ValueError("A guessed game has no record, because it was never dealt.")
        names = [f"P{seat + 1}" for seat in range(len(self._state.hands))]
        record: dict[str, Any] = msgspec.to_builtins(record_of(self._round, names), enc_hook=index)
        return record

    @classmethod
    def _from_round(cls, game_round: Round, reshuffle: _Reshuffle) -> Self:
        game = cls.__new__(cls)
        game._round = game_round
        game._state = game_round.state
        game._reshuffle = reshuffle
        return game

    def _seat(self, seat: int) -> int:
        seats = range(len(self._state.hands))
        if seat not in seats:
            raise ValueError(f"The seats are 0 to {seats[-1]}, not {seat!r}.")
        return index(seat)


def _checked(rules: str | Rules) -> Rules:
    if isinstance(rules, Rules):
        try:
            return msgspec.convert(msgspec.structs.asdict(rules), Rules)
        except msgspec.ValidationError as error:
            raise ValueError(f"These rules can't be played: {error}.") from None
    if not isinstance(rules, str) or rules not in PRESETS:
        raise ValueError(f"The rules are {', '.join(PRESETS)} or a Rules, not {rules!r}.")
    return PRESETS[rules]
