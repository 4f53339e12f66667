"""A bot that plays by a policy which was trained in the environment."""

from abc import abstractmethod
from typing import SupportsIndex

from unoflip_net.bots import Action, Bot, View
from unoflip_net.bots.tactics import reflex
from unoflip_net.rl.encoding import Array, action_for, mask_of, numbered, observation_of


class PolicyBot(Bot):
    """Plays by a function of observation and mask. Calls and catches are made for it."""

    @abstractmethod
    def policy(self, observation: Array, mask: Array) -> SupportsIndex:
        """The number of an action that the mask allows."""

    def choose(self, view: View) -> Action | None:
        if action := reflex(view):
            return action
        actions = numbered(view)
        mask = mask_of(actions, view.rules)
        return action_for(self.policy(observation_of(view), mask), actions)
