class Refusal(Exception):
    """A request or a hello that is turned down, with no effect."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
