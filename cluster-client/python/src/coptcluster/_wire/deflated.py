"""The compressed form of a frame: its plain length, and a zlib stream."""

import zlib

from coptcluster._wire.messages import Frame

# A smaller frame saves too little to be worth the work.
MIN_BYTES = 4096
DAMAGED = "a compressed frame is damaged"

_SIZE_BYTES = 4
_FASTEST = 1
_BULK = frozenset({"upload", "data", "job_event", "callback_question", "submit"})


def suits(frame: Frame) -> bool:
    """Never one with a secret, since the compressed length would tell something about it."""
    wishes = frame.submit.wishes
    return frame.WhichOneof("body") in _BULK and not (
        wishes.allocation_secret or wishes.ticket or wishes.lenders
    )


def deflate(body: bytes | memoryview) -> bytes | None:
    """None unless that saves a tenth."""
    packed = len(body).to_bytes(_SIZE_BYTES, "big") + zlib.compress(body, _FASTEST)
    return packed if len(packed) <= len(body) - len(body) // 10 else None


def inflate(packed: bytes | memoryview, max_bytes: int) -> bytes:
    size = int.from_bytes(packed[:_SIZE_BYTES], "big")
    if size > max_bytes:
        raise OSError(f"a compressed frame of {size} bytes is over the limit of {max_bytes}")
    stream = zlib.decompressobj()
    try:
        # One byte more shows a stream that is too long, and a limit of 0 would be no limit.
        body = stream.decompress(packed[_SIZE_BYTES:], size + 1)
    except zlib.error as error:
        raise OSError(DAMAGED) from error
    if len(body) != size or not stream.eof or stream.unused_data:
        raise OSError(DAMAGED)
    return body
