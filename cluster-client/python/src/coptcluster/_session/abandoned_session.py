"""Ends a session that the client has left without a word, and that may still hold a token."""

import math

from coptcluster._errors import CoptError
from coptcluster._link.context import ClientContext
from coptcluster._session.node_session import NodeSession
from coptcluster._session.reconnect_policy import Node

_FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 30.0
# A port that refuses for this long has no daemon behind it, and so no job.
_CLOSED_PORT_SECONDS = 20
# By then the node has ended the session itself.
_LIFETIME_SECONDS = 12 * 3600


class AbandonedSession:
    """It keeps trying to reach the node, in the background."""

    def __init__(self, context: ClientContext, left: NodeSession) -> None:
        self.proof = left.proof
        self.may_live = True
        self._context = context
        self._left = left
        self._left_at = context.clock.now()
        self._closed_since = math.inf
        self._pause_seconds = _FIRST_PAUSE_SECONDS
        context.clock.repeat("abandoned", self._pause_seconds, self._step)

    def _step(self) -> float | None:
        node = self._try_to_close()
        now = self._context.clock.now()
        self._closed_since = min(self._closed_since, now) if node is Node.CLOSED else math.inf
        self.may_live = (
            node is not Node.GONE
            and now - self._closed_since < _CLOSED_PORT_SECONDS
            and now - self._left_at < _LIFETIME_SECONDS
        )
        self._pause_seconds = min(2 * self._pause_seconds, _LONGEST_PAUSE_SECONDS)
        return self._pause_seconds if self.may_live else None

    def _try_to_close(self) -> Node:
        try:
            return Node.GONE if self._left.resume(self._context).close() else Node.SILENT
        except (OSError, CoptError) as error:
            return Node.after(error)
