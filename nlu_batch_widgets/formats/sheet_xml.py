"""A table's rows as worksheet XML. Arrow makes them a column at a time, which no workbook library does."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

from ..frames import Column, plain, texts, where

_ROWS_A_BLOCK = 16_384
# Excel spells what XML can't hold as _x0001_, so text that already looks so is spelled out too.
_UNSPELLABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_LOOKS_SPELLED = "x[0-9A-Fa-f]{4}_"
_TO_SPELL = re.compile(f"{_UNSPELLABLE}|_(?={_LOOKS_SPELLED})")


def rows_xml(table: pd.DataFrame, styles: Sequence[int]) -> Iterator[bytes]:
    """Yield the rows that go under a header, in blocks. `styles` has each column's number of its format."""
    for start in range(0, len(table), _ROWS_A_BLOCK):
        block = table.iloc[start : start + _ROWS_A_BLOCK]
        numbers = _as_text(np.arange(len(block)) + start + 2)
        cells = [
            _joined(f'<c s="{style}" r="{xl_col_to_name(place)}', numbers, _contents(column), "</c>")
            for place, ((_, column), style) in enumerate(zip(block.items(), styles, strict=True))
        ]
        rows = _joined('<row r="', numbers, '">', *(cell.fill_null("") for cell in cells), "</row>")
        yield "".join(rows.to_pylist()).encode()


def _contents(cells: Column) -> Any:
    """Return each cell from the end of its address on, or null if it is empty."""
    if cells.dtype.kind == "b":
        return _joined('" t="b"><v>', _as_text(cells.astype("Int8")), "</v>")
    if cells.dtype.kind in "iuf":
        return _joined('"><v>', _as_text(cells.replace([np.inf, -np.inf], np.nan)), "</v>")
    if cells.dtype != object:
        return _text_contents(cells.astype("str"))
    values = plain(cells)
    contents = [_text_contents(texts([None if value is None else str(value) for value in values]))]
    for kinds, dtype in (((int, float), "float64"), ((bool,), "boolean")):
        typed = pd.Series([value if type(value) in kinds else None for value in values], dtype=dtype)
        contents.insert(0, _contents(typed))
    return pc.coalesce(*contents)


def _text_contents(cells: Column) -> Any:
    if len(odd := where(cells.str.contains(f"{_UNSPELLABLE}|_{_LOOKS_SPELLED}"))):
        cells = cells.copy()
        cells.iloc[odd] = [
            _TO_SPELL.sub(lambda found: f"_x{ord(found[0]):04X}_", text) for text in cells.iloc[odd]
        ]
    escaped = cells.str.replace("&", "&amp;").str.replace("<", "&lt;").str.replace(">", "&gt;")
    return _joined('" t="inlineStr"><is><t xml:space="preserve">', _as_text(escaped), "</t></is>")


def _as_text(values: Any) -> Any:
    return pc.cast(pa.array(values, from_pandas=True), pa.large_string())


def _joined(*parts: Any) -> Any:
    """A null in any part makes the whole null."""
    return pc.binary_join_element_wise(
        *(pa.scalar(part, pa.large_string()) if isinstance(part, str) else part for part in (*parts, ""))
    )
