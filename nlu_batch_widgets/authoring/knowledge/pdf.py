"""PDF files that hold text, page by page."""

import re
from collections.abc import Iterator

from ...errors import Problem
from ...formats.confined import parsed_apart
from ...formats.source import Source
from ...phrasing import counted
from .passages import Block, table_lines

MOST_PAGES = 2_000

_ADVICE = {
    "damaged": "is damaged, or not a .pdf file ({}). Save it again.",
    "heavy": "Leave out any pages of detailed drawings, or save it as text.",
    "locked": "is protected by a password. Save a copy without one.",
    "long": f"has more than the limit of {MOST_PAGES:,} pages. Split it into smaller files.",
}
# A price list has dotted lines too, so only those that start with a section's number are contents.
_CONTENTS_LINE = re.compile(r"^\d+\.[\d.]* .{1,200}?(?:\. ?){5,200} ?\d+$\n?", re.MULTILINE)
_DOTTED_LINE = re.compile(r" ?(?:\. ?){5,}")
_UNKNOWN_SIGN = re.compile(r"\(cid:\d+\)")


def pdf_blocks(source: Source) -> Iterator[Block]:
    pages = parsed_apart(source, "pdf", MOST_PAGES, advice=_ADVICE)
    if isinstance(pages, str):
        raise source.error(_ADVICE[pages])
    pictures = sum(page["is_picture"] for page in pages)
    if pictures == len(pages) > 0:
        raise source.error("holds only pictures of its pages. Run text recognition (OCR) on it first.")
    if pictures:
        message = f"{source.name} has {counted(pictures, 'page')} of pictures alone, which were not read."
        source.problems.append(Problem(None, "warning", message))
    for number, page in enumerate(pages, 1):
        text = _DOTTED_LINE.sub(" … ", _CONTENTS_LINE.sub("", page["text"]))
        yield Block(f"page {number}", _UNKNOWN_SIGN.sub("\N{REPLACEMENT CHARACTER}", text))
        yield from (Block(f"page {number}", line) for rows in page["tables"] for line in table_lines(rows))
