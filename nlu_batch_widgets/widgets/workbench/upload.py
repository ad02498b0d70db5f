"""Puts a file together from the chunks that the page sends.

A websocket message holds at most 10 MiB, and a longer one closes the connection without a word.
"""

import io

from ...errors import SuiteError

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20
CHUNK_BYTES = 2 * 2**20


class Upload:
    """A file on its way in. One that is too large is refused on its stated size, before any of it is sent."""

    def __init__(self, name: str, size: int) -> None:
        if not 0 <= size <= MAX_BYTES:
            raise SuiteError(
                f"{name} is larger than the {MAX_MEGABYTES} MB that this page takes. "
                "Split it into smaller files, or ask whoever runs this dashboard to add it."
            )
        self.name, self.size = name, size
        self._received = io.BytesIO()

    def add(self, offset: int, chunk: bytes | memoryview) -> None:
        if not chunk or offset != self._received.tell() or offset + len(chunk) > self.size:
            raise self._broken()
        self._received.write(chunk)

    @property
    def content(self) -> bytes:
        if self._received.tell() != self.size:
            raise self._broken()
        return self._received.getvalue()

    def opened(self) -> io.BytesIO:
        """Readers get the bytes and never a path, so the name is only ever a word in their messages."""
        file = io.BytesIO(self.content)
        file.name = self.name
        return file

    def _broken(self) -> SuiteError:
        return SuiteError(f"{self.name} did not arrive whole. Choose it again.")
