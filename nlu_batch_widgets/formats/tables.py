"""A table of text cells under a header, from a file's rows or from a DataFrame."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import Problem, listed, quoted
from ..frames import TEXT, Array, Column, filled, is_written, plain, texts, where
from .answer_headers import Seen, holds_sentences
from .delimited import ROWS_SEARCHED_FOR_A_HEADER, BrokenRow, delimited_rows, find_dialect, regular_columns
from .finishing import check_count
from .formulas import without_guards
from .headers import assign_roles, find_header, missing_column, squeezed
from .method_cells import names_methods
from .records import as_text, check_width, extra_fields, objects_in
from .source import Source
from .workbooks import sheet_rows

_ROWS_A_BLOCK = 4_096
_SCALAR_ROLES = ("text", "intent", "predicted")
_TOTALS = {"total", "totals", "grandtotal", "sum", "average", "mean"}


@dataclass(eq=False)
class Table:
    source: Source
    header: list[str]
    cells: list[Column]
    """A column for each name in the header. Only a DataFrame's can hold missing values."""
    rows: Array
    """Each row's number, as a spreadsheet shows it. Empty rows are gone."""
    faults: list[tuple[int, str]] = field(default_factory=list)
    unit: str = "row"
    above: list[str] = field(default_factory=list)
    """The titles and comments above the header, a row each."""

    def __post_init__(self) -> None:
        self.header, self.cells = without_guards(self.header, self.cells)
        if len(self.rows) < 2 or len(self.header) < 2:
            return
        if self._ends_with_totals():
            self._leave_out(np.array([len(self.rows) - 1]), "holds totals")
        if all(re.fullmatch(r"\s*(:?-{3,}:?)?\s*", str(cells.iat[0])) for cells in self.cells):
            self._leave_out(np.array([0]), "is the rule under a Markdown table's header")
            self.cells = [cells.str.strip() for cells in self.cells]
        again = where(self.cells[-1] == self.header[-1])
        for name, cells in zip(self.header[:-1], self.cells, strict=False):
            again = again[(cells.take(again).str.removeprefix("\ufeff") == name).to_numpy()]
        if len(again):
            self._leave_out(again, "repeats the header")

    def _leave_out(self, positions: Array, because: str) -> None:
        self.source.problems += [
            Problem(row, "warning", f"{self.unit.capitalize()} {row} {because}, and is left out.")
            for row in self.rows[positions].tolist()
        ]
        kept = np.ones(len(self.rows), bool)
        kept[positions] = False
        moved = np.cumsum(kept) - 1
        self.cells, self.rows = [cells[kept].reset_index(drop=True) for cells in self.cells], self.rows[kept]
        self.faults = [(int(moved[position]), fault) for position, fault in self.faults if kept[position]]

    @cached_property
    def roles(self) -> dict[str, int]:
        return roles_of(self.source, self.header, self.cells)

    def _ends_with_totals(self) -> bool:
        last = [
            cell.strip() for cells in self.cells if isinstance(cell := cells.iat[-1], str) and cell.strip()
        ]
        return (
            len(last) > 1
            and squeezed(last[0]) in _TOTALS
            and all(re.fullmatch(r"[\d.,% ]+", cell) for cell in last[1:])
            and not any(
                self.column(role).fillna("").iat[-1].strip() for role in ("intent", "expected_response")
            )
            # In Kore's layout, such a row gives the case above an entity named Total.
            and self.named("entityName").iat[-1] not in last
        )

    def require(self, role: str) -> None:
        if role not in self.roles:
            raise missing_column(self.source, role, self.header)

    def column(self, role: str) -> Column:
        return self.cells[self.roles[role]] if role in self.roles else filled(TEXT, len(self.rows))

    def named(self, name: str) -> Column:
        columns = (
            cells
            for own, cells in zip(self.header, self.cells, strict=True)
            if squeezed(own) == squeezed(name)
        )
        return next(columns, filled(TEXT, len(self.rows)))

    def others(self, roles: Collection[str]) -> Iterator[tuple[str, Column]]:
        """Yield the columns that play none of these roles, with empty cells as missing."""
        used = {index for role, index in self.roles.items() if role in roles}
        for index, (name, cells) in enumerate(zip(self.header, self.cells, strict=True)):
            if index not in used:
                kept = cells.mask(cells == "")
                if name.strip() or kept.count():
                    yield name.strip() or f"column {index + 1}", kept

    def refuse_missing_intents(self, positions: Array) -> None:
        """Stop where pandas may have turned the intent `None` into a missing value."""
        missing = self.column("intent").take(positions).isna().to_numpy()
        if self.source.is_frame and self.source.blank_intent is None and missing.any() and not missing.all():
            raise self.source.error(
                f"has no intent in some rows ({listed(self.rows[positions[missing]])}). That is ambiguous, "
                'as pandas reads the intent "None" as missing. Read the file with keep_default_na=False, or '
                'say what these rows mean with blank_intent="none" or blank_intent="unlabelled".'
            )


def roles_of(source: Source, header: Sequence[str], cells: Sequence[Column]) -> dict[str, int]:
    methods = any(map(holds_methods, header, cells))
    sentences = any(map(holds_sentences, map(squeezed, header), cells))
    return assign_roles(source, header, Seen(methods, sentences))


def likeliest_header(head: Sequence[list[str]]) -> list[str]:
    """Where no heading is familiar, the header is the fullest of the first rows."""
    return max(head[:5], key=lambda row: sum(bool(cell.strip()) for cell in row), default=[])


def holds_methods(name: str, cells: Column) -> bool:
    """A column named just "method" could say how a case was collected, so its cells must tell."""
    return squeezed(name) in ("method", "methods") and any(map(names_methods, cells.dropna().unique()[:20]))


def _lines(rows: Iterable[list[str]]) -> list[str]:
    """A comment that has no quotes around it was split at its commas."""
    return [",".join(cell for cell in row if cell.strip()).strip() for row in rows]


def read_table(source: Source) -> Table:
    """Return the source as a table. Several formats ask, so it is parsed once."""
    if "table" not in source.parsed:
        if isinstance(source.content, pd.DataFrame):
            source.parsed["table"] = _from_frame(source, source.content)
        elif source.is_json:
            source.parsed["table"] = _from_records(source)
        elif source.is_packed:
            source.parsed["table"] = table_of_rows(source, sheet_rows(source))
        else:
            source.parsed["table"] = _from_delimited(source)
    table: Table = source.parsed["table"]
    return table


def records_in(document: Any) -> list[Any] | None:
    """Return a JSON file's list of plain records: the file itself, or the only such list in it."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    if any(
        squeezed(key) in ("text", "utterance") and isinstance(cell, str) for key, cell in document.items()
    ):
        return [document]
    if (
        document
        and all(isinstance(cells, dict) for cells in document.values())
        and "text" in map(squeezed, document)
    ):
        # pandas' to_json, by default: an object for each column.
        rows = dict.fromkeys(chain.from_iterable(document.values()))
        return [{name: cells.get(row) for name, cells in document.items()} for row in rows]
    lists = [items for items in document.values() if objects_in(items)]
    return lists[0] if len(lists) == 1 else None


def _from_records(source: Source) -> Table:
    items = records_in(source.document)
    if not items:
        raise source.error("has no list of cases.")
    check_count(source, len(items))
    records = [item if isinstance(item, dict) else {} for item in items]
    faults = [
        (
            position,
            f'it is {quoted(item)}, but must be an object such as {{"text": "hi", "intent": "greet"}}.',
        )
        for position, item in enumerate(items)
        if not isinstance(item, dict)
    ]
    fields = dict(extra_fields(source, records, ()))
    rows, unit = source.numbering(len(records))
    table = Table(source, list(fields), [cells.fillna("") for cells in fields.values()], rows, faults, unit)
    for key in (table.header[table.roles[role]] for role in _SCALAR_ROLES if role in table.roles):
        for position in where(fields[key].str.match(r"[\[{]")):
            if not isinstance(value := records[position][key], str):
                table.faults.append((position, f"{key} is {quoted(value)}, but must be text in quotes."))
    return table


def _from_delimited(source: Source) -> Table:
    dialect = find_dialect(source)
    check_width(source, 0, len(dialect.header or ()))
    columns = regular_columns(source, dialect)
    if dialect.header is None or columns is None:
        return table_of_rows(source, delimited_rows(source, dialect))
    cells, kept = _without_empty_rows(list(map(texts, columns)), len(columns[0]))
    check_count(source, len(kept))
    check_width(source, len(kept), len(cells))
    if not len(kept):
        raise source.error("has a header but no cases.")
    return Table(source, dialect.header, cells, kept + len(dialect.above) + 2, above=_lines(dialect.above))


def _without_empty_rows(cells: list[Column], rows: int) -> tuple[list[Column], Array]:
    written = np.zeros(rows, bool)
    for column in cells:
        written |= is_written(column)
        if written.all():
            return cells, np.arange(rows)
    return [column[written].reset_index(drop=True) for column in cells], where(written)


def table_of_rows(source: Source, rows: Iterator[list[str]]) -> Table:
    head = list(islice(rows, ROWS_SEARCHED_FOR_A_HEADER))
    found = find_header(source, head)
    if found is None:
        likely = likeliest_header(head)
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


def _from_frame(source: Source, frame: pd.DataFrame) -> Table:
    check_count(source, len(frame))
    numbers = frame.index.to_numpy() if frame.index.dtype.kind == "i" else np.arange(len(frame))
    frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame.columns)
    cells, kept = _without_empty_rows([_cells(column) for _, column in frame.items()], len(frame))
    table = Table(source, [str(name) for name in frame.columns], cells, numbers[kept])
    for name, column in frame.items():
        if column.dtype == object and squeezed(str(name)) in ("intent", "intents", "label", "labels"):
            lists = numbers[[isinstance(cell, list | tuple | set) for cell in column]]
            fault = f"{name} is a list. Give one name there, and any other acceptable ones in other_intents."
            table.faults += [(position, fault) for position in where(np.isin(table.rows, lists))]
    return table


def _cells(column: Column) -> Column:
    """Return a DataFrame's column as the text that a CSV of it would hold."""
    if column.dtype.kind == "f":
        # pandas makes floats of whole numbers as soon as one is missing.
        return column.astype("float64").astype("str").str.removesuffix(".0")
    if column.dtype.kind == "O" and pd.api.types.infer_dtype(column) not in ("string", "categorical"):
        return texts([_cell(value) for value in plain(column)])
    return column.astype("str")


def _cell(value: Any) -> str | None:
    return (
        as_text(value) if value is None or isinstance(value, list | tuple | dict | np.ndarray) else str(value)
    )
