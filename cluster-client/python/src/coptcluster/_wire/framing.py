"""Frames on a byte stream, and the numbers that both ends agree on."""

from google.protobuf.message import DecodeError

from coptcluster._errors import Code, refusal
from coptcluster._wire import deflated
from coptcluster._wire.messages import Frame

VERSION = 1
DEFAULT_PORT = 7878
LENGTH_BYTES = 4
MAX_FRAME_BYTES = 1 << 20
# How much of a blob goes in one frame: small enough that heartbeats pass on a slow link.
CHUNK_BYTES = 1 << 17

# The capability of a side that knows of callbacks which steer a search.
CALLBACKS = "callbacks"
# The capability of a side that takes compressed frames.
DEFLATE = "deflate"
# The bit that marks such a frame, in the length that precedes it.
_DEFLATED = 1 << 31

FOREIGN = "the other side does not speak this protocol"


def encode(frame: Frame) -> bytes:
    body = frame.SerializeToString()
    if len(body) > MAX_FRAME_BYTES:
        raise refusal(Code.LIMIT_EXCEEDED, "the request is larger than a frame's 1 MB")
    return len(body).to_bytes(LENGTH_BYTES, "big") + body


def encode_deflated(packed: bytes) -> bytes:
    return (_DEFLATED | len(packed)).to_bytes(LENGTH_BYTES, "big") + packed


def is_deflated(buffer: bytearray) -> bool:
    """Whether the frame that starts the buffer is compressed."""
    return buffer[0] >= _DEFLATED >> 24


def missing_bytes(buffer: bytearray) -> int:
    """How many more bytes must arrive before anything can be taken; 0 for a whole frame."""
    if len(buffer) < LENGTH_BYTES:
        return LENGTH_BYTES - len(buffer)
    return max(0, _end(buffer) - len(buffer))


def take(buffer: bytearray) -> Frame:
    """Removes the whole frame at the start of the buffer."""
    end = _end(buffer)
    body = bytes(buffer[LENGTH_BYTES:end])
    if is_deflated(buffer):
        body = deflated.inflate(body, MAX_FRAME_BYTES)
    del buffer[:end]
    try:
        return Frame.FromString(body)
    except DecodeError as error:
        raise OSError(FOREIGN) from error


def _end(buffer: bytearray) -> int:
    length = int.from_bytes(buffer[:LENGTH_BYTES], "big") & ~_DEFLATED
    if length > MAX_FRAME_BYTES:
        raise OSError(FOREIGN)
    return LENGTH_BYTES + length
