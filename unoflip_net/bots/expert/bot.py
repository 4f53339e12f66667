"""The strongest bot: a trained network picks among the actions that `hard` likes best."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from unoflip_net.bots.expert.features import Outlook
from unoflip_net.bots.expert.network import trained
from unoflip_net.bots.hard.bot import HardBot, score, table_kind
from unoflip_net.bots.hard.features import Features, Position
from unoflip_net.bots.tactics import reflex
from unoflip_net.engine import events as ev
from unoflip_net.engine.actions import Action
from unoflip_net.engine.view import View

SHORTLIST = 8  # how many actions the network judges; this bounds the time for a move
# The network never played with partners or the later house rules. So these of `hard`'s features
# are added to its score, with `hard`'s weights.
UNTRAINED_FEATURES = ("partner.", "several", "finish.")


class Option(NamedTuple):
    action: Action
    features: Features
    untrained: float  # what the features that the network doesn't know add to its score


class ExpertBot(HardBot):
    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self._shown: set[int] = set()  # the ids of its cards whose faces the others saw as backs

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
        position = Position(memory)
        outlook = Outlook(memory, self._shown)
        weights = self.weights[table_kind(view)]
        pressure = position.pressure
        options = []
        hard_scores = {}
        for action in view.actions:
            features = position.describe(action)
            hard_scores[action] = score(features, pressure, weights)
            untrained = score(_untrained(features), pressure, weights)
            options.append(Option(action, features, untrained))
        options.sort(key=lambda option: -hard_scores[option.action])
        shortlist = options[:SHORTLIST]
        best_score = hard_scores[shortlist[0].action]
        for action, features, _ in shortlist:
            features.update(outlook.describe(action))
            features["hard.behind"] = min(best_score - hard_scores[action], 20) / 5
        return self.decide(view, outlook.situation(), shortlist)

    def decide(self, view: View, situation: Features, options: list[Option]) -> Action:
        """The action that the network scores highest. Training overrides this."""
        network = trained("duel" if len(view.seats) == 2 else "table")
        scores = network.scores(situation, [option.features for option in options])
        scores = [value + option.untrained for value, option in zip(scores, options, strict=True)]
        return options[scores.index(max(scores))].action


def _untrained(features: Features) -> Features:
    return {name: value for name, value in features.items() if name.startswith(UNTRAINED_FEATURES)}
