from typing import TypeVar

from unoflip_net.bots.base import Bot
from unoflip_net.engine.actions import UNO, Action
from unoflip_net.engine.view import View

T = TypeVar("T")


class RandomBot(Bot):
    """The yardstick: any playable card, any colour, never a challenge, always UNO."""

    def choose(self, view: View) -> Action | None:
        actions = view.actions
        if view.exposed == view.seat:
            return UNO
        if actions[0].do == "play":
            if len(actions) == 1 or actions[1].do != "play":  # plays are listed first
                return actions[0]
            ways: dict[int | None, list[Action]] = {}
            for action in actions:
                if action.do == "play":
                    ways.setdefault(action.card, []).append(action)
            return self._any(self._any(list(ways.values())))
        if not view.my_turn:
            return None
        if view.phase == "color":
            return self._any([action for action in actions if action.do == "color"])
        return actions[0]  # draw, pass or accept

    def _any(self, options: list[T]) -> T:
        return options[0] if len(options) == 1 else self.rng.choice(options)
