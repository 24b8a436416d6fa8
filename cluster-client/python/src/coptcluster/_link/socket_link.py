"""A link over a socket."""

import os
import selectors
import socket
import ssl
import struct
import sys
import threading
import time
from collections import deque
from contextlib import suppress

from coptcluster._link.compressor import compressor_for
from coptcluster._link.server_link import ServerLink, started_links
from coptcluster._wire import framing
from coptcluster._wire.messages import Frame, Heartbeat, Welcome

_MAX_WAITING_FRAMES = 16
_READ_BYTES = 1 << 18
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
_HEARTBEAT = framing.encode(Frame(heartbeat=Heartbeat()))
_RESET_ON_CLOSE = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
# Unlike epoll, these keep no state in the kernel that a forked child would share.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

CLOSED_BY_PEER = "the other side closed the connection"


class SocketLink(ServerLink):
    """One thread does all reading and writing, and others only queue frames.

    So Ctrl-C cannot tear a frame, a finaliser never blocks, and OpenSSL sees a single thread.
    """

    def __init__(self, connection: socket.socket, welcome: Welcome) -> None:
        super().__init__(welcome.capabilities)
        self._socket = connection
        self._compressor = compressor_for(connection, welcome)
        self._heartbeat_seconds = welcome.heartbeat_millis / 1000
        self._silence_seconds = welcome.silence_millis / 1000
        self._inbox = memoryview(bytearray(_READ_BYTES))
        self._received = bytearray()
        self._outbox: deque[bytes] = deque()
        self._unsent = memoryview(b"")
        self._has_room = threading.Event()
        self._ended = threading.Event()
        self._bell, self._bell_push = socket.socketpair()
        for end in (connection, self._bell, self._bell_push):
            end.setblocking(False)

    def start(self) -> None:
        """Hands the socket to the link's thread. From now on only `close` may close it."""
        if (links := started_links.get()) is not None:
            links.append(self)
        _LINKS.add(self)
        threading.Thread(target=self._serve, name="coptcluster-link", daemon=True).start()

    def enqueue(self, frame: Frame) -> None:
        self._outbox.append(framing.encode(frame))

    def has_room(self) -> bool:
        self._has_room.clear()
        if len(self._outbox) > 1:
            self._wake()
        self._require_live()
        return len(self._outbox) < _MAX_WAITING_FRAMES or self._has_room.wait(0.1)

    def await_end(self, seconds: float | None = None) -> None:
        self._ended.wait(seconds)

    def disown(self) -> None:
        """Closes this process's sockets and sends nothing."""
        for end in (self._socket, self._bell, self._bell_push):
            end.close()

    def _wake(self) -> None:
        with suppress(OSError):
            self._bell_push.send(b"!")

    def _serve(self) -> None:
        try:
            self._pump()
        except OSError as error:
            self.close(error)
        finally:
            # Running out of memory here must not leave callers waiting for good.
            loss = self.loss = self.loss or OSError("the client could not take what was sent")
            self.disown()
            _LINKS.discard(self)
            self._fail_exchanges(loss)
            self._ended.set()
        self.when_lost()

    def _pump(self) -> None:
        selector = _Selector()
        selector.register(self._bell, selectors.EVENT_READ)
        selector.register(self._socket, selectors.EVENT_READ)
        heard = beaten = time.monotonic()
        awaits_room = may_hold_more = False
        while self.loss is None:
            now = time.monotonic()
            if now - beaten >= self._heartbeat_seconds and not self._unsent:
                beaten = now
                self._outbox.append(_HEARTBEAT)
            may_write_more = self._write() and bool(self._unsent or self._outbox)
            if awaits_room != bool(self._unsent):
                awaits_room = not awaits_room
                writing = selectors.EVENT_WRITE if awaits_room else 0
                selector.modify(self._socket, selectors.EVENT_READ | writing)
            is_silent = now - heard > self._silence_seconds
            due = self._heartbeat_seconds - (0 if self._unsent else now - beaten)
            at_once = may_write_more or may_hold_more or is_silent
            # Each system call hands the interpreter to another thread, so none is made in vain.
            ready = [key.fileobj for key, _ in selector.select(0 if at_once else due)]
            if self._bell in ready:
                self._bell.recv(4096)
            has_read = (may_hold_more or self._socket in ready) and self._read()
            # The selector does not see what OpenSSL has taken from the socket.
            may_hold_more = has_read and isinstance(self._socket, ssl.SSLSocket)
            if has_read:
                heard = time.monotonic()
            elif is_silent:
                # A server waits longer for a client whose link was reset than for one that hung up.
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
                raise TimeoutError

    def _write(self) -> bool:
        if not self._unsent:
            batch = bytearray()
            while self._outbox and len(batch) < framing.CHUNK_BYTES:
                encoded = self._outbox.popleft()
                batch += self._compressor.pack(encoded) if self._compressor else encoded
            if not batch:
                return False
            self._unsent = memoryview(batch)
            self._has_room.set()
        try:
            taken = self._socket.send(self._unsent)
        except _WOULD_BLOCK:
            taken = 0
        except OSError:
            while self._read():  # The server may have said why it hung up.
                pass
            raise
        self._unsent = self._unsent[taken:]
        if self._compressor:
            self._compressor.note_send(taken, len(self._unsent))
        return taken > 0

    def _read(self) -> bool:
        try:
            size = self._socket.recv_into(self._inbox)
        except _WOULD_BLOCK:
            return False
        if not size:
            raise OSError(CLOSED_BY_PEER)
        self._received += self._inbox[:size]
        while not framing.missing_bytes(self._received):
            self._sort(framing.take(self._received))
        return True


# Not a weak set, whose callbacks would swallow a Ctrl-C and print its traceback.
_LINKS: set[SocketLink] = set()


def _disown_all() -> None:
    """A child that kept its parent's sockets open would hide the parent's death from the server."""
    for link in list(_LINKS):
        link.disown()
    _LINKS.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
