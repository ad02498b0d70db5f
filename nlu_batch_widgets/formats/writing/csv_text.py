"""CSV for a vendor's importer, which would take a guard against formulas for part of the text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from ...phrasing import quoted
from ..formulas import RISKY
from .export import Export

_FORMULA = re.compile(f"(?!'){RISKY}")


def verbatim_csv(export: Export, header: Sequence[str], rows: Iterable[tuple[int, Sequence[str]]]) -> str:
    """Each row comes with its case's position."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(header)
    for position, row in rows:
        writer.writerow(row)
        export.warn(
            (
                position,
                f"a spreadsheet would run the {column} {quoted(cell)} as a formula. It is written as it is.",
            )
            for column, cell in zip(header, row, strict=True)
            if cell and _FORMULA.match(cell)
        )
    return sheet.getvalue()
