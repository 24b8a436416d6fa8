"""Goes on trying to resume a lost session while its client asks, and queues, for a new one."""

import threading

from coptcluster._errors import CoptError
from coptcluster._link.context import ClientContext
from coptcluster._link.stop import StopSignal
from coptcluster._session.node_session import NodeSession
from coptcluster._session.reconnect_policy import Node

_PAUSE_SECONDS = 1


class BackgroundResume:
    """It raises `found` if the session answers, and never once it has finished without it."""

    def __init__(self, context: ClientContext, lost: NodeSession, found: StopSignal) -> None:
        # Whether the node has said that the session is over.
        self.is_gone = False
        self._context = context
        self._lost = lost
        self._found = found
        self._deciding = threading.Lock()
        self._over = False
        self._resumed: NodeSession | None = None
        context.clock.repeat("resume", _PAUSE_SECONDS, self._step)

    def finish(self, last_try: bool = False) -> NodeSession | None:
        """Stops, after a last try if that is wanted, and returns the session if it has answered."""
        if last_try:
            self._step()
        with self._deciding:
            self._over = True
            return self._resumed

    def _step(self) -> float | None:
        if self._over or self.is_gone:
            return None
        try:
            resumed = self._lost.resume(self._context)
        except (OSError, CoptError) as error:
            if Node.after(error) is Node.GONE:
                self.is_gone = True
            return _PAUSE_SECONDS
        with self._deciding:
            if self._over:
                resumed.link.close()
            else:
                self._resumed, self._over = resumed, True
                self._found.set()
        return None
