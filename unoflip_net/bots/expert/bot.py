"""The strongest bot: a trained network picks among the actions that `hard` likes best."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from unoflip_net.bots.expert.features import Outlook
from unoflip_net.bots.expert.network import trained
from unoflip_net.bots.hard.bot import HardBot, game_of, score
from unoflip_net.bots.hard.features import Features, Position
from unoflip_net.bots.tactics import reflex
from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import Action
from unoflip_net.engine.view import View

SHORTLIST = 8  # actions; this bounds the time for a move


class Option(NamedTuple):
    action: Action
    features: Features


class ExpertBot(HardBot):
    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self._shown: set[int] = set()

    def observe(self, view: View, events: Sequence[ev.Event]) -> None:
        super().observe(view, events)
        for event in events:
            if isinstance(event, ev.Dealt):
                self._shown = set()
            elif isinstance(event, ev.Flipped) and view.rules.show_backs:
                self._shown = {card.id for card in view.hand}

    def choose(self, view: View) -> Action | None:
        if action := reflex(view):
            return action
        if len(view.actions) == 1 or (len(view.hand) == 1 and view.plays):
            return view.actions[0]
        memory = self._remember(view, ())
        position, outlook = Position(memory), Outlook(memory, self._shown)
        weights, pressure = self.weights[game_of(view)], position.pressure
        options = [Option(action, position.describe(action)) for action in view.actions]
        liking = {action: score(features, pressure, weights) for action, features in options}
        options.sort(key=lambda option: -liking[option.action])
        best = liking[options[0].action]
        for action, features in options[:SHORTLIST]:
            features |= outlook.describe(action)
            features["hard.behind"] = min(best - liking[action], 20) / 5
        return self.decide(view, outlook.situation(), options[:SHORTLIST])

    def decide(self, view: View, situation: Features, options: list[Option]) -> Action:
        scores = trained(game_of(view)).scores(situation, [option.features for option in options])
        return options[scores.index(max(scores))].action
