class Refusal(Exception):
    """A request or a hello that is turned down, with no effect."""

    def __init__(self, reason: str, message: str, suggestion: str | None = None) -> None:
        super().__init__(message)
        self.reason, self.suggestion = reason, suggestion
