"""The text of a PDF's pages. Tables with ruled lines keep their columns."""

import io
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException


def read(content: bytes, most_pages: int) -> list[dict[str, Any]] | str:
    """Return the pages, or why there are none: the file is `locked`, or too `long`."""
    try:
        document = pdfplumber.open(io.BytesIO(content))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            return "locked"
        raise
    return "long" if len(document.pages) > most_pages else list(map(_page, document.pages))


def _page(page: Any) -> dict[str, Any]:
    # A box around a paragraph is found as a table of one cell.
    tables = [table for table in page.find_tables() if len(table.rows) > 1 and len(table.columns) > 1]
    rest = page
    for table in tables:
        rest = rest.outside_bbox(table.bbox, strict=False)
    found = {
        # In the file's own order, two columns of text stay apart.
        "text": rest.extract_text(use_text_flow=True, x_tolerance_ratio=0.15),
        "tables": [table.extract() for table in tables],
        "is_picture": bool(page.images and not page.chars),
    }
    rest.close()
    page.close()
    return found
