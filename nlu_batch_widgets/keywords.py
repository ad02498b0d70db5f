"""Reads a cell of keywords, as people write them."""

import re

_OR = re.compile(r"\{or\}", re.IGNORECASE)
# A quotation mark opens a phrase only where a keyword can start, so that 5" stays five inches.
_PHRASE = r'(?<![^\s,;，、；}])(?:"[^"]*"|“[^“”]*”)'
_GAP = r"[;；、\r\n,，](?<!\d[,，](?=\d))"
_ANY_GAP = re.compile(_GAP)
_PUNCTUATION = re.compile(rf"{_PHRASE}|(?P<gap>{_GAP})")
_SPACES = re.compile(rf"{_PHRASE}|(?P<gap>\s+)")
_QUOTED = re.compile(r'"([^"]*)"|“([^“”]*)”')


def split_keywords(cell: str) -> tuple[str, ...]:
    """Split at commas (not between digits), semicolons and line ends or, with none of those, at spaces.

    Quotation marks keep a phrase together, and are dropped. `a{or}b` stays one keyword.
    """
    if not any(mark in cell for mark in '{"“'):
        items = _ANY_GAP.split(cell)
        return tuple(cell.split() if len(items) == 1 else filter(None, map(str.strip, items)))
    cell = "{or}".join(part.strip() for part in _OR.split(cell))
    items = _split(cell, _PUNCTUATION)
    if len(items) == 1:
        items = _split(cell, _SPACES)
    items = ["{or}".join(filter(None, map(_unquoted, alternatives(item)))) for item in items]
    return tuple(filter(None, map(str.strip, items)))


def alternatives(keyword: str) -> list[str]:
    """Return the texts of which any one satisfies this keyword."""
    parts = _OR.split(keyword) if "{" in keyword else (keyword,)
    return list(filter(None, map(str.strip, parts)))


def _split(cell: str, gaps: re.Pattern[str]) -> list[str]:
    items, start = [], 0
    for found in gaps.finditer(cell):
        if found.lastgroup:
            items.append(cell[start : found.start()])
            start = found.end()
    return [*items, cell[start:]]


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if _QUOTED.fullmatch(text) else text
