"""One request for a token: tries the servers in order, queues, and follows a redirect."""

from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._link.context import ClientContext
from coptcluster._link.server_link import ServerLink
from coptcluster._link.stop import StopSignal
from coptcluster._session import lending_sessions
from coptcluster._session.borrowing import Borrowing
from coptcluster._session.node_session import NodeSession, leave, start_leaving
from coptcluster._session.wait_clock import WaitClock
from coptcluster._settings.address import Address
from coptcluster._wire.framing import DEFAULT_PORT
from coptcluster._wire.messages import Frame, Queued, Redirect

_TIMEOUT = "timeout at waiting for server approval"
_RETRY_SECONDS = 0.5
# How often a request that waits looks for a session of this process that has become idle.
_BORROWING_SECONDS = 0.3
_MAX_AVOIDED_NODES = 8
_MAX_LATE_TICKETS = 5
# A try at a node that stays out of reach idles one of its tokens, so tries grow rarer.
_FIRST_AVOIDANCE_SECONDS = 5
_LONGEST_AVOIDANCE_SECONDS = 600
_FOR_EVER_MILLIS = 2**63 - 1


def cancelled() -> CoptError:
    return refusal(Code.CANCELLED, "cancelled while waiting for the server")


class TokenRequest:
    def __init__(
        self, context: ClientContext, engine: str, clock: WaitClock, stop: StopSignal
    ) -> None:
        self._context = context
        self._settings = context.settings
        self._engine = engine
        self._clock = clock
        self._notices = context.notices
        self._stop = stop
        self._faults: dict[Address, str] = {}
        self._avoided: list[str] = []
        self._avoidance_seconds = _FIRST_AVOIDANCE_SECONDS
        self._redirect_fault = ""
        self._late_tickets = 0
        self._queued_since: float | None = None
        # When, by the clock, a server last had this request in its queue.
        self.last_queued = -1.0

    def obtain(self) -> NodeSession:
        """Goes round the servers until one admits or refuses the session, or the time is up."""
        while (granted := self.try_each_server()) is None:
            if self._clock.remaining() == 0:
                first = f"{_TIMEOUT}\n" if self._settings.wait_seconds else ""
                advice = "check that copt_cluster runs there, and Cluster and Port in client.ini"
                raise refusal(Code.UNREACHABLE, f"{first}{self.faults()}; {advice}")
            self._context.clock.pause(min(_RETRY_SECONDS, self._clock.remaining()), self._stop)
            self._clock.tick()
        return granted

    def try_each_server(self) -> NodeSession | None:
        for server in self._settings.servers:
            if self._stop.raised:
                raise cancelled()
            if server not in self._faults:
                self._notices.info(f"connecting to cluster server {server}")
            try:
                return self._enter_or_borrow(server)
            except OSError as error:
                self._faults[server] = describe(error)
            except CoptError as error:
                if error.retcode not in (Code.SHUTTING_DOWN, Code.TOO_MANY_CONNECTIONS):
                    raise self._explained(error) from None
                self._faults[server] = error.message
        return None

    def faults(self) -> str:
        """Empty if there were none."""
        listed = ", ".join(f"{server} ({fault})" for server, fault in self._faults.items())
        return listed and f"cannot reach cluster server {listed}"

    def _explained(self, error: CoptError) -> CoptError:
        if error.retcode == Code.QUEUE_TIMEOUT:
            return refusal(error.retcode, f"{_TIMEOUT}\n{error.message}")
        if error.retcode == Code.NO_TOKEN:
            first = error.message.partition("\n")[0]
            self._notices.warning(f'server error: "{first}", code = {error.retcode}')
        return error

    def _enter_or_borrow(self, server: Address) -> NodeSession:
        borrowing = Borrowing(self._context, self._request)
        granted = None
        while granted is None:
            try:
                granted = self._enter_at(server, borrowing)
            except CoptError as error:
                full = error.retcode in (Code.NO_TOKEN, Code.QUEUE_TIMEOUT)
                if not (full and (borrowing.offer() or lending_sessions.reclaim())):
                    raise
                granted = borrowing.won
        if granted is borrowing.won:
            self._notices.info("an idle Envr of this program lends its token")
        self._notices.info(f"session opened on {granted.opened.node} with engine {granted.engine}")
        return granted

    def _enter_at(self, server: Address, borrowing: Borrowing) -> NodeSession:
        link = self._context.dialler(server, self._settings.credentials, self._notices)
        granted = None
        try:
            while granted is None:
                answer = self._queue(link, borrowing)
                if borrowing.won:
                    granted = borrowing.won
                    leave(link)
                elif answer.HasField("session_opened"):
                    granted = NodeSession(server, link, answer.session_opened)
                else:
                    granted = self._follow(answer.redirect)
        except KeyboardInterrupt:
            # After a mere hang-up, the server would keep a granted token for the client's return.
            start_leaving(link)
            raise
        except BaseException:
            link.close()
            raise
        if granted.link is not link:
            link.close()
        return granted

    def _queue(self, link: ServerLink, borrowing: Borrowing) -> Frame:
        """The server's last answer, which is `queued` if a token was borrowed meanwhile."""
        request = self._request()
        # Nodes that failed are left out only for a while: they may mend, and be the only ones.
        if not self._avoided or self._clock.remaining() <= self._avoidance_seconds:
            return self._await_answer(link, request, borrowing)
        request.open_session.wait_millis = 1000 * self._avoidance_seconds
        try:
            return self._await_answer(link, request, borrowing)
        except CoptError as error:
            if error.retcode == Code.FILTERED:
                # No other node could ever serve it.
                self._context.clock.pause(self._avoidance_seconds, self._stop)
                self._pardon()
                raise OSError(self._redirect_fault) from None
            if error.retcode != Code.QUEUE_TIMEOUT:
                raise
        self._pardon()
        return self._await_answer(link, self._request(), borrowing)

    def _pardon(self) -> None:
        self._avoided.clear()
        self._avoidance_seconds = min(2 * self._avoidance_seconds, _LONGEST_AVOIDANCE_SECONDS)

    def _await_answer(self, link: ServerLink, request: Frame, borrowing: Borrowing) -> Frame:
        try:
            with link.ask(request) as exchange, self._stop.calling(exchange.wake):
                queued = None
                while not self._stop.raised:
                    answer = exchange.poll(min(self._clock.tick(), _BORROWING_SECONDS))
                    if answer is not None and not answer.HasField("queued"):
                        return answer
                    queued = queued if answer is None else answer
                    if queued is not None:
                        # A queue that stands still sends nothing.
                        self.last_queued = self._clock.elapsed()
                        if borrowing.succeeds(answer is not None):
                            return queued
                    if answer is not None:
                        self._announce(answer.queued)
        except KeyboardInterrupt:
            leave(link)
            raise
        leave(link)
        raise cancelled()

    def _announce(self, queued: Queued) -> None:
        if self._queued_since is None:
            self._queued_since = self.last_queued
            self._notices.warning(f"wait in queue of size {queued.queue_size}")
            lending_sessions.reclaim()
        self._notices.info(f"place {queued.place} in the queue: {queued.reason}")

    def _follow(self, redirect: Redirect) -> NodeSession | None:
        """None if this client cannot use that node, and should ask for another."""
        node = Address.parse(redirect.address, DEFAULT_PORT)
        if node is None:
            raise OSError(f"sent on to '{redirect.address}', which is no address")
        self._notices.info(f"connecting to cluster server {node}")
        try:
            return NodeSession.take(self._context, node, self._request(redirect.ticket))
        except OSError as error:
            fault = describe(error)
        except CoptError as error:
            fault = error.message
            if error.retcode == Code.BAD_TICKET and self._late_tickets < _MAX_LATE_TICKETS:
                self._late_tickets += 1
                return None  # The node is not to blame.
        self._notices.warning(f"cannot use node {node}: {fault}")
        self._redirect_fault = f"it sent this client on to {node}: {fault}"
        if redirect.address in self._avoided or len(self._avoided) >= _MAX_AVOIDED_NODES:
            raise OSError(self._redirect_fault)
        self._avoided.append(redirect.address)
        return None

    def _request(self, ticket: str = "") -> Frame:
        frame = Frame(open_session=self._settings.requirements)
        request = frame.open_session
        request.engine = self._engine
        request.named_no_engine = not self._settings.requirements.engine
        request.ticket = ticket
        request.avoid.extend(self._avoided)
        # A request that may wait never asks for "now or never", which has its own refusal.
        least = 1 if self._settings.wait_seconds else 0
        request.wait_millis = max(least, int(min(1000 * self._clock.remaining(), _FOR_EVER_MILLIS)))
        if self._queued_since is not None:
            request.waited_millis = int(1000 * (self._clock.elapsed() - self._queued_since))
        return frame
