"""How a room says no."""

from typing import Any

from unoflip_protocol.messages.updates import Bye


class Refusal(Exception):
    """A request or a hello that is turned down, with no effect."""

    def __init__(self, reason: str, message: str, **more: Any) -> None:
        """`reason` is a word for programs. `more` adds fields to the Bye for a refused hello."""
        super().__init__(message)
        self.reason = reason
        self.bye = Bye(reason, message, **more)
