"""Finds the sheet of cases in a workbook."""

from typing import Any, NamedTuple

from ..errors import Remedy
from ..phrasing import listed, quoted
from .archives import is_zip, opened_zip
from .confined import parsed_apart
from .delimited import ROWS_SEARCHED_FOR_A_HEADER
from .headers import find_header
from .source import Source

REPORT_SHEETS = ("Summary", "Intents", "Entities", "Confusions", "Mistakes", "Cases")

_FAR_CELL = "If Ctrl+End in a sheet goes far beyond your cases, delete the rows and columns between."
_ADVICE = {
    "damaged": f"can't be read as a workbook ({{}}). Save it again as .xlsx, with no password. {_FAR_CELL}",
    "heavy": f"{_FAR_CELL} Or save the sheet as CSV.",
}


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]


def chosen_sheet(source: Source) -> Sheet:
    """Return the sheet that was named or, failing that, the only one with cases."""
    if "sheet" not in source.parsed:
        source.parsed["sheet"] = _find_sheet(source)
    sheet: Sheet = source.parsed["sheet"]
    return sheet


def sheets_of(source: Source) -> list[Sheet]:
    """Return the sheet that was named or, failing that, all that are not hidden."""
    if is_zip(source):
        opened_zip(source)
    book: dict[str, Any] = parsed_apart(source, "workbook", source.sheet, advice=_ADVICE)
    source.parsed["sheets"] = book["visible"]
    if source.sheet is not None and not book["rows"]:
        raise source.error(f"has no sheet {quoted(source.sheet)}. It has {listed(book['all'])}.")
    return [Sheet(*sheet) for sheet in book["rows"].items()]


def _find_sheet(source: Source) -> Sheet:
    sheets = sheets_of(source)
    if {sheet.name for sheet in sheets} >= set(REPORT_SHEETS):
        sheets = [sheet for sheet in sheets if sheet.name == "Cases"]
    likenesses = [_likeness(source, sheet) for sheet in sheets]
    if not (most := max(likenesses, default=0)):
        raise source.error("is empty.")
    best = [sheet for sheet, likeness in zip(sheets, likenesses, strict=True) if likeness == most]
    if len(best) > 1 and most > 1:
        first = quoted(best[0].name)
        raise source.error(
            f"has {len(best)} sheets with cases: {listed(quoted(sheet.name) for sheet in best)}.",
            Remedy("sheet", f"Choose one, as in sheet={first} or --sheet {first}.", "Choose one."),
        )
    return best[0]


def _likeness(source: Source, sheet: Sheet) -> int:
    """Return 0 for an empty sheet, 1 for one with no header, and more for each familiar heading up to two."""
    header = find_header(source, sheet.rows[:ROWS_SEARCHED_FOR_A_HEADER])
    return 1 + min(header[1], 2) if header else int(bool(sheet.rows))
