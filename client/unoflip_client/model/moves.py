"""Move logic that needs no input, shared by both front ends."""

from unoflip_net.engine.actions import ACCEPT, PASS, Action
from unoflip_net.engine.view import View

SHOW_SECONDS = 0.8  # how long a card is shown before a forced move is sent


def forced_action(view: View) -> Action | None:
    """The pass or accept that a client sends by itself, because there is no other choice."""
    choices = [action for action in view.actions if action.do not in ("uno", "catch")]
    return choices[0] if choices in ([PASS], [ACCEPT]) else None
