"""When a link is slow enough for compression to gain. docs/protocol.md gives the rule."""

# What a byte takes at 500 Mbit/s, which is about as fast as one core compresses.
_FAST_NANOS_PER_BYTE = 16
_MAX_CREDIT_NANOS = 250_000_000
_MAX_SKIPPED_FRAMES = 8


class CompressionPolicy:
    """Waiting for the link earns credit, and compressing spends it."""

    def __init__(self) -> None:
        self._credit_nanos = 0
        self._last_skip = 0
        self._frames_to_skip = 0

    def tries_next(self) -> bool:
        """Asked once for each frame that could be compressed."""
        if self._frames_to_skip:
            self._frames_to_skip -= 1
            return False
        return self._credit_nanos > 0

    def tried(self, nanos: int, shrank: bool) -> None:
        # At half price, since the link goes on sending from the system's buffer meanwhile.
        self._earn(-(nanos // 2))
        self._last_skip = 0 if shrank else min(max(1, 2 * self._last_skip), _MAX_SKIPPED_FRAMES)
        self._frames_to_skip = self._last_skip

    def sent(self, wire_bytes: int, waited_nanos: int) -> None:
        self._earn(waited_nanos - wire_bytes * _FAST_NANOS_PER_BYTE)

    def _earn(self, nanos: int) -> None:
        credit = self._credit_nanos + nanos
        self._credit_nanos = max(-_MAX_CREDIT_NANOS, min(credit, _MAX_CREDIT_NANOS))
