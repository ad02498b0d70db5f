"""Writes Excel workbooks whose text stays text."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..errors import SuiteError, listed, quoted
from ..frames import plain, where

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_CHARACTERS = 32_767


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
