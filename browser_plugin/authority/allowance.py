"""A rate limit: a token bucket that is told the time."""


class Allowance:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._then: float | None = None

    def take(self, now: float, cost: float = 1) -> bool:
        if self._then is not None:
            self._left = min(self._burst, self._left + (now - self._then) * self._per_second)
        self._then = now
        if self._left < cost:
            return False
        self._left -= cost
        return True

    def give_back(self) -> None:
        self._left = min(self._burst, self._left + 1)
