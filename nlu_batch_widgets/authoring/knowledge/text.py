"""Plain text and Markdown."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ...formats.source import Source
from .passages import Block, Outline, table_lines

MOST_NESTING = 64
"""A list and its item are a level each."""

# Front matter and comments, which no reader of the page sees.
_UNSHOWN = re.compile(r"\A---\r?\n\w+:.*?\n---(?=\r?\n)|^<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)


def text_blocks(source: Source) -> Iterator[Block]:
    paragraph: list[str] = []
    for line in [*source.text.splitlines(), ""]:
        if line.strip():
            paragraph.append(line)
        elif paragraph:
            yield Block("", "\n".join(paragraph))
            paragraph = []


def markdown_blocks(source: Source) -> Iterator[Block]:
    # Inline markup is left as it is written: a language model reads it well enough.
    parser = (
        MarkdownIt("commonmark", {"html": False, "maxNesting": MOST_NESTING + 1})
        .enable("table")
        .disable("inline")
    )
    outline, rows, before = Outline(), list[list[str]](), None
    for token in parser.parse(_UNSHOWN.sub("", source.text)):
        if token.nesting > 0 and token.level >= MOST_NESTING:
            # The library would leave out the rest of the document without a word.
            raise source.error(f"has lists or quotes nested past the limit of {MOST_NESTING} levels.")
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            yield from map(outline.block, table_lines(rows))
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(token.content)
        elif before and before.type == "heading_open":
            outline.enter(int(before.tag[1]), token.content)
        elif token.content:
            yield outline.block(token.content)
        before = token
