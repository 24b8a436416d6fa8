"""Compresses what one link sends, while its policy sees a gain."""

import ipaddress
import socket
import time
from collections.abc import Callable

from coptcluster._link.compression_policy import CompressionPolicy
from coptcluster._wire import deflated, framing
from coptcluster._wire.messages import Frame, Welcome


class Compressor:
    """For one thread at a time: the one that writes to the socket."""

    def __init__(self, nanos: Callable[[], int] = time.perf_counter_ns) -> None:
        self._nanos = nanos
        self._policy = CompressionPolicy()
        self._held_since: int | None = None

    def pack(self, encoded: bytes) -> bytes:
        """What to send for one frame that `framing.encode` has made."""
        if len(encoded) - framing.LENGTH_BYTES < deflated.MIN_BYTES:
            return encoded
        if not self._policy.tries_next():
            return encoded
        began = self._nanos()
        body = encoded[framing.LENGTH_BYTES :]
        if not deflated.suits(Frame.FromString(body)):
            return encoded
        packed = deflated.deflate(body)
        self._policy.tried(self._nanos() - began, packed is not None)
        return encoded if packed is None else framing.encode_deflated(packed)

    def note_send(self, taken_bytes: int, left_bytes: int) -> None:
        """Follows each try to send, also one of which the socket took nothing."""
        now = self._nanos()
        self._policy.sent(taken_bytes, 0 if self._held_since is None else now - self._held_since)
        self._held_since = now if left_bytes else None


def compressor_for(connection: socket.socket, welcome: Welcome) -> Compressor | None:
    """None for a server that cannot inflate, or that is on this machine."""
    if framing.DEFLATE not in welcome.capabilities:
        return None
    near, far = connection.getsockname()[0], connection.getpeername()[0]
    is_local = far == near or ipaddress.ip_address(far.removeprefix("::ffff:")).is_loopback
    return None if is_local else Compressor()
