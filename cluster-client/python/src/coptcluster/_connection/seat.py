"""A session on one node, and the link that reaches it at present."""

from dataclasses import dataclass

from coptcluster._connection.connector import connect
from coptcluster._connection.link import DismissedError, Link
from coptcluster._errors import Code
from coptcluster._settings.address import Address
from coptcluster._settings.credentials import Credentials
from coptcluster._wire.messages import CloseSession, Failure, Frame, ResumeSession, SessionOpened


@dataclass(frozen=True)
class Seat:
    address: Address
    link: Link
    opened: SessionOpened

    @property
    def session_id(self) -> str:
        return self.opened.session_id

    @property
    def engine(self) -> str:
        return f"{self.opened.engine}:{self.opened.engine_version}"

    @property
    def proof(self) -> ResumeSession:
        """Shows the node that this session is the sender's."""
        return ResumeSession(session_id=self.session_id, resume_secret=self.opened.resume_secret)

    @property
    def has_given_way(self) -> bool:
        """Whether the session gave its token up between two solves, so that no job was lost."""
        dismissal = self.link.dismissal
        return dismissal is not None and dismissal.code == Code.SESSION_ENDED

    def give_way(self) -> None:
        """Returns once the token is free. The session's next solve asks for a new one."""
        reason = Failure(code=Code.SESSION_ENDED, message="the session has returned its token")
        self.link.close_after(Frame(close_session=CloseSession()), DismissedError(reason))
        self.link.await_end()

    @classmethod
    def take(cls, address: Address, credentials: Credentials, request: Frame) -> "Seat":
        """Connects to a node and sends a request that it answers at once with the session."""
        link = connect(address, credentials)
        try:
            with link.ask(request) as exchange:
                answer = exchange.next()
            if not answer.HasField("session_opened"):
                raise OSError(f"the server answered with {answer.WhichOneof('body')}")
            return cls(address, link, answer.session_opened)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and request.HasField("open_session"):
                start_leaving(link)
            else:
                link.close()
            raise

    def resume(self, credentials: Credentials) -> "Seat":
        """The same session on a new link."""
        return self.take(self.address, credentials, Frame(resume_session=self.proof))


def start_leaving(link: Link) -> None:
    """Ends a session or a wait in the queue. The link ends once the token is free."""
    link.close_after(Frame(close_session=CloseSession()))


def leave(link: Link) -> None:
    start_leaving(link)
    link.await_end()
