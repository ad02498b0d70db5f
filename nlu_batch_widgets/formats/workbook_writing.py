"""Writes Excel workbooks whose text stays text."""

import io
import re
from collections.abc import Mapping
from itertools import chain
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from ..errors import SuiteError
from ..frames import plain, where
from ..phrasing import listed, quoted

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_CHARACTERS = 32_767
_ROWS_MEASURED = 200
_QUICK_PACKING = 1
_EXTENT = re.compile(rb'<dimension ref="(?:A1:)?([A-Z]+)1"')
_MOST_GROWTH, _MARKUP_A_CELL = 7, 100


def workbook_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Return a workbook with a sheet for each frame. Text is written as text, never as a formula or link."""
    from .sheet_xml import rows_xml

    for name, table in sheets.items():
        _check_fits(name, table)
    headed, styles = _with_headers_only(sheets)
    bodies = {
        f"xl/worksheets/sheet{number}.xml": (table, own)
        for number, (table, own) in enumerate(zip(sheets.values(), styles, strict=True), 1)
    }
    file = io.BytesIO()
    with ZipFile(headed) as empty, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=_QUICK_PACKING) as book:
        for name in empty.namelist():
            if name not in bodies:
                book.writestr(name, empty.read(name))
                continue
            table, own = bodies[name]
            head, end, tail = empty.read(name).partition(b"</sheetData>")
            # Some readers stop at the last row that the sheet declares.
            head = _EXTENT.sub(rb'<dimension ref="A1:\g<1>%d"' % (len(table) + 1), head)
            with book.open(name, "w", force_zip64=_may_pass_2_gb(table)) as sheet:
                sheet.writelines(chain([head], rows_xml(table, own), [end, tail]))
    return file.getvalue()


def _with_headers_only(sheets: Mapping[str, pd.DataFrame]) -> tuple[io.BytesIO, list[list[int]]]:
    """Return a workbook that lacks only its rows, and the number of each column's format in each sheet."""
    import xlsxwriter

    file, styles = io.BytesIO(), []
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        text, rate = book.add_format({"num_format": "@"}), book.add_format({"num_format": "0.000"})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
            # With the text format, a cell stays text when someone edits it.
            styles.append(
                [text if kind == "str" else rate if kind.kind == "f" else None for kind in table.dtypes]
            )
            for column, (title, cells) in enumerate(table.head(_ROWS_MEASURED).items()):
                shown = [len(str(value)) for value in plain(cells) if not isinstance(value, float | None)]
                width = min(60, max([len(str(title)) + 2, *shown]) + 2)
                sheet.set_column(column, column, width, styles[-1][column])
                _write_text(sheet, column, str(title), heading)
    return file, [[style.xf_index if style else 0 for style in own] for own in styles]


def _write_text(sheet: Any, column: int, value: str, style: Any) -> None:
    if value.startswith("<r>") and value.endswith("</r>"):
        # The library would take this for ready-made rich text, and write it unescaped.
        sheet.write_rich_string(0, column, value[0], value[1], value[2:], style)
    else:
        sheet.write_string(0, column, value, style)


def _may_pass_2_gb(table: pd.DataFrame) -> bool:
    """Only such a sheet is packed as ZIP64, which older spreadsheets can't open."""
    return bool(_MOST_GROWTH * table.memory_usage(deep=True).sum() + _MARKUP_A_CELL * table.size > 2**31)


def check_rows_fit(rows: int) -> None:
    if rows >= _EXCEL_ROWS:
        raise SuiteError(f"An Excel sheet holds {_EXCEL_ROWS - 1:,} rows, not {rows:,}. Save as CSV.")


def _check_fits(name: str, table: pd.DataFrame) -> None:
    check_rows_fit(len(table))
    for title, cells in table.items():
        if cells.dtype == "str" and len(long := where(cells.str.len() > _EXCEL_CELL_CHARACTERS)):
            raise SuiteError(
                f"An Excel cell holds {_EXCEL_CELL_CHARACTERS:,} characters, and {quoted(title)} has more in "
                f"these rows of the sheet {name}: {listed(long + 2)}. Save as CSV."
            )
