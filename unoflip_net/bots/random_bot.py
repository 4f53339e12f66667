"""The `random` level, against which the other bots are measured."""

from typing import TypeVar

from unoflip_net.bots.base import Bot
from unoflip_net.engine.actions import UNO, Action
from unoflip_net.engine.view import View

T = TypeVar("T")


class RandomBot(Bot):
    """Plays any card that fits, in any colour. It never challenges, and always calls UNO."""

    def choose(self, view: View) -> Action | None:
        actions = view.actions
        if view.exposed == view.seat:
            return UNO
        if actions[0].do == "play":
            if len(actions) == 1 or actions[1].do != "play":  # plays are listed first
                return actions[0]
            plays_by_card: dict[int | None, list[Action]] = {}
            for action in actions:
                if action.do == "play":
                    plays_by_card.setdefault(action.card, []).append(action)
            # The card is picked first, so that a wild's four colours don't make it likelier.
            ways_to_play = self._pick(list(plays_by_card.values()))
            return self._pick(ways_to_play)
        if not view.my_turn:
            return None
        if view.phase == "color":
            return self._pick([action for action in actions if action.do == "color"])
        return actions[0]  # draw, pass or accept

    def _pick(self, options: list[T]) -> T:
        return options[0] if len(options) == 1 else self.rng.choice(options)
