"""Tables from delimited text and from worksheets, whose header has to be found."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from ...frames import Array, is_written, texts
from ...phrasing import quoted
from ..answer_headers import Seen
from ..delimited import ROWS_SEARCHED_FOR_A_HEADER, BrokenRow, delimited_rows, find_dialect, regular_columns
from ..finishing import check_count
from ..headers import assign_roles, find_header, missing_column
from ..records import check_width
from ..source import Source
from .table import Table, without_empty_rows

_ROWS_A_BLOCK = 4_096


def table_of_text(source: Source) -> Table:
    dialect = find_dialect(source)
    check_width(source, 0, len(dialect.header or ()))
    columns = regular_columns(source, dialect)
    if dialect.header is None or columns is None:
        return table_of_rows(source, delimited_rows(source, dialect))
    cells, kept = without_empty_rows(list(map(texts, columns)), len(columns[0]))
    check_count(source, len(kept))
    check_width(source, len(kept), len(cells))
    if not len(kept):
        raise source.error("has a header but no cases.")
    return Table(source, dialect.header, cells, kept + len(dialect.above) + 2, above=_lines(dialect.above))


def table_of_rows(source: Source, rows: Iterator[list[str]]) -> Table:
    head = list(islice(rows, ROWS_SEARCHED_FOR_A_HEADER))
    found = find_header(source, head)
    if found is None:
        likely = likeliest_header(head)
        check_width(source, 0, len(likely))
        assign_roles(source, likely, Seen())
        raise missing_column(source, "text", likely)
    index, _ = found
    header, body = head[index], chain(head[index + 1 :], rows)
    blocks: list[list[pa.Array]] = []
    numbers, faults, seen, kept = [], [], index + 1, 0
    while block := list(islice(body, _ROWS_A_BLOCK)):
        check_width(source, kept + len(block), len(header))
        cells, filled_rows, block_faults = _block(block, header)
        blocks.append(cells)
        numbers.append(filled_rows + seen + 1)
        faults += [(kept + int(np.searchsorted(filled_rows, row)), fault) for row, fault in block_faults]
        seen, kept = seen + len(block), kept + len(filled_rows)
        check_count(source, kept)
    if not kept:
        raise source.error("has a header but no cases.")
    columns = [texts(pa.concat_arrays(parts)) for parts in zip(*blocks, strict=True)]
    return Table(source, header, columns, np.concatenate(numbers), faults, above=_lines(head[:index]))


def _block(
    rows: list[list[str]], header: Sequence[str]
) -> tuple[list[pa.Array], Array, list[tuple[int, str]]]:
    """Return ragged rows as columns without the empty rows, which rows those are, and their faults."""
    lists = pa.array(rows, pa.list_(pa.large_string()))
    offsets, values = (
        lists.offsets.to_numpy(),
        pa.concat_arrays([lists.values, pa.array([""], pa.large_string())]),
    )
    written_before = np.append(0, np.cumsum(is_written(values)))
    filled_rows = np.flatnonzero(np.diff(written_before[offsets]))
    starts, ends = offsets[filled_rows], offsets[filled_rows + 1]
    columns = [
        values.take(np.where(starts + column < ends, starts + column, len(values) - 1))
        for column in range(len(header))
    ]
    overfull = filled_rows[written_before[ends] > written_before[np.minimum(starts + len(header), ends)]]
    faults = {
        row: (
            f"it has {len(rows[row])} cells but the header has {len(header)}; "
            f"{quoted(rows[row][-1] or rows[row][len(header)])} has no column. "
            "Put quotes around a cell that holds the separator."
        )
        for row in overfull.tolist()
    }
    if BrokenRow in set(map(type, rows)):
        fault = 'a quote opens here and never closes. Close it, or write a quote as "" inside a quoted cell.'
        faults |= {row: fault for row in filled_rows.tolist() if isinstance(rows[row], BrokenRow)}
    return columns, filled_rows, list(faults.items())


def likeliest_header(head: Sequence[list[str]]) -> list[str]:
    """Where no heading is familiar, the header is the fullest of the first rows."""
    return max(head[:5], key=lambda row: sum(bool(cell.strip()) for cell in row), default=[])


def _lines(rows: Iterable[list[str]]) -> list[str]:
    """A comment that has no quotes around it was split at its commas."""
    return [",".join(cell for cell in row if cell.strip()).strip() for row in rows]
