from typing import Any

from unoflip_protocol.messages.updates import Bye


class Refusal(Exception):
    """A request or a hello that is turned down, with no effect."""

    def __init__(self, reason: str, message: str, **more: Any) -> None:
        """`more` is for the Bye that answers a hello."""
        super().__init__(message)
        self.reason, self.bye = reason, Bye(reason, message, **more)
