"""Puts a file together from the chunks that the page sends.

A websocket message holds at most 10 MiB, and a longer one closes the connection without a word.
"""

from dataclasses import dataclass, field

from ...errors import SuiteError

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20
CHUNK_BYTES = 2 * 2**20


@dataclass
class Upload:
    """A file on its way in. One that is too large is refused on its stated size, before any of it is sent."""

    name: str
    size: int
    data: bytearray = field(default_factory=bytearray, repr=False)

    def __post_init__(self) -> None:
        if self.size > MAX_BYTES:
            raise SuiteError(
                f"{self.name} is larger than the {MAX_MEGABYTES} MB that this page takes. "
                "Split it, or use the nlu-batch command or a notebook."
            )

    @property
    def complete(self) -> bool:
        return len(self.data) == self.size

    def add(self, offset: int, chunk: bytes | memoryview) -> None:
        if not chunk or offset != len(self.data) or offset + len(chunk) > self.size:
            raise SuiteError(f"{self.name} did not arrive whole. Choose it again.")
        self.data += chunk
