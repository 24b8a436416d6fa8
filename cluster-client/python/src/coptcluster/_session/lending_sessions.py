"""The tokens that this process holds, so that it never waits for one that it does not use."""

import atexit
import gc
import os
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Protocol

from coptcluster._link.context import ClientContext
from coptcluster._link.server_link import ServerLink, started_links
from coptcluster._session.node_session import NodeSession, start_leaving
from coptcluster._settings.address import Address

_DEPARTURE_SECONDS = 2


class LendingSession(Protocol):
    context: ClientContext

    @property
    def idle_since(self) -> float: ...

    def held_if_idle(self) -> AbstractContextManager[NodeSession | None]: ...

    def abandon(self) -> None: ...


sessions: set[LendingSession] = set()
# Links whose sessions were told to end, with nobody waiting for the answer.
departures: deque[ServerLink] = deque()
# An offer holds all idle sessions, so one that was made beside it would find none.
offering = threading.Lock()


def await_departures() -> bool:
    """False if there were none."""
    waited = False
    try:
        while True:
            departures.popleft().await_end(_DEPARTURE_SECONDS)
            waited = True
    except IndexError:
        return waited


def depart(link: ServerLink) -> None:
    """Ends the link's session or its wait, without blocking or taking a lock."""
    if link.loss is None:
        start_leaving(link)
        departures.append(link)


@contextmanager
def departing_on_failure() -> Iterator[None]:
    """Gives back any token that the block has got, wherever a Ctrl-C breaks it off."""
    links: list[ServerLink] = []
    started_links.set(links)
    try:
        yield
    except BaseException:
        for link in links:
            depart(link)
        raise
    finally:
        started_links.set(None)


def served_by(servers: Sequence[Address]) -> list[LendingSession]:
    """Those that are surely in the cluster of these servers, the longest idle first."""
    near = (each for each in sessions.copy() if set(each.context.settings.servers) <= set(servers))
    return sorted(near, key=lambda each: each.idle_since)


def reclaim() -> bool:
    """Frees the tokens of Envrs that only a reference cycle keeps. False if there were none."""
    if sessions:
        gc.collect()
    return await_departures()


@atexit.register
def _leave_all() -> None:
    # The program is ending anyway, and the server frees the tokens when the sockets close.
    with suppress(KeyboardInterrupt):
        for session in sessions.copy():
            session.abandon()
        await_departures()


def _forget_all() -> None:
    global offering
    offering = threading.Lock()  # A thread that only the parent has may hold it.
    sessions.clear()
    departures.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_all)
