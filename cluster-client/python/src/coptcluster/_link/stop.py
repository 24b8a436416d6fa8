"""Asking a wait or a job to end."""

import importlib
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

# What `signal` wraps. The wrappers try to turn each handler into an enum, by way of an exception,
# and that takes as long as packing a small model.
_signal = importlib.import_module("_signal")


class StopSignal:
    """It takes no lock, so a signal handler may raise it. Its actions must not block."""

    def __init__(self) -> None:
        self.raised = False
        self._actions: list[Callable[[], None]] = []

    def set(self) -> None:
        self.raised = True
        for action in self._actions.copy():
            action()

    @contextmanager
    def calling(self, action: Callable[[], None]) -> Iterator[None]:
        """Runs the action, at least once, if the signal is raised before the block ends."""
        self._actions.append(action)
        try:
            if self.raised:
                action()
            yield
        finally:
            self._actions.remove(action)

    def pause(self, seconds: float) -> None:
        wake_up: SimpleQueue[None] = SimpleQueue()
        with self.calling(lambda: wake_up.put(None)), suppress(Empty):
            wake_up.get(timeout=seconds)


@contextmanager
def stopped_by_ctrl_c(stop: StopSignal) -> Iterator[None]:
    """The first Ctrl-C raises the signal, and a second one KeyboardInterrupt.

    A program that has its own handler keeps it.
    """
    usual = signal.default_int_handler
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not on_main_thread or _signal.getsignal(signal.SIGINT) is not usual:
        yield
        return

    def first_press(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        stop.set()

    _signal.signal(signal.SIGINT, first_press)
    try:
        yield
    finally:
        _signal.signal(signal.SIGINT, usual)
