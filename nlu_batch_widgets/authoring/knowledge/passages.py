"""Puts a document's paragraphs and table rows together into passages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

LONGEST = 1_500
_LONGEST_HEADING = 300
# The best places to cut come first.
_CUTS = [re.compile(pattern) for pattern in (r"\n", r"[.!?…]\s|[。！？]", r"\s")]


class Block(NamedTuple):
    """A paragraph or a table's row."""

    place: str
    text: str
    heading: str = ""
    """What a passage of it starts with. In an FAQ, that is the question."""


class Outline:
    """The headings that the reader is under."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, title: str) -> None:
        self._open = [*(each for each in self._open if each[0] < level), (level, " ".join(title.split()))]

    def block(self, text: str) -> Block:
        path = " › ".join(title for _, title in self._open)[-_LONGEST_HEADING:]
        return Block(path, text, path)


def table_lines(rows: Iterable[Sequence[str | None]]) -> Iterator[str]:
    """Name each cell by its column, so that a row still makes sense far from the table's head."""
    tidy = ([" ".join((cell or "").split()) for cell in row] for row in rows)
    stretches = [list(stretch) for is_filled, stretch in groupby(tidy, any) if is_filled]
    head: list[str] | None = None
    for stretch in stretches:
        # Titles above the head have one cell.
        first = next((place for place, row in enumerate(stretch) if sum(map(bool, row)) > 1), len(stretch))
        yield from (" ".join(filter(None, row)) for row in stretch[:first])
        if not (body := stretch[first:]):
            continue
        if head is None:
            has_rows = len(body) > 1 or stretch is not stretches[-1]
            head = body.pop(0) if has_rows and _may_be_a_head(body[0]) else []
            # A head with nothing right below it may be a row like any other.
            yield from [" | ".join(filter(None, head))] * bool(head and not body)
        elif _may_be_a_head(body[0]):
            # After a gap this may be another table, and no name is better than a wrong one.
            head = []
        for row in body:
            named = zip(chain(head, repeat("")), row, strict=False)
            cells = (f"{name}: {cell}" if name else cell for name, cell in named if cell)
            yield ("; " if head else " | ").join(cells)


def _may_be_a_head(row: Sequence[str]) -> bool:
    """A table with no head, as in "Monday | 9 to 5", gives its first row away by a figure or an address."""
    values = [cell for cell in row if re.match(r"\W*\d|.*(?:\w@\w|://)", cell)]
    return not values or (len(values) > 1 and all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in values))


def passages(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    """Yield the place and text of each passage. None runs from one place into the next."""
    for (place, heading), together in groupby(blocks, lambda block: (block.place, block.heading)):
        room, lines, size = LONGEST - len(heading), list[str](), 0
        for piece in (piece for block in together for piece in _pieces(block.text, room)):
            if size + len(piece) >= room and lines:
                yield place, "\n".join([heading, *lines]).strip()
                lines, size = [], 0
            lines.append(piece)
            size += len(piece) + 1
        if lines:
            yield place, "\n".join([heading, *lines]).strip()


def _pieces(text: str, room: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + room - 1
        if end < len(text):
            cuts = (
                found.end() for cut in _CUTS for found in [*cut.finditer(text, start + room // 3, end)][-1:]
            )
            end = next(cuts, end)
        if piece := text[start:end].strip():
            yield piece
        start = end
