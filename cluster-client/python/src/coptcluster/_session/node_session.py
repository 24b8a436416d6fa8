"""A session on one node, and the link that reaches it at present."""

from dataclasses import dataclass

from coptcluster._errors import Code
from coptcluster._link.context import ClientContext
from coptcluster._link.server_link import DismissedError, ServerLink
from coptcluster._settings.address import Address
from coptcluster._wire.messages import CloseSession, Failure, Frame, ResumeSession, SessionOpened

TOKEN_RETURNED = Failure(code=Code.SESSION_ENDED, message="the session has returned its token")


@dataclass(frozen=True)
class NodeSession:
    address: Address
    link: ServerLink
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

    def close(self) -> bool:
        """Returns once the token is free, or False if the link was lost before that was sure."""
        self.link.close_after(Frame(close_session=CloseSession()), DismissedError(TOKEN_RETURNED))
        self.link.await_end()
        dismissal = self.link.dismissal
        return dismissal is not None and dismissal.code == Code.SESSION_ENDED

    @classmethod
    def take(cls, context: ClientContext, address: Address, request: Frame) -> "NodeSession":
        """Connects to a node and sends a request that it answers at once with the session."""
        link = context.dialler(address, context.settings.credentials, None)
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

    def resume(self, context: ClientContext) -> "NodeSession":
        """The same session on a new link."""
        return self.take(context, self.address, Frame(resume_session=self.proof))


def start_leaving(link: ServerLink) -> None:
    """Ends a session or a wait in the queue. The link ends once the token is free."""
    link.close_after(Frame(close_session=CloseSession()))


def leave(link: ServerLink) -> None:
    start_leaving(link)
    link.await_end()
