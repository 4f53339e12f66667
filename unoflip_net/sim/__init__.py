"""The simulator. What `__all__` names is stable, and docs/bots/simulator.md describes it."""

from unoflip_net.bots import built_in
from unoflip_net.engine.actions import IllegalAction
from unoflip_net.engine.rules import Rules
from unoflip_net.sim.game import Game

__all__ = ["Game", "IllegalAction", "Rules", "built_in"]
