"""A file that is read as it is sent, so that a large one is never in memory."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from coptcluster._errors import file_failure
from coptcluster._wire.framing import CHUNK_BYTES


class FileBlob:
    """It may be sent more than once. The caller closes the stream."""

    def __init__(self, file: Path, stream: BinaryIO) -> None:
        self._file = file
        self._stream = stream
        self._stamp = self._current_stamp()

    def __len__(self) -> int:
        return self._stamp[0]

    def chunks(self) -> Iterator[bytes]:
        """Refuses a file that has changed, so that no model is made of two versions."""
        try:
            self._stream.seek(0)
            for start in range(0, len(self), CHUNK_BYTES):
                size = min(CHUNK_BYTES, len(self) - start)
                chunk = self._stream.read(size)
                if len(chunk) < size or self._current_stamp() != self._stamp:
                    raise OSError("it changed while it was being sent")
                yield chunk
        except OSError as error:
            # An OSError would be taken for the loss of the link.
            raise file_failure("read", self._file, error) from None

    def _current_stamp(self) -> tuple[int, int]:
        status = os.fstat(self._stream.fileno())
        return status.st_size, status.st_mtime_ns
