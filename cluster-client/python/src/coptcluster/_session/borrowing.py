"""One request's tries to take the place of idle sessions of this process, which skips the queue."""

from collections.abc import Callable
from contextlib import ExitStack

from coptcluster._errors import CoptError
from coptcluster._link.context import ClientContext
from coptcluster._session import lending_sessions
from coptcluster._session.node_session import NodeSession
from coptcluster._settings.address import Address
from coptcluster._wire.messages import Frame, ResumeSession

# So many fit into a request, beside all else that it may hold.
_MAX_LENDERS = 32


class Borrowing:
    def __init__(self, context: ClientContext, request: Callable[[], Frame]) -> None:
        # The session that an offer has won, if one has.
        self.won: NodeSession | None = None
        self._context = context
        self._request = request
        # What each node was last offered in vain. Asking again would only cost it a login.
        self._declined: dict[Address, list[ResumeSession]] = {}

    def succeeds(self, queue_has_moved: bool) -> bool:
        """For a request in the queue. If that has moved, a node may take what it has declined."""
        if queue_has_moved:
            self._declined.clear()
        # It will try again, and must not miss its own answer while another's offer is slow.
        return not lending_sessions.offering.locked() and self.offer() and self.won is not None

    def offer(self) -> bool:
        """Offers each node its idle sessions. False if there was nothing new to offer."""
        with lending_sessions.offering, ExitStack() as held:
            by_node: dict[Address, list[ResumeSession]] = {}
            for session in lending_sessions.served_by(self._context.settings.servers):
                if idle := held.enter_context(session.held_if_idle()):
                    by_node.setdefault(idle.address, []).append(idle.proof)
            fresh = [offer for offer in by_node.items() if offer not in self._declined.items()]
            for node, lenders in fresh:
                self.won = self.won or self._offer_at(node, lenders)
            return bool(fresh)

    def _offer_at(self, node: Address, lenders: list[ResumeSession]) -> NodeSession | None:
        request = self._request()
        request.open_session.wait_millis = 0
        request.open_session.lenders.extend(lenders[:_MAX_LENDERS])
        try:
            return NodeSession.take(self._context, node, request)
        except (OSError, CoptError):
            self._declined[node] = lenders
            return None
