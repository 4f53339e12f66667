"""The `hard` bot with its reasons: what it chooses, and what puts that ahead of another move."""

from dataclasses import dataclass, field
from random import Random

from unoflip_net.bots.hard.bot import HardBot, Weights, score
from unoflip_net.bots.hard.features import Features, Position
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Face
from unoflip_net.engine.view import View


@dataclass
class Verdict:
    """The action that `hard` chooses, compared with one other action, its `alternative`.

    There is none to compare where `hard` follows a fixed rule, or has no choice.
    """

    action: Action
    alternative: Action | None = None
    features: Features = field(default_factory=dict)
    alternative_features: Features = field(default_factory=dict)
    leads: Features = field(default_factory=dict)  # what each feature adds to the action's lead
    my_backs: dict[int, Face] = field(default_factory=dict)  # those remembered, by card id

    @property
    def lead(self) -> float:
        """How much higher the action scores than the alternative."""
        return sum(self.leads.values())


def same_move(view: View, one: Action, other: Action) -> bool:
    """Whether two actions differ at most in the UNO call, or in which of two equal cards goes."""

    def essence(action: Action) -> object:
        face = None if action.card is None else view.face(action.card)
        return action.do, face, action.color, action.target, action.more

    return essence(one) == essence(other)


class Reasoner(HardBot):
    def __init__(self) -> None:
        super().__init__(Random(0))  # hard leaves nothing to chance
        self._scoring: tuple[Position, Weights] | None = None

    def pick(self, view: View, position: Position, kind: str) -> Action:
        self._scoring = position, self.weights[kind]
        return super().pick(view, position, kind)

    def judge(self, view: View, alternative: Action | None = None) -> Verdict:
        """Choose an action in a view that offers one, and compare it with the runner-up.

        If `alternative` is given, it is compared with that action instead.
        """
        self._scoring = None
        action = self.choose(view)
        assert action is not None
        candidates = [alternative] if alternative else view.actions
        alternatives = [other for other in candidates if not same_move(view, action, other)]
        if not self._scoring or not alternatives:
            return Verdict(action)
        position, weights = self._scoring

        def worth(features: Features) -> float:
            return score(features, position.pressure, weights)

        runner_up = max(alternatives, key=lambda other: worth(position.describe(other)))
        ours = position.describe(action)
        theirs = position.describe(runner_up)
        leads = {
            name: worth({name: ours.get(name, 0) - theirs.get(name, 0)}) for name in ours | theirs
        }
        return Verdict(action, runner_up, ours, theirs, leads, self._remember(view, ()).my_backs)
