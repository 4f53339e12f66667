"""`hard`, showing its working: what it chooses, and what puts that ahead of another move."""

import math
from dataclasses import dataclass, field
from random import Random

from unoflip_net.bots.hard.bot import HardBot, Weights, score
from unoflip_net.bots.hard.features import Features, Position
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Face
from unoflip_net.engine.view import View


@dataclass
class Verdict:
    """It has no rival where `hard` follows a fixed rule, or has no choice."""

    action: Action
    rival: Action | None = None
    features: Features = field(default_factory=dict)
    rival_features: Features = field(default_factory=dict)
    leads: Features = field(default_factory=dict)  # what each feature adds to the action's lead
    my_backs: dict[int, Face] = field(default_factory=dict)  # those remembered, by card id

    @property
    def is_tie(self) -> bool:
        return self.rival is not None and math.isclose(sum(self.leads.values()), 0, abs_tol=1e-9)


def same_move(view: View, one: Action, other: Action) -> bool:
    """Whichever of two equal cards is played, and with or without the UNO call."""

    def essence(action: Action) -> object:
        face = None if action.card is None else view.face(action.card)
        return action.do, face, action.color, action.target

    return essence(one) == essence(other)


class Reasoner(HardBot):
    def __init__(self) -> None:
        super().__init__(Random(0))  # hard leaves nothing to chance
        self._scoring: tuple[Position, Weights] | None = None

    def pick(self, view: View, position: Position, game: str) -> Action:
        self._scoring = position, self.weights[game]
        return super().pick(view, position, game)

    def judge(self, view: View, rival: Action | None = None) -> Verdict:
        """For a view that offers an action. The rival is the runner-up, unless one is given."""
        self._scoring = None
        action = self.choose(view)
        assert action is not None
        rivals = [rival] if rival else view.actions
        rivals = [other for other in rivals if not same_move(view, action, other)]
        if not (self._scoring and rivals):
            return Verdict(action)
        position, weights = self._scoring
        rival = max(rivals, key=lambda a: score(position.describe(a), position.pressure, weights))
        ours, theirs = position.describe(action), position.describe(rival)
        leads = {
            name: score({name: ours.get(name, 0) - theirs.get(name, 0)}, position.pressure, weights)
            for name in ours | theirs
        }
        return Verdict(action, rival, ours, theirs, leads, self._remember(view, ()).my_backs)
