"""Bytes that arrive in parts, over any number of links."""

from coptcluster._errors import Code, refusal


class IncomingBytes:
    def __init__(self) -> None:
        self.data = bytearray()
        self._size = 0
        # A server may begin again at 0. What it then repeats is no news.
        self._most = 0

    @property
    def is_whole(self) -> bool:
        return len(self.data) == self._size

    def go_on_at(self, offset: int, size: int) -> None:
        """Takes the server's word on where the next part belongs, and on the size of the whole."""
        if offset and (offset, size) != (len(self.data), self._size):
            raise refusal(Code.PROTOCOL, "the server left out data that has not arrived")
        del self.data[offset:]
        self._size = size

    def add(self, part: bytes) -> bool:
        """Whether more has now arrived than ever before."""
        if len(self.data) + len(part) > self._size:
            raise refusal(Code.PROTOCOL, "the server sent more data than it announced")
        self.data += part
        most, self._most = self._most, max(self._most, len(self.data))
        return self._most > most
