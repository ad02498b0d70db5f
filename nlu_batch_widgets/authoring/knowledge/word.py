"""Word documents, with each paragraph under its headings."""

import re
from collections.abc import Iterator

from ...formats.archives import opened_zip
from ...formats.confined import parsed_apart
from ...formats.source import Source
from .passages import Block, Outline, table_lines

_ADVICE = {
    "damaged": "is damaged, or not a .docx file ({}). Save it again.",
    "heavy": "Split it into smaller files, or save it as text.",
}


def word_blocks(source: Source) -> Iterator[Block]:
    opened_zip(source)
    outline = Outline()
    for part in parsed_apart(source, "word", advice=_ADVICE):
        if "rows" in part:
            yield from map(outline.block, table_lines(part["rows"]))
        elif heading := re.fullmatch(r"title|heading (\d)", part["style"]):
            outline.enter(int(heading[1] or 0), part["text"])
        elif not part["style"].startswith("toc "):
            yield outline.block(part["text"])
