"""Workbooks, and tables saved as text."""

import csv
import io
from collections.abc import Iterator

from ...formats.source import Source
from ...formats.workbooks import sheets_of
from .passages import Block, table_lines


def workbook_blocks(source: Source) -> Iterator[Block]:
    for name, rows in sheets_of(source):
        yield from (Block(f"sheet {name}", line, name) for line in table_lines(rows))


def delimited_blocks(source: Source) -> Iterator[Block]:
    csv.field_size_limit(2**31 - 1)
    rows = csv.reader(io.StringIO(source.text, newline=""), delimiter=likeliest_separator(source.head))
    return (Block("", line) for line in table_lines(rows))


def likeliest_separator(text: str) -> str:
    head = text[:20_000].splitlines()[:20]
    return max(",;\t", key=lambda mark: sum(mark in line for line in head))
