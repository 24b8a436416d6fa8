"""The time that one request may wait, and the manual's lines that count it off."""

import math

from coptcluster._link.context import ClientContext


class WaitClock:
    def __init__(self, context: ClientContext, limit_seconds: float) -> None:
        self._clock = context.clock
        self._start = self._clock.now()
        self._limit = limit_seconds
        self._notices = context.notices
        self._next_line = 2

    def elapsed(self) -> float:
        return self._clock.now() - self._start

    def remaining(self) -> float:
        return max(0, self._limit - self.elapsed())

    def tick(self) -> float:
        """Prints a line if one is due, and returns the seconds until the next."""
        seconds = int(self.elapsed())
        if seconds >= self._next_line and self.remaining() > 0:
            total = "" if math.isinf(self._limit) else f" / {int(self._limit)}"
            self._notices.info(f"wait for license in {seconds:2d}{total} secs")
        while self._next_line <= seconds:
            self._next_line += 2 if self._next_line < 10 else 10 if self._next_line < 120 else 60
        return max(0, self._next_line - self.elapsed())
