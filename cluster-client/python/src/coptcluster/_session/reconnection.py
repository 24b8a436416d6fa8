"""Mends a lost link: it gets the same session if that lives, else a new one."""

import math

from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._link.context import ClientContext
from coptcluster._link.stop import StopSignal
from coptcluster._session.background_resume import BackgroundResume
from coptcluster._session.node_session import NodeSession, leave
from coptcluster._session.reconnect_policy import Node, ReconnectPolicy
from coptcluster._session.token_request import TokenRequest, cancelled
from coptcluster._session.wait_clock import WaitClock
from coptcluster._wire.messages import Failure

# No node in the tree suits the request, but one that is restarting may.
_NO_SUITABLE_NODE = (Code.ENGINE_UNAVAILABLE, Code.LIMIT_EXCEEDED, Code.NOT_FOUND)


class Reconnection:
    def __init__(
        self, context: ClientContext, lost: NodeSession, ending: Failure | None, stop: StopSignal
    ) -> None:
        """`ending` says why the link was ended on purpose, by either side."""
        self._context = context
        self._lost = lost
        self._stop = stop
        self._clock = WaitClock(context, math.inf)
        self._unwanted = StopSignal()
        self._request = TokenRequest(context, lost.engine, self._clock, self._unwanted)
        self._node = Node.SILENT if ending is None else Node.answering(ending.code)
        self._fault = "" if ending is None else ending.message
        # The code and message with which the last request for a new session was refused.
        self._refusal: tuple[int, str] | None = None

    @property
    def lost_may_live(self) -> bool:
        """Whether the lost session's node has yet to say that it is over."""
        return self._node is not Node.GONE

    def replace(self, may_move: bool) -> NodeSession:
        """With `may_move` a new session will do, which waits in the queue as long as it takes."""
        settings, notices = self._context.settings, self._context.notices
        policy = ReconnectPolicy(may_move, settings.reconnect_seconds, settings.wait_seconds)
        told = False
        while True:
            found = self._resume() if self.lost_may_live else None
            if not found and policy.asks_others(self._node, self._clock.elapsed()):
                found = self._move()
            if found:
                if found.session_id == self._lost.session_id:
                    notices.info(f"reconnected to cluster server {found.address}")
                return found
            elapsed = self._clock.elapsed()
            faults = (
                self._refusal[1].replace("\n", "; ") if self._refusal else self._request.faults()
            )
            if policy.gives_up(self._node, elapsed - max(0, self._request.last_queued)):
                if self._refusal:
                    raise refusal(*self._refusal)
                message = f"lost cluster server {self._lost.address} ({self._fault})\n{faults}"
                raise refusal(Code.CONNECTION_LOST, message.rstrip())
            if faults and not told:
                told = True
                patience = policy.patience_seconds(self._node)
                notices.warning(f"{faults}; trying again for {int(patience)} s")
            self._context.clock.pause(policy.pause_seconds(elapsed), self._stop)
            if self._stop.raised:
                raise cancelled()

    def _resume(self) -> NodeSession | None:
        try:
            return self._lost.resume(self._context)
        except (OSError, CoptError) as error:
            self._node = Node.after(error)
            self._fault = describe(error)
            return None

    def _move(self) -> NodeSession | None:
        self._refusal = None
        try:
            with self._stop.calling(self._unwanted.set):
                return self._either() if self.lost_may_live else self._request.try_each_server()
        except CoptError as error:
            # That no other node will do is no reason to give up one that may be solving, or
            # restarting.
            may_pass = self.lost_may_live or error.retcode in _NO_SUITABLE_NODE
            if error.retcode == Code.CANCELLED or not may_pass:
                raise
            self._refusal = error.retcode, error.message
            return None

    def _either(self) -> NodeSession | None:
        """A new session, unless the lost one answers first: its solve may be hours ahead."""
        background = BackgroundResume(self._context, self._lost, self._unwanted)
        try:
            fresh = self._request.try_each_server()
            # The network that has let the new session through may have come back only this moment.
            resumed = background.finish(last_try=fresh is not None)
        except CoptError:
            if resumed := background.finish():
                return resumed
            raise
        finally:
            background.finish()
        if background.is_gone:
            self._node = Node.GONE
        if fresh and resumed:
            leave(fresh.link)
        return resumed or fresh
