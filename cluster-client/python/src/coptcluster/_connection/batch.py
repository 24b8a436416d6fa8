"""Gets a request about a batch job to the job's home, and sees it through that node's restart."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from enum import Enum, auto

from coptcluster._connection.connector import connect
from coptcluster._connection.exchange import Exchange
from coptcluster._connection.link import Link
from coptcluster._errors import Code, CoptError, describe, refusal
from coptcluster._settings.address import Address
from coptcluster._settings.client import Settings
from coptcluster._settings.notices import Notices
from coptcluster._wire import uploads
from coptcluster._wire.framing import DEFAULT_PORT
from coptcluster._wire.messages import Data, Frame, Submit

_RETRY_SECONDS = 0.25
_MAX_QUICK_LOSSES = 50
_HEALTHY_SECONDS = 60
_PASSING = (Code.UNREACHABLE, Code.SHUTTING_DOWN, Code.TOO_MANY_CONNECTIONS)

# Sends a request. After a lost connection it is called again, and must carry on.
Asking = Callable[[Link], Exchange]


class Persistence(Enum):
    """What a request does when its connection is lost."""

    NONE = auto()
    # It tries for ReconnectTime, at any server.
    ANY_SERVER = auto()
    # The same, at that server alone: another would not know what this one has taken.
    SAME_SERVER = auto()


def submitting(submit: Submit, model: uploads.Payload) -> Asking:
    def ask(link: Link) -> Exchange:
        chunks = uploads.chunks(model)
        submit.model_size, submit.data = uploads.size_of(model), next(chunks)
        request = Frame(submit=submit)
        exchange = link.ask(request)
        for chunk in chunks:
            while not link.has_room():
                pass
            link.post(Frame(request_id=request.request_id, data=Data(data=chunk)))
        return exchange

    return ask


class HomeFinder:
    def __init__(
        self, settings: Settings, notices: Notices, persistence: Persistence, as_owner: bool
    ) -> None:
        self._settings = settings
        credentials = settings.credentials
        self._credentials = credentials.proving_secret() if as_owner else credentials
        self._notices = notices
        self._persistence = persistence
        self._servers = settings.servers
        self._deadline = time.monotonic() + settings.wait_seconds
        self._has_connected = False
        self._quick_losses = 0

    def answers(self, ask: Asking) -> Generator[Frame, None, None]:
        """Yields each answer before Done. What the caller raises is never taken for a lost link."""
        while True:
            faults = []
            for server in self._servers:
                try:
                    yield from self._ask_at(server, ask)
                    return
                except OSError as error:
                    faults.append(f"cluster server {server} is unreachable ({describe(error)})")
                except CoptError as error:
                    if error.retcode not in _PASSING:
                        raise
                    faults.append(error.message)
                if self._servers == (server,):
                    break
            if time.monotonic() >= self._deadline:
                raise refusal(Code.UNREACHABLE, ", ".join(faults))
            time.sleep(_RETRY_SECONDS)

    def _ask_at(self, server: Address, ask: Asking) -> Iterator[Frame]:
        redirect = yield from self._talk(server, ask)
        if redirect is None:
            return
        try:
            home = Address.parse(redirect, DEFAULT_PORT)
            if home is None or (yield from self._talk(home, ask)) is not None:
                raise OSError("it does not answer at that address")
        except OSError as error:
            message = f"the job's home, {redirect}, is unreachable ({describe(error)})"
            raise refusal(Code.UNREACHABLE, message) from None

    def _talk(self, server: Address, ask: Asking) -> Generator[Frame, None, str | None]:
        """Returns the address that the node redirects to, if it does."""
        notices = None if self._has_connected else self._notices
        with closing(connect(server, self._credentials, notices)) as link:
            self._has_connected, connected = True, time.monotonic()
            if self._persistence is Persistence.SAME_SERVER:
                self._servers = (server,)
            try:
                with ask(link) as exchange:
                    while not (frame := exchange.next()).HasField("done"):
                        if frame.HasField("redirect"):
                            return frame.redirect.address
                        yield frame
                return None
            except OSError as lost:
                if self._persistence is not Persistence.NONE:
                    fault = f"lost the connection to {server} ({describe(lost)})"
                    self._notices.warning(f"{fault}; trying again")
                    self._renew_patience(time.monotonic() - connected)
                raise

    def _renew_patience(self, lasted_seconds: float) -> None:
        """Connections that die young get no new patience for ever, so that none can loop."""
        self._quick_losses = 0 if lasted_seconds > _HEALTHY_SECONDS else self._quick_losses + 1
        if self._quick_losses <= _MAX_QUICK_LOSSES:
            self._deadline = time.monotonic() + self._settings.reconnect_seconds
