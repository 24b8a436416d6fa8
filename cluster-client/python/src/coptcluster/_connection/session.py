"""A session, which holds one token until it is closed."""

import itertools
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from coptcluster._connection import tenants
from coptcluster._connection.admission import Admission
from coptcluster._connection.clock import WaitClock
from coptcluster._connection.link import DismissedError
from coptcluster._connection.reconnection import Reconnection
from coptcluster._connection.seat import Seat, leave, start_leaving
from coptcluster._connection.stop import StopSignal
from coptcluster._errors import Code, CoptError, closed_error, invalid, refusal
from coptcluster._settings.client import Settings
from coptcluster._settings.notices import Notices
from coptcluster._wire.messages import DescribeParameter, Drop, Frame, ParameterDescription, Solve


def require_no_fault(lost: OSError) -> None:
    """A server that dismissed us for breaking the protocol would only do so again."""
    if isinstance(lost, DismissedError) and lost.reason.code == Code.PROTOCOL:
        raise refusal(lost.reason.code, lost.reason.message)


class Session:
    """It outlives its connection, and if its node goes it opens anew on another with the same
    engine and version. Safe for many threads.
    """

    def __init__(self, settings: Settings, notices: Notices) -> None:
        """Connects and waits for a token, within the settings' waiting time."""
        self.settings = settings
        self.notices = notices
        # Numbers that are new to the session, for blobs and retry keys.
        self.ids = itertools.count(1)
        # A job whose caller left before its end, and the id of the session that has it.
        self.stray: tuple[str, Solve] | None = None
        # Says which administrator has ended the session for good.
        self.revocation = ""
        self.idle_since = time.monotonic()
        self._process = os.getpid()
        self._closing = StopSignal()
        self._parameters: dict[str, ParameterDescription] = {}
        self._turn = threading.Lock()
        self._turn_holder: int | None = None
        self._reseating = threading.Lock()
        tenants.await_departures()
        notices.info(f"wait for server in 0 / {int(settings.wait_seconds)} secs")
        clock = WaitClock(settings.wait_seconds, notices)
        self._sit(
            Admission(settings, settings.wishes.engine, clock, notices, StopSignal()).obtain()
        )
        self.engine = self._seat.engine
        tenants.tenants.add(self)

    @property
    def node(self) -> str:
        """The node that holds, or last held, the token."""
        return self._seat.opened.node

    def require_open(self) -> None:
        if self._closing.raised:
            raise closed_error()
        if self._process != os.getpid():
            raise refusal(
                Code.SESSION_ENDED,
                "this Envr belongs to the parent process; create an Envr in each process",
            )

    def parameter(self, name: str) -> ParameterDescription | None:
        """The engine's parameter with this name, in any letter case."""
        key = name.lower()
        while key not in self._parameters:
            # While a job runs, only its own thread may decide that the session moves.
            may_move = not self.revocation and (not self._turn.locked() or self._seat.has_given_way)
            link = self.seat(may_move, StopSignal()).link
            try:
                with link.ask(Frame(describe_parameter=DescribeParameter(name=name))) as exchange:
                    self._parameters[key] = exchange.next().parameter_description
            except OSError as lost:
                require_no_fault(lost)
        return self._parameters[key] if self._parameters[key].name else None

    def seat(self, may_move: bool, stop: StopSignal) -> Seat:
        """A seat with a live link, which may take reconnecting or, if allowed, moving."""
        self.require_open()
        with self._reseating:
            if self._seat.link.loss is not None:
                cancel = StopSignal()
                with stop.calling(cancel.set), self._closing.calling(cancel.set):
                    self.require_open()
                    reconnection = Reconnection(self._seat, self.settings, self.notices, cancel)
                    self._sit(reconnection.replace(may_move))
            return self._seat

    @contextmanager
    def held_if_idle(self) -> Iterator[Seat | None]:
        """The seat, if it may be lent. No job begins on it within the block."""
        # The program may be using its counted resources.
        if self.settings.wishes.resources or not self._reseating.acquire(blocking=False):
            yield None
            return
        try:
            # A job takes its turn, and then this lock.
            in_use = self._turn.locked() or self._closing.raised
            gone = self.revocation or self._seat.link.loss is not None
            yield None if in_use or gone else self._seat
        finally:
            self._reseating.release()

    @contextmanager
    def passing_token(self) -> Iterator[None]:
        """Lets a revoked session run one job, on a new token that it then gives back."""
        try:
            self._give_way()
            yield
        finally:
            self._give_way()

    def _give_way(self) -> None:
        with self._reseating:
            self._seat.give_way()

    @contextmanager
    def turn(self, stop: StopSignal) -> Iterator[bool]:
        """Waits until no other job of this session runs. False if it was stopped first."""
        self.require_open()
        if self._turn_holder == threading.get_ident():
            raise invalid(
                "a callback cannot solve, read or write with the Envr that is solving;"
                " do it after the solve, or use another Envr"
            )
        while not self._turn.acquire(timeout=0.05):
            self.require_open()
            if stop.raised:
                yield False
                return
        try:
            self._turn_holder = threading.get_ident()
            yield True
        finally:
            self._turn_holder = None
            self.idle_since = time.monotonic()
            self._turn.release()

    def drop(self, session_id: str, blob_ids: list[int]) -> None:
        """Forgets blobs without waiting, so that it is safe in a finaliser."""
        seat = self._seat
        if not self._closing.raised and seat.session_id == session_id:
            seat.link.post(Frame(drop=Drop(blob_ids=blob_ids)))

    def close(self) -> None:
        """Stops a running job, and returns once the token is free."""
        first = not self._closing.raised
        try:
            self._closing.set()
            if self._process == os.getpid():
                with self._reseating:
                    if first:
                        self._resume_if_cut()
                    leave(self._seat.link)
        finally:
            self.abandon()  # A Ctrl-C may have come before the server was told.

    def abandon(self) -> None:
        """Like `close`, but it neither waits nor takes a lock, so a finaliser may call it."""
        if self._process == os.getpid():
            self._closing.set()
            tenants.depart(self._seat.link)
            tenants.tenants.discard(self)

    def is_closed(self) -> bool:
        return self._closing.raised

    def _sit(self, seat: Seat) -> None:
        self._seat = seat
        seat.link.when_lost = self._resume_while_idle
        seat.link.when_revoked = self._note_revocation
        self._note_revocation(seat.link.revocation)

    def _note_revocation(self, message: str) -> None:
        if message and not self.revocation:
            self.revocation = message
            self.notices.warning(message)

    def _resume_while_idle(self) -> None:
        """An idle session has no caller to notice a cut link, and would soon lose its token."""
        if self._closing.raised or self._turn.locked():
            return
        with self._reseating:
            if not self._closing.raised and self._resume_if_cut() and self._closing.raised:
                start_leaving(self._seat.link)  # It was abandoned meanwhile.

    def _resume_if_cut(self) -> bool:
        link = self._seat.link
        # After a failure, the next call that needs the server tries harder, and reports.
        with suppress(OSError, CoptError):
            if link.loss is not None and link.dismissal is None:
                self._sit(self._seat.resume(self.settings.credentials))
                return True
        return False
