"""Gets a request about a batch job to the job's home, and sees it through that node's restart."""

from collections.abc import Generator, Iterator
from contextlib import closing

from coptcluster._batch.questions import Persistence, Question
from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._link.context import ClientContext
from coptcluster._link.retry_budget import RetryBudget
from coptcluster._link.server_link import require_no_fault
from coptcluster._link.stop import StopSignal
from coptcluster._settings.address import Address
from coptcluster._wire.framing import DEFAULT_PORT
from coptcluster._wire.messages import Frame

_RETRY_SECONDS = 0.25
_PASSING = (Code.UNREACHABLE, Code.SHUTTING_DOWN, Code.TOO_MANY_CONNECTIONS)


class NodeFinder:
    def __init__(self, context: ClientContext, request: Question) -> None:
        self._context = context
        self._request = request
        credentials = context.settings.credentials
        self._credentials = credentials.proving_secret() if request.as_owner else credentials
        self._servers = context.settings.servers
        self._deadline = context.clock.now() + context.settings.wait_seconds
        self._has_connected = False
        self._retries = RetryBudget()
        self._pause_seconds = _RETRY_SECONDS

    def answers(self) -> Generator[Frame, None, None]:
        """Yields each answer before Done. What the caller raises is never taken for a lost link."""
        while True:
            faults = []
            self._pause_seconds = _RETRY_SECONDS
            for server in self._servers:
                try:
                    yield from self._ask_at(server)
                    return
                except OSError as error:
                    faults.append(f"cluster server {server} is unreachable ({describe(error)})")
                except CoptError as error:
                    if error.retcode not in _PASSING:
                        raise
                    faults.append(error.message)
                if self._servers == (server,):
                    break
            if self._context.clock.now() >= self._deadline:
                raise refusal(Code.UNREACHABLE, ", ".join(faults))
            # Ctrl-C ends it with KeyboardInterrupt.
            self._context.clock.pause(self._pause_seconds, StopSignal())

    def _ask_at(self, server: Address) -> Iterator[Frame]:
        redirect = yield from self._talk(server)
        if redirect is None:
            return
        try:
            home = Address.parse(redirect, DEFAULT_PORT)
            if home is None or (yield from self._talk(home)) is not None:
                raise OSError("it does not answer at that address")
        except OSError as error:
            message = f"the job's home, {redirect}, is unreachable ({describe(error)})"
            raise refusal(Code.UNREACHABLE, message) from None

    def _talk(self, server: Address) -> Generator[Frame, None, str | None]:
        """Returns the address that the node redirects to, if it does."""
        request = self._request
        notices = None if self._has_connected else self._context.notices
        with closing(self._context.dialler(server, self._credentials, notices)) as link:
            self._has_connected = True
            if request.persistence is Persistence.SAME_SERVER:
                self._servers = (server,)
            exchange, news = None, False
            try:
                with request.send(link) as exchange:
                    while not (frame := exchange.next()).HasField("done"):
                        if frame.HasField("redirect"):
                            return frame.redirect.address
                        news |= request.take(frame)
                        yield frame
                return None
            except (OSError, CoptError) as failure:
                if isinstance(failure, OSError):
                    require_no_fault(failure)
                elif failure.retcode != Code.SHUTTING_DOWN:
                    raise
                waited = request.waits and exchange is not None and exchange.heard_heartbeat
                self._allow_retry(server, failure, news or waited)
                raise

    def _allow_retry(self, server: Address, failure: OSError | CoptError, news: bool) -> None:
        fault = f"lost the connection to {server} ({describe(failure)})"
        pause = self._retries.after_loss(news, stopped=False)
        if pause is None:
            raise refusal(Code.CONNECTION_LOST, f"{fault} too many times") from None
        self._context.notices.warning(f"{fault}; trying again")
        self._pause_seconds = pause
        self._deadline = self._context.clock.now() + self._context.settings.reconnect_seconds
