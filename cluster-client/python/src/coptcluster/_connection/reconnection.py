"""Gets a seat again after its link was lost: the same session if it lives, else a new one."""

import math

from coptcluster._connection.admission import Admission, cancelled
from coptcluster._connection.clock import WaitClock
from coptcluster._connection.lookout import Lookout
from coptcluster._connection.seat import Seat, leave
from coptcluster._connection.stop import StopSignal
from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._settings.client import Settings
from coptcluster._settings.notices import Notices

_RETRY_SECONDS = 0.2
# A node keeps a session whose connection closed for this long, so a port gets as long to open.
_CLOSED_PORT_SECONDS = 3
# How long a node that does not answer may still be alive, before its work is started again.
_SILENT_NODE_SECONDS = 20


class Reconnection:
    def __init__(self, lost: Seat, settings: Settings, notices: Notices, stop: StopSignal) -> None:
        self._lost = lost
        self._settings = settings
        self._notices = notices
        self._stop = stop
        self._clock = WaitClock(math.inf, notices)
        self._unwanted = StopSignal()
        self._admission = Admission(settings, lost.engine, self._clock, notices, self._unwanted)
        dismissal = lost.link.dismissal
        self._session_ended = dismissal is not None
        self._fault = dismissal.message if dismissal else ""
        self._silent = False

    def replace(self, may_move: bool) -> Seat:
        """With `may_move` a new session will do, which waits in the queue as long as it takes."""
        told = False
        while True:
            self._silent = False
            seat = None if self._session_ended else self._resume()
            elapsed = self._clock.elapsed()
            if not seat and may_move and (not self._silent or elapsed > _SILENT_NODE_SECONDS):
                seat = self._move()
            if seat:
                if seat.session_id == self._lost.session_id:
                    self._notices.info(f"reconnected to cluster server {seat.address}")
                return seat
            if self._is_hopeless(may_move):
                others = self._admission.faults()
                message = f"lost cluster server {self._lost.address} ({self._fault})\n{others}"
                raise refusal(Code.CONNECTION_LOST, message.rstrip())
            if self._lost.has_given_way and not told and (faults := self._admission.faults()):
                told = True
                self._notices.warning(
                    f"{faults}; trying again for {int(self._patience(may_move))} s"
                )
            self._stop.pause(_RETRY_SECONDS * (1 if elapsed < _CLOSED_PORT_SECONDS else 5))
            if self._stop.raised:
                raise cancelled()

    def _resume(self) -> Seat | None:
        try:
            return self._lost.resume(self._settings.credentials)
        except OSError as error:
            self._silent = not isinstance(error, ConnectionRefusedError)
            self._fault = describe(error)
        except CoptError as error:
            self._silent = error.retcode == Code.TOO_MANY_CONNECTIONS
            self._session_ended = not self._silent
            self._fault = error.message
        return None

    def _move(self) -> Seat | None:
        early = self._clock.elapsed() <= _SILENT_NODE_SECONDS
        try:
            with self._stop.calling(self._unwanted.set):
                seat = self._admission.try_each_server() if self._session_ended else self._either()
        except CoptError as error:
            # While a tree forms again, the nodes that have the engine may not have joined yet. And
            # that no other node will do is no reason to give up one that may still be solving.
            forming = error.retcode == Code.ENGINE_UNAVAILABLE and early
            if error.retcode == Code.CANCELLED or not (forming or self._silent):
                raise
            self._silent = True
            return None
        self._silent |= self._admission.met_silence
        return seat

    def _either(self) -> Seat | None:
        """A new seat, unless the lost one answers first: its solve may be hours ahead."""
        lookout = Lookout(self._lost, self._settings.credentials, self._unwanted)
        try:
            fresh = self._admission.try_each_server()
            # The network that has let the new seat through may have come back only this moment.
            resumed = lookout.finish(last_try=fresh is not None)
        except CoptError:
            if resumed := lookout.finish():
                return resumed
            raise
        finally:
            lookout.finish()
        if fresh and resumed:
            leave(fresh.link)
        return resumed or fresh

    def _is_hopeless(self, may_move: bool) -> bool:
        fruitless = self._clock.elapsed() - max(0, self._admission.last_queued)
        return fruitless >= self._patience(may_move) or (self._session_ended and not may_move)

    def _patience(self, may_move: bool) -> float:
        # A drain has not waited for a session that gave way, so its node may be restarting.
        may_return = self._silent or self._lost.has_given_way
        return max(
            self._settings.reconnect_seconds if may_return else _CLOSED_PORT_SECONDS,
            self._settings.wait_seconds if may_move else 0,
        )
