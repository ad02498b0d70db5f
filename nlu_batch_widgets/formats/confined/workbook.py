"""The sheets of a workbook, as rows of text."""

import io
from datetime import datetime, time
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum


def read(content: bytes, wanted: str | None) -> dict[str, Any]:
    """Return the rows of the wanted sheet or, with none named, of each that is visible."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = visible = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    if wanted is not None:
        names = [name for name in book.sheet_names if name.casefold() == wanted.strip().casefold()]
    rows = {name: _rows(book.get_sheet_by_name(name, load_merged_cells=True)) for name in names}
    return {"all": book.sheet_names, "visible": visible, "rows": rows}


def _rows(sheet: Any) -> list[list[str]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row in rows:
        row[:] = [cell if type(cell) is str else _text(cell) for cell in row]
    # People merge an intent's cell down the side of its utterances.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(rows) and column < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    return rows


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
