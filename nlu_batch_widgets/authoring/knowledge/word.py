"""Word documents, with each paragraph under its headings."""

from collections.abc import Iterator

from ...formats.source import Source
from ...formats.word import parts_of
from .passages import Block, Outline, table_lines


def word_blocks(source: Source) -> Iterator[Block]:
    outline = Outline()
    for part in parts_of(source):
        if "rows" in part:
            yield from map(outline.block, table_lines(part["rows"]))
        elif part["level"] is not None:
            outline.enter(part["level"], part["text"])
        elif not part["is_navigation"]:
            yield outline.block(part["text"])
