"""Cuts a blob into Upload frames: ranges of a blob that the server has, and new bytes."""

from collections.abc import Iterator

import numpy as np

from coptcluster._wire.bundle import BYTE, Array, Bundle, padded
from coptcluster._wire.file_blob import FileBlob
from coptcluster._wire.framing import CHUNK_BYTES
from coptcluster._wire.messages import Frame

Payload = Bundle | bytes | FileBlob
# New bytes, or the range of the base to copy.
Span = memoryview | range

# Arrays are compared in blocks of this size: near the cost of describing a range.
_BLOCK_BYTES = 64
_PIECE_BYTES = 32


def size_of(payload: Payload) -> int:
    return payload.size if isinstance(payload, Bundle) else len(payload)


def frames(
    blob_id: int, payload: Payload, base_id: int = 0, base: Bundle | None = None
) -> Iterator[Frame]:
    def empty() -> Frame:
        frame = Frame()
        frame.upload.blob_id = blob_id
        frame.upload.size = size_of(payload)
        frame.upload.base_id = 0 if base is None else base_id
        return frame

    frame, filled = empty(), 0
    for span in _spans(payload, base):
        for start in [0] if isinstance(span, range) else range(0, len(span), CHUNK_BYTES):
            if filled >= CHUNK_BYTES:
                yield frame
                frame, filled = empty(), 0
            if isinstance(span, range):
                frame.upload.pieces.add(copy_offset=span.start, copy_length=len(span))
            else:
                data = bytes(span[start : start + CHUNK_BYTES])
                frame.upload.pieces.add(data=data)
                filled += len(data)
            filled += _PIECE_BYTES
    yield frame


def chunks(payload: Payload) -> Iterator[bytes]:
    """The whole blob, in parts that each fit a frame."""
    for span in _spans(payload, None):
        for start in range(0, len(span), CHUNK_BYTES):
            yield bytes(span[start : start + CHUNK_BYTES])


def _spans(payload: Payload, base: Bundle | None) -> Iterator[Span]:
    if isinstance(payload, FileBlob):
        yield from (memoryview(chunk) for chunk in payload.chunks())
        return
    if not isinstance(payload, Bundle):
        yield memoryview(payload)
        return
    yield memoryview(payload.header)
    for tag, array in payload.arrays.items():
        if base is None or tag not in base:
            yield array.view(BYTE).data
        else:
            yield from _difference(base[tag].view(BYTE), base.offsets[tag], array.view(BYTE))
        yield memoryview(bytes(padded(array.nbytes) - array.nbytes))


def _difference(earlier: Array, offset: int, later: Array) -> Iterator[Span]:
    shared = min(earlier.size, later.size) // _BLOCK_BYTES * _BLOCK_BYTES
    words_agree = earlier[:shared].view(np.uint64) == later[:shared].view(np.uint64)
    # A block has eight words, whose eight flags read as one number.
    blocks_agree = words_agree.view(np.uint64) == 0x0101010101010101
    edges = np.flatnonzero(np.diff(blocks_agree, prepend=False, append=False)) * _BLOCK_BYTES
    position = 0
    for start, end in edges.reshape(-1, 2).tolist():
        yield later[position:start].data
        yield range(offset + start, offset + end)
        position = end
    yield later[position:].data
