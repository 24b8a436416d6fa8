"""Time, as the rules of recovery see it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from coptcluster._link.stop import StopSignal

# Does one round of some work. It returns the seconds until the next, or None after the last.
Step = Callable[[], float | None]


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since some fixed moment."""

    def pause(self, seconds: float, stop: StopSignal) -> None:
        """Returns early if the signal is raised."""

    def repeat(self, name: str, first_pause_seconds: float, step: Step) -> None:
        """Takes the steps in the background. They do not keep the program from ending."""


class SystemClock:
    def now(self) -> float:
        return time.monotonic()

    def pause(self, seconds: float, stop: StopSignal) -> None:
        stop.pause(seconds)

    def repeat(self, name: str, first_pause_seconds: float, step: Step) -> None:
        def take_steps() -> None:
            seconds: float | None = first_pause_seconds
            while seconds is not None:
                time.sleep(seconds)
                seconds = step()

        # No thread can start while the program ends, and none would get far.
        with suppress(RuntimeError):
            threading.Thread(target=take_steps, name=f"coptcluster-{name}", daemon=True).start()
