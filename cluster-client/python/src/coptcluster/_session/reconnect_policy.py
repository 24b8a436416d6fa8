"""What to do while a session's link is lost. Times are passed in, as seconds since the loss."""

from dataclasses import dataclass
from enum import Enum, auto

from coptcluster._errors import Code, CoptError

# A node keeps a session whose connection closed for this long, so a port gets as long to open.
_CLOSED_PORT_SECONDS = 3
# How long a node that does not answer may still be alive, before its work is started again.
_SILENT_NODE_SECONDS = 20
_EARLY_PAUSE_SECONDS = 0.2
_LATE_PAUSE_SECONDS = 1


class Node(Enum):
    """What the last try to resume the session met."""

    # It may be alive, behind a network that is down.
    SILENT = auto()
    # Nothing listens on its port, or soon nothing will. A stored result outlives that.
    CLOSED = auto()
    # It has said that the session is over.
    GONE = auto()

    @classmethod
    def after(cls, failure: OSError | CoptError) -> "Node":
        if isinstance(failure, CoptError):
            return cls.answering(failure.retcode)
        return cls.CLOSED if isinstance(failure, ConnectionRefusedError) else cls.SILENT

    @classmethod
    def answering(cls, code: int) -> "Node":
        if code in (Code.TOO_MANY_CONNECTIONS, Code.CONNECTION_LOST):
            return cls.SILENT
        return cls.CLOSED if code == Code.SHUTTING_DOWN else cls.GONE


@dataclass(frozen=True)
class ReconnectPolicy:
    # Whether a new session will do.
    may_move: bool
    reconnect_seconds: float
    wait_seconds: float

    def asks_others(self, node: Node, seconds: float) -> bool:
        return self.may_move and (node is not Node.SILENT or seconds > _SILENT_NODE_SECONDS)

    def gives_up(self, node: Node, seconds_outside_queues: float) -> bool:
        return seconds_outside_queues >= self.patience_seconds(node)

    def patience_seconds(self, node: Node) -> float:
        if self.may_move:
            least = 0 if node is Node.SILENT else _CLOSED_PORT_SECONDS
            return max(least, self.reconnect_seconds, self.wait_seconds)
        if node is Node.SILENT:
            return self.reconnect_seconds
        return _CLOSED_PORT_SECONDS if node is Node.CLOSED else 0

    def pause_seconds(self, seconds: float) -> float:
        return _EARLY_PAUSE_SECONDS if seconds < _CLOSED_PORT_SECONDS else _LATE_PAUSE_SECONDS
