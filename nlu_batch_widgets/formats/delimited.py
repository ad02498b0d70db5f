"""Splits CSV and TSV text into rows of cells, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..frames import Array, where
from . import limits
from .headers import find_header
from .source import Source

ROWS_SEARCHED_FOR_A_HEADER = 100

_SEPARATORS = ",;\t|"
_TIMES_REREAD = 4
_BYTES_AT_ONCE = 2**18


class BrokenRow(list[str]):
    """A row with a quote that never closes."""


class Dialect(NamedTuple):
    separator: str
    spaced: bool
    """Whether a space follows each separator."""
    header: list[str] | None
    above: list[list[str]]
    """The rows above the header."""


def find_dialect(source: Source) -> Dialect:
    """Return the separator under which a header can be seen."""
    csv.field_size_limit(2**31 - 1)
    head = source.head

    def header_under(separator: str) -> tuple[int, int, list[str], str, list[list[str]]]:
        rows = list(islice(_rows(head, separator, False), ROWS_SEARCHED_FOR_A_HEADER))
        index, roles = find_header(source, rows) or (0, 0)
        header = rows[index] if roles else max(rows[:5], key=len)
        return roles, len(header), header, separator, rows[:index]

    roles, width, header, separator, above = max(map(header_under, _SEPARATORS), key=lambda found: found[:2])
    if roles and width == 1:
        # With one column, a comma is part of the utterance.
        separator = "\x1f"
    spaced = width > 1 and all(cell.startswith(" ") for cell in header[1:])
    return Dialect(separator, spaced, header if roles else None, above)


def delimited_rows(source: Source, dialect: Dialect) -> Iterator[list[str]]:
    """Yield the rows, however ragged or badly quoted."""
    return _rows(source.text, dialect.separator, dialect.spaced)


def first_rows(source: Source) -> list[list[str]]:
    dialect = find_dialect(source)
    rows = _rows(source.head, dialect.separator, dialect.spaced)
    return list(islice(rows, 2 * ROWS_SEARCHED_FOR_A_HEADER))


def regular_columns(source: Source, dialect: Dialect) -> list[Any] | None:
    """Return the columns below the header if the file is well formed, which Arrow reads ten times faster."""
    if dialect.header is None or dialect.spaced:
        return None
    data = source.utf8
    # Arrow makes a row of every empty line, before any limit could be checked.
    if _line_ends(data) > min(2 * limits.CASES, limits.CELLS // len(dialect.header)):
        return None
    if not _quotes_pair_up(data, dialect.separator):
        return None
    names = [str(index) for index in range(len(dialect.header))]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(
                block_size=2**22, column_names=names, skip_rows_after_names=len(dialect.above) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, newlines_in_values=b'"' in data, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.combine_chunks().columns)


def _blocks(data: bytes) -> Iterator[tuple[int, Array]]:
    """Yield pieces that fit the processor's cache, each with its start."""
    octets = np.frombuffer(data, np.uint8)
    return ((at, octets[at : at + _BYTES_AT_ONCE]) for at in range(0, len(data), _BYTES_AT_ONCE))


def _line_ends(data: bytes) -> int:
    return sum(max(int(np.count_nonzero(block == end)) for end in b"\n\r") for _, block in _blocks(data))


def _quotes_pair_up(data: bytes, separator: str) -> bool:
    """Say whether each quote opens a cell, closes one or is doubled. In Arrow, others swallow rows."""
    if b'"' not in data:
        return True
    quotes = np.concatenate([where(block == ord('"')) + at for at, block in _blocks(data)])
    beside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])
    neighbours = np.frombuffer(data, np.uint8)[beside[(beside >= 0) & (beside < len(data))]]
    return len(quotes) % 2 == 0 and bool(np.isin(neighbours, list(f'"\r\n{separator}'.encode())).all())


def _rows(text: str, separator: str, spaced: bool) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=spaced, strict=True)
    patience = _TIMES_REREAD * len(text) + _BYTES_AT_ONCE
    while True:
        start = stream.tell()
        try:
            for row in reader:
                start = stream.tell()
                yield row
        except csv.Error:
            # A stray quote must spoil its own line at most, never swallow the lines below.
            end = stream.tell()
            patience -= end - start
            stream.seek(start)
            # Where line after line opens a quote that runs on, trying each would take the square of the time.
            while stream.tell() < (end if patience < 0 else start + 1):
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
