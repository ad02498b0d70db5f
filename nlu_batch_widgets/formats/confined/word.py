"""The paragraphs and tables of a Word document, as it reads with tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

_PARAGRAPH, _TABLE, _ROW, _CELL = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc"))
_SPACES = {qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}
# The library's own `text` leaves out tracked insertions and content controls.
_SHOWN = (
    ".//w:r[not(w:rPr/w:vanish) and not(ancestor::w:moveFrom) and not(ancestor::*[local-name()='Fallback'])]"
    "/*[self::w:t or self::w:br or self::w:cr or self::w:tab or self::w:noBreakHyphen]"
)


def read(content: bytes) -> list[dict[str, Any]]:
    """Return a `text` and its `style` for each paragraph, and `rows` for each table."""
    document = docx.Document(io.BytesIO(content))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    parts: list[dict[str, Any]] = []
    for element in _within(document.element.body, _PARAGRAPH, _TABLE):
        if element.tag == _TABLE:
            parts.append({"rows": list(_rows(element))})
        elif (text := _text(element)).strip():
            parts.append({"text": text, "style": styles.get(element.style, "")})
    return parts


def _within(parent: Any, *tags: str) -> Iterator[Any]:
    """Yield the outermost elements with these tags, through wrappers such as content controls."""
    for child in parent:
        yield from [child] if child.tag in tags else _within(child, *tags)


def _text(paragraph: Any) -> str:
    return "".join(_SPACES.get(part.tag, part.text or "") for part in paragraph.xpath(_SHOWN))


def _rows(table: Any) -> Iterator[list[str]]:
    above: list[str] = []
    for row in _within(table, _ROW):
        cells: list[str] = []
        for cell in _within(row, _CELL):
            continues = cell.vMerge == "continue" and len(cells) < len(above)
            text = above[len(cells)] if continues else " ".join(map(_text, _within(cell, _PARAGRAPH)))
            cells += [text, *[""] * (min(cell.grid_span, 64) - 1)]
        yield (above := cells)
