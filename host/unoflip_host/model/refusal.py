from collections.abc import Iterable

from unoflip_protocol.updates import Bye


class Refusal(Exception):
    """A request or a hello that is turned down, with no effect."""

    def __init__(
        self, reason: str, message: str, suggestion: str | None = None, names: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.reason, self.bye = reason, Bye(reason, message, None, suggestion, list(names))
