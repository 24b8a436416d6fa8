"""A session, which holds one token until it is closed."""

import itertools
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from coptcluster._errors import Code, CoptError, closed_error, describe, refusal
from coptcluster._link.context import ClientContext
from coptcluster._link.retry_budget import RetryBudget
from coptcluster._link.server_link import require_no_fault
from coptcluster._link.stop import StopSignal
from coptcluster._session import lending_sessions
from coptcluster._session.abandoned_session import AbandonedSession
from coptcluster._session.node_session import TOKEN_RETURNED, NodeSession, start_leaving
from coptcluster._session.reconnect_policy import Node
from coptcluster._session.reconnection import Reconnection
from coptcluster._session.stray_job import StrayJob
from coptcluster._session.token_request import TokenRequest
from coptcluster._session.turns import Turns
from coptcluster._session.wait_clock import WaitClock
from coptcluster._wire.messages import (
    DescribeParameter,
    Drop,
    Failure,
    Frame,
    ParameterDescription,
)

# So many may be named in one Drop.
_MAX_ABANDONED = 16
# Soon enough to keep the token, and late enough that a path which cuts each link cannot spin.
_IDLE_RESUME_SECONDS = 0.2
_CALLBACK_RESUME_SECONDS = 1


class ClusterSession:
    """It outlives its connection, and if its node goes it opens anew on another with the same
    engine and version. Safe for many threads.
    """

    def __init__(self, context: ClientContext) -> None:
        """Connects and waits for a token, within the settings' waiting time."""
        self.context = context
        # Numbers that are new to the session, for blobs and retry keys.
        self.ids = itertools.count(1)
        # A job that a callback has started comes before the job of that callback.
        self.strays: list[StrayJob] = []
        self.turns = Turns(context.clock)
        # Says which administrator has ended the session for good.
        self.revocation = ""
        self._process = os.getpid()
        self._closing = StopSignal()
        self._parameters: dict[str, ParameterDescription] = {}
        self._replacing = threading.Lock()
        # Whether this client has left its present session on a node.
        self._has_left = False
        self._abandoned: list[AbandonedSession] = []
        settings = context.settings
        lending_sessions.await_departures()
        context.notices.info(f"wait for server in 0 / {int(settings.wait_seconds)} secs")
        clock = WaitClock(context, settings.wait_seconds)
        request = TokenRequest(context, settings.requirements.engine, clock, StopSignal())
        self._adopt(request.obtain())
        self.engine = self._place.engine
        lending_sessions.sessions.add(self)

    @property
    def node(self) -> str:
        """The node that holds, or last held, the token."""
        return self._place.opened.node

    @property
    def idle_since(self) -> float:
        return self.turns.idle_since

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
        if key not in self._parameters:
            self._ask_about(name)
        return self._parameters[key] if self._parameters[key].name else None

    def _ask_about(self, name: str) -> None:
        key, retries, stop = name.lower(), RetryBudget(), StopSignal()
        while key not in self._parameters:
            # While a job runs, only its own thread may decide that the session moves.
            may_move = not self.revocation and self._is_free_to_move()
            place = self.connected(may_move, stop)
            request = Frame(describe_parameter=DescribeParameter(name=name))
            try:
                with place.link.ask(request) as exchange:
                    self._parameters[key] = exchange.next().parameter_description
            except OSError as lost:
                require_no_fault(lost)
                if (pause := retries.after_loss(news=False, stopped=False)) is None:
                    fault = f"lost the connection to {place.address} ({describe(lost)})"
                    raise refusal(Code.CONNECTION_LOST, f"{fault} too many times") from None
                self.pause(pause, stop)

    def connected(self, may_move: bool, stop: StopSignal) -> NodeSession:
        """The session with a live link, which may take reconnecting or, if allowed, moving."""
        self.require_open()
        with self._replacing:
            if self._place.link.loss is not None:
                with self._ended_by_closing(stop) as cancel:
                    self.require_open()
                    self._reconnect(may_move, cancel)
            return self._place

    def pause(self, seconds: float, stop: StopSignal) -> None:
        """Returns early on the signal, or when the session is closed."""
        with self._ended_by_closing(stop) as cancel:
            self.context.clock.pause(seconds, cancel)

    @contextmanager
    def held_if_idle(self) -> Iterator[NodeSession | None]:
        """The session on its node, if it may be lent. No job begins on it within the block."""
        # The program may be using its counted resources.
        if self.context.settings.requirements.resources or not self._replacing.acquire(
            blocking=False
        ):
            yield None
            return
        try:
            # A job takes its turn, and then this lock.
            in_use = self.turns.is_taken() or self._closing.raised
            gone = self.revocation or self._place.link.loss is not None
            yield None if in_use or gone else self._place
        finally:
            self._replacing.release()

    @contextmanager
    def passing_token(self) -> Iterator[None]:
        """Lets a revoked session run one job, on a new token that it then gives back."""
        try:
            self.give_way(self._place.session_id)
            yield
        finally:
            self.give_way(self._place.session_id)

    def give_way(self, session_id: str) -> None:
        """Leaves the session on that node for good. The next solve asks for a new token."""
        with self._replacing:
            if session_id == self._place.session_id:
                self._leave()

    def drop(self, session_id: str, blob_ids: list[int], may_wait: bool) -> None:
        """Forgets blobs without blocking, so that it is safe in a finaliser. If it `may_wait`, the
        server hears of it with the next request or heartbeat.
        """
        place = self._place
        if not self._closing.raised and place.session_id == session_id:
            send = place.link.enqueue if may_wait else place.link.post
            send(Frame(drop=Drop(blob_ids=blob_ids)))

    def close(self) -> None:
        """Stops a running job, and returns once the token is free."""
        first = not self._closing.raised
        try:
            self._closing.set()
            if self._process == os.getpid() and not self._keeps_result():
                with self._replacing:
                    if first:
                        with suppress(OSError, CoptError):
                            self._resume_if_cut()
                    self._leave()
        finally:
            self.abandon()  # A Ctrl-C may have come before the server was told.

    def abandon(self) -> None:
        """Like `close`, but it neither waits nor takes a lock, so a finaliser may call it."""
        if self._process == os.getpid():
            self._closing.set()
            if self._keeps_result():
                self._place.link.close()
            lending_sessions.depart(self._place.link)
            lending_sessions.sessions.discard(self)

    def _keeps_result(self) -> bool:
        """To end the session would delete that result. Its node frees the token by itself."""
        session_id = self._place.session_id
        return any(each.may_be_attached and each.session_id == session_id for each in self.strays)

    def is_closed(self) -> bool:
        return self._closing.raised

    @contextmanager
    def _ended_by_closing(self, stop: StopSignal) -> Iterator[StopSignal]:
        either = StopSignal()
        with stop.calling(either.set), self._closing.calling(either.set):
            yield either

    def _ending(self) -> Failure | None:
        """Why the link was ended on purpose, if it was."""
        return TOKEN_RETURNED if self._has_left else self._place.link.dismissal

    def _is_free_to_move(self) -> bool:
        if (waiting := self.turns.waiting) is not None:
            return waiting.may_move and not waiting.token.locked()
        return not self.turns.is_taken() or self._has_given_way()

    def _has_given_way(self) -> bool:
        """Whether the session gave its token up between two jobs, so that none was lost."""
        ending = self._ending()
        return ending is not None and ending.code == Code.SESSION_ENDED

    def _reconnect(self, may_move: bool, cancel: StopSignal) -> None:
        lost = self._place
        reconnection = Reconnection(self.context, lost, self._ending(), cancel)
        found = reconnection.replace(may_move)
        if found.session_id != lost.session_id and reconnection.lost_may_live:
            self._abandoned.append(AbandonedSession(self.context, lost))
        self._adopt(found)

    def _leave(self) -> None:
        if not self._has_left:
            closed = self._place.close()
            self._has_left = True
            if not closed:
                self._abandoned.append(AbandonedSession(self.context, self._place))

    def _adopt(self, place: NodeSession) -> None:
        self._place, self._has_left = place, False
        place.link.when_lost = self._resume_while_idle
        place.link.when_revoked = self._note_revocation
        self._note_revocation(place.link.revocation)
        # A Drop is not answered and may be lost with its link, so each new link repeats it.
        self._abandoned = [each for each in self._abandoned if each.may_live][-_MAX_ABANDONED:]
        if self._abandoned:
            place.link.post(Frame(drop=Drop(abandoned=[each.proof for each in self._abandoned])))

    def _note_revocation(self, message: str) -> None:
        if message and not self.revocation:
            self.revocation = message
            self.context.notices.warning(message)

    def _resume_while_idle(self) -> None:
        """While the session is idle, or its job's caller is inside a callback, there is nobody to
        notice a cut link, and the session would soon lose its token.
        """
        if self._closing.raised or (self.turns.is_taken() and self.turns.waiting is None):
            return
        self.context.clock.pause(_IDLE_RESUME_SECONDS, self._closing)
        while self._resume_in_background() is Node.SILENT and self.turns.waiting is not None:
            self.context.clock.pause(_CALLBACK_RESUME_SECONDS, self._closing)

    def _resume_in_background(self) -> Node | None:
        """What a failure says of the node. The next call that needs the node tries harder."""
        with self._replacing:
            try:
                if not self._closing.raised and self._resume_if_cut() and self._closing.raised:
                    start_leaving(self._place.link)  # It was abandoned meanwhile.
            except (OSError, CoptError) as error:
                return Node.after(error)
        return None

    def _resume_if_cut(self) -> bool:
        is_cut = self._place.link.loss is not None and self._ending() is None
        if is_cut:
            self._adopt(self._place.resume(self.context))
        return is_cut
