"""Splits CSV and TSV text into rows of cells, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from .headers import find_header
from .source import Source

ROWS_SEARCHED_FOR_A_HEADER = 100

_SEPARATORS = ",;\t|"
_CHARACTERS_SEARCHED = 200_000


class BrokenRow(list[str]):
    """A row with a quote that never closes."""


def delimited_rows(source: Source) -> Iterator[list[str]]:
    """Yield the rows, split by the separator under which a header can be seen."""
    csv.field_size_limit(2**31 - 1)
    head = source.text[:_CHARACTERS_SEARCHED]

    def header_under(separator: str) -> tuple[int, int, list[str], str]:
        rows = list(islice(_rows(head, separator, False), ROWS_SEARCHED_FOR_A_HEADER))
        index, roles = find_header(source, rows) or (0, 0)
        header = rows[index] if roles else max(rows[:5], key=len)
        return roles, len(header), header, separator

    roles, width, header, separator = max(map(header_under, _SEPARATORS), key=lambda found: found[:2])
    if roles and width == 1:
        # With one column, a comma is part of the utterance.
        separator = "\x1f"
    spaced = width > 1 and all(cell.startswith(" ") for cell in header[1:])
    return _rows(source.text, separator, spaced)


def _rows(text: str, separator: str, spaced: bool) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        start = stream.tell()
        try:
            for row in reader:
                start = stream.tell()
                yield row
        except csv.Error:
            # A stray quote must spoil its own line at most, never swallow the lines below.
            stream.seek(start)
            yield _with_stray_quotes(stream.readline().rstrip("\r\n"), separator)
        else:
            return


def _with_stray_quotes(line: str, separator: str) -> list[str]:
    """Split a line such as `"Hi" she said,greet`, whose quotes are part of the text."""
    mark = re.escape(separator)
    cells = re.findall(f'(?:"((?:[^"]|"")*+)"|([^{mark}]*)){mark}', line + separator)
    row = [inside.replace('""', '"') or bare for inside, bare in cells]
    unclosed = any(bare.lstrip().startswith('"') and bare.count('"') % 2 for _, bare in cells)
    return BrokenRow(row) if unclosed else row
