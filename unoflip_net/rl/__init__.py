"""Reinforcement learning. What `__all__` names is stable: see docs/bots/training.md."""

try:
    from unoflip_net.rl.environment import env
except ModuleNotFoundError as error:
    error.add_note('unoflip_net.rl needs its extra: pip install "unoflip-net[rl]"')
    raise
from unoflip_net.rl.encoding import encode, numbered
from unoflip_net.rl.policy_bot import PolicyBot

__all__ = ["PolicyBot", "encode", "env", "numbered"]
