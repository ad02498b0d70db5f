"""Excel workbooks: finds the sheet of cases, and writes sheets whose text stays text."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any

import pandas as pd

from ..errors import Remedy, SuiteError, listed, quoted
from ..frames import plain, where
from .archives import is_zip, opened_zip
from .delimited import ROWS_SEARCHED_FOR_A_HEADER
from .headers import find_header
from .source import Source

REPORT_SHEETS = ("Summary", "Intents", "Entities", "Confusions", "Mistakes", "Cases")

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_CHARACTERS = 32_767
_CELLS_A_SHEET = 40_000_000
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')
_ROW = re.compile(rb' r="[A-Z]*(\d{4,})"')


def sheet_rows(source: Source) -> Iterator[list[str]]:
    return _rows(chosen_sheet(source))


def sheet_head(sheet: Any) -> list[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, nrows=ROWS_SEARCHED_FOR_A_HEADER)
    return [list(map(_cell, row)) for row in rows]


def chosen_sheet(source: Source) -> Any:
    """Return the sheet that was named or, failing that, the only one with cases."""
    if "sheet" not in source.parsed:
        source.parsed["sheet"] = _find_sheet(source)
    return source.parsed["sheet"]


def visible_sheets(source: Source) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Yield the name and the rows of each sheet that is not hidden."""
    with _opened_book(source) as (book, names):
        for name in names:
            yield name, _rows(book.get_sheet_by_name(name, load_merged_cells=True))


@contextmanager
def _opened_book(source: Source) -> Iterator[tuple[Any, list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    assert isinstance(source.content, bytes)
    if is_zip(source):
        _check_extent(source)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        yield (
            book,
            [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible],
        )
    except CalamineError as error:
        raise source.error(
            f"can't be read as a workbook ({error}). Save it again as .xlsx, with no password."
        ) from None


def _find_sheet(source: Source) -> Any:
    with _opened_book(source) as (book, names):
        source.parsed["sheets"] = names
        if source.sheet is not None:
            names = [name for name in book.sheet_names if name.casefold() == source.sheet.strip().casefold()]
        elif set(names) >= set(REPORT_SHEETS):
            names = ["Cases"]
        if not names:
            raise source.error(f"has no sheet {quoted(source.sheet)}. It has {listed(book.sheet_names)}.")
        best: list[Any] = []
        likeness = -1
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            head = sheet_head(sheet)
            header = find_header(source, head)
            own = 1 + min(header[1], 2) if header else int(bool(head))
            if own > likeness:
                best, likeness = [], own
            best += [sheet] if own == likeness else []
    if not likeness:
        raise source.error("is empty.")
    if len(best) > 1 and likeness > 1:
        first = quoted(best[0].name)
        raise source.error(
            f"has {len(best)} sheets with cases: {listed(quoted(sheet.name) for sheet in best)}.",
            Remedy("sheet", f"Choose one, as in sheet={first} or --sheet {first}.", "Choose one."),
        )
    return best[0]


def _check_extent(source: Source) -> None:
    """A sheet is held as a full grid, so one stray cell in its far corner would take all memory."""
    with opened_zip(source) as archive:
        for member in archive.infolist():
            # Reading checks that the member is no larger than it claims.
            content = archive.read(member)
            if far := set(_FAR_COLUMN.findall(content)):
                letters = max(far, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
                height = max((int(row[1][:12]) for row in _ROW.finditer(content)), default=999)
                if width * height > _CELLS_A_SHEET:
                    raise source.error(
                        f"has a sheet that reaches column {letters.decode()} and row {height:,}, past the "
                        f"limit of {_CELLS_A_SHEET:,} cells. Delete the rows and columns beyond your cases."
                    )


def _rows(sheet: Any) -> Iterator[list[str]]:
    rows = sheet.to_python(skip_empty_area=False)
    # People merge an intent's cell down the side of its utterances.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(rows) and column < len(rows[top]):
            for row in islice(rows, top + 1, bottom + 1):
                row[column] = rows[top][column]
    return ([cell if type(cell) is str else _cell(cell) for cell in row] for row in rows)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def workbook_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Return a workbook with a sheet for each frame. Text is written as text, never as a formula or link."""
    import xlsxwriter

    for name, table in sheets.items():
        _check_fits(name, table)
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        text, rate = book.add_format({"num_format": "@"}), book.add_format({"num_format": "0.000"})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
            writers = {int: sheet.write_number, float: sheet.write_number, bool: sheet.write_boolean}
            for column, (title, cells) in enumerate(table.items()):
                values = plain(cells)
                shown = [len(str(value)) for value in values[:200] if not isinstance(value, float | None)]
                # With the text format, a cell stays text when someone edits it.
                style = text if cells.dtype == "str" else rate if cells.dtype.kind == "f" else None
                sheet.set_column(column, column, min(60, max([len(str(title)) + 2, *shown]) + 2), style)
                sheet.write_string(0, column, str(title), heading)
                for row, value in enumerate(values, 1):
                    if write := writers.get(type(value)):
                        write(row, column, value)
                    elif value is not None:
                        _write_text(sheet, row, column, str(value), text)
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, value: str, style: Any) -> None:
    if value.startswith("<r>") and value.endswith("</r>"):
        # The library would take this for ready-made rich text, and write it unescaped.
        sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
    else:
        sheet.write_string(row, column, value, style)


def _check_fits(name: str, table: pd.DataFrame) -> None:
    if len(table) >= _EXCEL_ROWS:
        raise SuiteError(f"An Excel sheet holds {_EXCEL_ROWS - 1:,} cases, not {len(table):,}. Save as CSV.")
    for title, cells in table.items():
        if cells.dtype == "str" and len(long := where(cells.str.len() > _EXCEL_CELL_CHARACTERS)):
            raise SuiteError(
                f"An Excel cell holds {_EXCEL_CELL_CHARACTERS:,} characters, and {quoted(title)} has more in "
                f"these rows of the sheet {name}: {listed(long + 2)}. Save as CSV."
            )
