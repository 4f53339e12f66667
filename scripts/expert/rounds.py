"""Training rounds, played by learners beside `hard` and `normal`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

from scripts.expert.critic import PLAYERS, seat_order, snapshot
from scripts.expert.student import Matrix
from unoflip_net.arena.referee import play_round
from unoflip_net.bots import Action, Event, View, built_in
from unoflip_net.bots.expert.bot import ExpertBot, Option
from unoflip_net.bots.hard.features import Features
from unoflip_net.engine.actions import PASS
from unoflip_net.engine.cards import shuffled
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS

# Each round draws from these lists, so a repeated entry comes up more often.
OPPONENTS = ["hard"] * 6 + ["learner"] * 5 + ["normal"]
RULES = ["standard"] * 6 + ["mattel", "party"]

# Given a situation and its options, returns the chosen option's index and the network's inputs.
Policy = Callable[[Features, list[Features]], tuple[int, Matrix]]


class Outcome(NamedTuple):
    """Where one option of a decision would lead."""

    state: bytearray  # a snapshot after one option
    place: int  # the learner's place in that snapshot's order of seats
    stalls: bool  # the option draws or passes where a card could be played


class Decision(NamedTuple):
    inputs: Matrix
    outcomes: list[Outcome]


@dataclass
class RoundLog:
    """What training keeps of one round. `orders` has the order of seats in each snapshot."""

    players: list[str]
    states: list[bytearray] = field(default_factory=list)
    orders: list[list[int]] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    winner: int | None = None


class WatchedRound(Round):
    """A round that adds a snapshot to its log after each move."""

    log: RoundLog
    shown_below = 0  # cards with lower ids were in a hand at the last Flip, so others saw them

    def apply(self, seat: int, action: Action) -> list[Event]:
        side = self.state.side
        events = super().apply(seat, action)
        if self.state.side != side:
            self.shown_below = self.state.cards_drawn
        if not self.over and not _must_pass(self):
            self.log.states.append(self.snapshot_of(self))
            self.log.orders.append(seat_order(self.state))
        return events

    def snapshot_of(self, game: Round) -> bytearray:
        state = game.state
        shown_below = self.shown_below if state.side == self.state.side else state.cards_drawn
        return snapshot(state, [PLAYERS.index(name) for name in self.log.players], shown_below)


def _must_pass(game: Round) -> bool:
    return game.state.phase == "drawn" and game.legal_actions(game.turn) == (PASS,)


class Learner(ExpertBot):
    """`expert`, playing by the policy that is being trained.

    It chooses from its own view. Only the outcomes that it notes use the whole round.
    """

    def __init__(self, rng: Random, policy: Policy, game: WatchedRound) -> None:
        super().__init__(rng)
        self._policy = policy
        self._game = game

    def decide(self, view: View, situation: Features, options: list[Option]) -> Action:
        assert view.seat is not None
        chosen, inputs = self._policy(situation, [option.features for option in options])
        decision = Decision(inputs, [])
        for option in options:
            after = Round(self._game.state.copy(), partial(shuffled, rng=self.rng))
            after.apply(view.seat, option.action)
            if _must_pass(after):
                after.apply(after.turn, PASS)
            place = seat_order(after.state).index(view.seat)
            stalls = bool(view.plays) and option.action.do in ("draw", "pass")
            decision.outcomes.append(Outcome(self._game.snapshot_of(after), place, stalls))
        self._game.log.decisions.append(decision)
        return options[chosen].action


def play(seats: int, policy: Policy, rng: Random) -> RoundLog:
    """Play one training round. Seat 0 is always a learner."""
    game = WatchedRound.deal(PRESETS[rng.choice(RULES)], seats, rng.randrange(seats), rng)
    opponents = [rng.choice(OPPONENTS)] * (seats - 1)
    log = game.log = RoundLog(["learner", *opponents])
    bots = [
        Learner(rng, policy, game) if name == "learner" else built_in(name, rng)
        for name in log.players
    ]
    play_round(game, bots)
    log.winner = game.state.winner
    return log
