"""A limit on how often something may happen."""


class Allowance:
    """A token bucket: each use spends a token, and tokens come back at a steady rate."""

    def __init__(self, rate: tuple[int, float]) -> None:
        """`rate` is the most tokens that can be saved up, and how many come back each second."""
        self._burst, self._per_second = rate
        self._tokens = float(self._burst)
        self._refilled_at = 0.0

    def left(self, now: float) -> float:
        refill = (now - self._refilled_at) * self._per_second
        self._tokens = min(self._burst, self._tokens + refill)
        self._refilled_at = now
        return self._tokens

    def spend(self, now: float, tokens: int = 1) -> bool:
        """Take the tokens if there are enough, and say whether there were."""
        if self.left(now) < tokens:
            return False
        self._tokens -= tokens
        return True

    def add(self, tokens: int) -> None:
        self._tokens += tokens
