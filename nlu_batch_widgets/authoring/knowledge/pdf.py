"""PDF files that hold text. Tables with ruled lines keep their columns."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException

from ...errors import Problem, counted
from ...formats.source import Source
from .passages import Block, table_lines

_MOST_PAGES = 2_000
_LARGEST_STREAM = 200 * 2**20
_PACKED_STREAM = re.compile(rb"stream\r?\n(?=x)")
# A price list has dotted lines too, so only those that start with a section's number are contents.
_CONTENTS_LINE = re.compile(r"^\d+\.[\d.]* .{1,200}?(?:\. ?){5,200} ?\d+$\n?", re.MULTILINE)
_DOTTED_LINE = re.compile(r" ?(?:\. ?){5,}")
_UNKNOWN_SIGN = re.compile(r"\(cid:\d+\)")


def pdf_blocks(source: Source) -> Iterator[Block]:
    assert isinstance(source.content, bytes)
    _check_streams(source, source.content)
    try:
        document = pdfplumber.open(io.BytesIO(source.content))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise source.error("is protected by a password. Save a copy without one.") from None
        raise
    with document:
        if len(document.pages) > _MOST_PAGES:
            raise source.error(
                f"has more than the limit of {_MOST_PAGES:,} pages. Split it into smaller files."
            )
        pictures = 0
        for page in document.pages:
            yield from (Block(f"page {page.page_number}", text) for text in _texts(page))
            pictures += bool(page.images and not page.chars)
            page.close()
        if pictures == len(document.pages) > 0:
            raise source.error("holds only pictures of its pages. Run text recognition (OCR) on it first.")
        if pictures:
            message = f"{source.name} has {counted(pictures, 'page')} of pictures alone, which were not read."
            source.problems.append(Problem(None, "warning", message))


def _texts(page: Any) -> Iterator[str]:
    # A box around a paragraph is found as a table of one cell.
    tables = [table for table in page.find_tables() if len(table.rows) > 1 and len(table.columns) > 1]
    for table in tables:
        page = page.outside_bbox(table.bbox, strict=False)
    # In the file's own order, two columns of text stay apart.
    text = _CONTENTS_LINE.sub("", page.extract_text(use_text_flow=True, x_tolerance_ratio=0.15))
    yield _UNKNOWN_SIGN.sub("\N{REPLACEMENT CHARACTER}", _DOTTED_LINE.sub(" … ", text))
    for table in tables:
        yield from table_lines(table.extract())


def _check_streams(source: Source, content: bytes) -> None:
    """The library unpacks a stream whole, however large it gets."""
    view = memoryview(content)
    for found in _PACKED_STREAM.finditer(content):
        stream = view[found.end() : content.find(b"endstream", found.end())]
        size = 0
        with suppress(zlib.error):
            size = len(zlib.decompressobj().decompress(stream, _LARGEST_STREAM))
        if size >= _LARGEST_STREAM:
            raise source.error("has a part that unpacks to more than 200 MB. Save it again, or split it.")
