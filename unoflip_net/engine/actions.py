"""What a seat can do, and why it may be refused."""

from typing import Literal, Self

from msgspec import Struct

from unoflip_net.engine.cards import Color
from unoflip_net.engine.rules import Seat

Verb = Literal["play", "draw", "pass", "color", "accept", "challenge", "uno", "catch"]
Reason = Literal[
    "round_over",
    "not_your_turn",
    "not_now",
    "no_such_card",
    "no_match",
    "bluff",
    "bad_color",
    "bad_target",
    "nothing_to_draw",
    "must_play",
    "no_opening",
    "last_card",
]


class Action(Struct, frozen=True, omit_defaults=True, gc=False):
    do: Verb
    card: int | None = None  # the id of a card in the hand
    color: Color | None = None
    target: Seat | None = None
    uno: bool = False
    more: bool = False  # another card of this number follows in the same turn


DRAW = Action("draw")
PASS = Action("pass")
ACCEPT = Action("accept")
CHALLENGE = Action("challenge")
UNO = Action("uno")
CATCH = Action("catch")


class IllegalAction(Exception):
    """An action was refused, and the round is unchanged."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    def __reduce__(self) -> tuple[type[Self], tuple[Reason, str]]:
        """Let pickle rebuild this error. Without that, raising it hangs a process pool."""
        return type(self), (self.reason, str(self))
