class Allowance:
    """A token bucket."""

    def __init__(self, rate: tuple[int, float]) -> None:
        self._burst, self._per_second = rate
        self._tokens = float(self._burst)
        self._at = 0.0

    def left(self, now: float) -> float:
        self._tokens = min(self._burst, self._tokens + (now - self._at) * self._per_second)
        self._at = now
        return self._tokens

    def spend(self, now: float, tokens: int = 1) -> bool:
        if self.left(now) < tokens:
            return False
        self._tokens -= tokens
        return True

    def grant(self, tokens: int) -> None:
        self._tokens += tokens
