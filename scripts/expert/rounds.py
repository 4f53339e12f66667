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

RIVALS = ["hard"] * 6 + ["learner"] * 5 + ["normal"]
RULES = ["standard"] * 6 + ["mattel", "party"]

Policy = Callable[[Features, list[Features]], tuple[int, Matrix]]


class Outcome(NamedTuple):
    state: bytearray  # a snapshot after one option
    place: int  # the learner's place in it
    stalls: bool  # the option draws or passes where a card could be played


class Decision(NamedTuple):
    inputs: Matrix
    outcomes: list[Outcome]


@dataclass
class Story:
    players: list[str]
    states: list[bytearray] = field(default_factory=list)
    orders: list[list[int]] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    winner: int | None = None


class WatchedRound(Round):
    story: Story
    shown_below = 0

    def apply(self, seat: int, action: Action) -> list[Event]:
        side = self.state.side
        events = super().apply(seat, action)
        if self.state.side != side:
            self.shown_below = self.state.cards_drawn
        if not self.over and not _must_pass(self):
            self.story.states.append(self.snapshot_of(self))
            self.story.orders.append(seat_order(self.state))
        return events

    def snapshot_of(self, game: Round) -> bytearray:
        state = game.state
        shown_below = self.shown_below if state.side == self.state.side else state.cards_drawn
        return snapshot(state, [PLAYERS.index(name) for name in self.story.players], shown_below)


def _must_pass(game: Round) -> bool:
    return game.state.phase == "drawn" and game.legal_actions(game.turn) == (PASS,)


class Learner(ExpertBot):
    """It chooses from its own view. Only the note for the critic looks at the whole round."""

    def __init__(self, rng: Random, policy: Policy, game: WatchedRound) -> None:
        super().__init__(rng)
        self._policy, self._game = policy, game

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
        self._game.story.decisions.append(decision)
        return options[chosen].action


def play(seats: int, policy: Policy, rng: Random) -> Story:
    """Seat 0 is always a learner."""
    game = WatchedRound.deal(PRESETS[rng.choice(RULES)], seats, rng.randrange(seats), rng)
    story = game.story = Story(["learner", *[rng.choice(RIVALS)] * (seats - 1)])
    bots = [
        Learner(rng, policy, game) if name == "learner" else built_in(name, rng)
        for name in story.players
    ]
    play_round(game, bots)
    story.winner = game.state.winner
    return story
