"""The paragraphs and tables of a Word document, as it reads with tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from itertools import takewhile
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
_BOLD = "w:rPr/w:b[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_OUTLINE = "w:pPr/w:outlineLvl/@w:val"
_LIST = "w:pPr/w:numPr[not(w:ilvl/@w:val > 0)]/w:numId/@w:val[. != '0']"


def read(content: bytes) -> list[dict[str, Any]]:
    """Return `rows` for each table, and for each paragraph its `text` and how it is set.

    `level` is a heading's, and 0 for the title. `bold` is as much of the text's start as is bold. `list`
    names the list of which it is an outermost item. `is_navigation` marks contents and "Back to top".
    """
    document = docx.Document(io.BytesIO(content))
    styles = {style.style_id: _Style(style.element) for style in document.styles}
    parts: list[dict[str, Any]] = []
    for element in _within(document.element.body, _PARAGRAPH, _TABLE):
        if element.tag == _TABLE:
            parts.append({"rows": list(_rows(element))})
        elif (text := _text(element)).strip():
            parts.append({"text": text} | _setting(element, styles))
    return parts


class _Style:
    def __init__(self, element: Any = None) -> None:
        def find(path: str) -> list[Any]:
            return [] if element is None else list(element.xpath(path))

        self.name = "".join(find("w:name/@w:val")).lower()
        self.outline = find(_OUTLINE)
        self.is_bold = bool(find(_BOLD))
        self.list = "".join(find(_LIST))


def _setting(paragraph: Any, styles: dict[str, _Style]) -> dict[str, Any]:
    unstyled = _Style()
    style = styles.get(paragraph.style, unstyled)

    def is_bold(piece: Any) -> bool:
        run = piece.getparent()
        if not _shown(piece).strip():
            return True
        if run.xpath("w:rPr/w:b"):
            return bool(run.xpath(_BOLD))
        return style.is_bold or styles.get(run.style, unstyled).is_bold

    level: int | None
    if heading := re.fullmatch(r"title|heading (\d)", style.name):
        level = int(heading[1] or 0)
    else:
        outline = paragraph.xpath(_OUTLINE) or style.outline
        level = int(outline[0]) + 1 if outline and re.fullmatch("[0-8]", outline[0]) else None
    is_link = not paragraph.xpath(
        ".//w:t[normalize-space() and not(ancestor::w:hyperlink[@w:anchor and not(@r:id)])]"
    )
    is_contents = bool(re.match(r"toc |contents (\d|heading)", style.name))
    return {
        "level": None if is_contents else level,
        "bold": "".join(map(_shown, takewhile(is_bold, paragraph.xpath(_SHOWN)))),
        "list": "".join(paragraph.xpath(_LIST)) if paragraph.xpath("w:pPr/w:numPr") else style.list,
        "is_navigation": is_contents or (is_link and level is None),
    }


def _within(parent: Any, *tags: str) -> Iterator[Any]:
    """Yield the outermost elements with these tags, through wrappers such as content controls."""
    for child in parent:
        yield from [child] if child.tag in tags else _within(child, *tags)


def _text(paragraph: Any) -> str:
    return "".join(map(_shown, paragraph.xpath(_SHOWN)))


def _shown(piece: Any) -> str:
    return _SPACES.get(piece.tag, piece.text or "")


def _rows(table: Any) -> Iterator[list[str]]:
    above: list[str] = []
    for row in _within(table, _ROW):
        cells: list[str] = []
        for cell in _within(row, _CELL):
            continues = cell.vMerge == "continue" and len(cells) < len(above)
            text = above[len(cells)] if continues else "\n".join(map(_text, _within(cell, _PARAGRAPH)))
            cells += [text, *[""] * (min(cell.grid_span, 64) - 1)]
        yield (above := cells)
