"""Reads the cells of a table that hold more than text: numbers, flags, lists and entities."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..frames import Array, Column, objects, plain, where
from ..methods import check_of
from ..phrasing import quoted
from ..prediction import ENTITY_FIELDS, entity_row, optional_number, optional_text
from ..run import JUDGEMENT_COLUMNS
from .draft import Draft

# Only digits that Arrow reads, and too few of them to make infinity.
_DECIMAL = r"[+-]?([0-9]{1,99}(\.[0-9]*)?|\.[0-9]+)"
_NUMBER = rf"{_DECIMAL}([eE](\+?[0-9]{{1,2}}|-[0-9]{{1,3}}))?"
NO_NUMBER = ["", "-", "–", "na", "n/a", "#n/a", "nan", "none", "null"]
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def numbers(draft: Draft, cells: Column, what: str) -> Array:
    """Read numbers as typed anywhere: `0.93`, `0,93`, `93%`, `7,200.5`."""
    given = cells = cells.fillna("").str.strip()
    percent = cells.str.endswith("%").to_numpy()
    if percent.any():
        cells = cells.str.removesuffix("%").str.strip()
    if (with_comma := cells.str.contains(",", regex=False)).any():
        cells = _without_commas(draft, cells, with_comma, what)
    valid = cells.str.fullmatch(_NUMBER).to_numpy()
    bad = where(~valid)
    bad = bad[~cells.take(bad).str.lower().isin(NO_NUMBER).to_numpy()]
    draft.reject_all(
        (position, f"the {what} {quoted(cell)} is not a number. Write one such as 0.93, or leave it empty.")
        for position, cell in zip(bad, plain(given.take(bad)), strict=True)
    )
    # Moving the point in the text keeps 29% exactly equal to 0.29.
    cells = cells.mask(percent, cells + "e-2") if percent.any() else cells
    valid = valid & cells.str.fullmatch(_NUMBER).to_numpy() if percent.any() else valid
    return np.asarray(pa.array(cells.where(valid)).cast(pa.float64()).to_numpy(zero_copy_only=False))


def _without_commas(draft: Draft, cells: Column, with_comma: Column, what: str) -> Column:
    thousands = cells.str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
    if (with_comma & ~thousands).any():
        grouped = cells.str.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+,\d*")
        return cells.mask(grouped, cells.str.replace(".", "", regex=False)).str.replace(",", ".")
    if not cells.str.contains(".", regex=False).any():
        draft.reject_all(
            (
                position,
                f"the comma in the {what} {quoted(cells.iat[position])} could mark decimals or thousands. "
                "Write it without one.",
            )
            for position in where(with_comma)
        )
    return cells.str.replace(",", "")


def flags(draft: Draft, cells: Column, what: str, default: Array | bool) -> Array:
    if not cells.count():
        return np.broadcast_to(default, len(cells)).copy()
    words = cells.fillna("").str.strip().str.lower()
    draft.reject_all(
        (position, f"{what} is {quoted(cells.iat[position])}. Write true or false.")
        for position in where(~words.isin(["", *_FLAGS]))
    )
    return np.where(words == "", default, words.isin([word for word, value in _FLAGS.items() if value]))


def parsed(draft: Draft, cells: Column, parse: Callable[[str], Any], fault: str) -> Iterator[tuple[int, Any]]:
    """Yield what each cell that is not empty holds, and reject the cases whose cell makes no sense."""
    positions = where(cells.fillna("").str.strip() != "") if cells.count() else np.array([], int)
    for position, cell in zip(positions.tolist(), plain(cells.take(positions)), strict=True):
        try:
            yield position, parse(cell.strip())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
            detail = f" ({error})" if type(error) is ValueError else ""
            draft.reject(position, fault.format(quoted(cell) + detail))


def structure(cell: str) -> Any:
    """Read JSON, or the Python spelling of it that pandas writes."""
    try:
        return json.loads(cell)
    except json.JSONDecodeError:
        try:
            return ast.literal_eval(cell)
        except ValueError:
            raise SyntaxError from None


def names(
    draft: Draft,
    cells: Column,
    what: str,
    default: tuple[()] | None = (),
    split: Callable[[str], Iterable[str]] = lambda cell: (cell,),
    tidy: Callable[[str], str] = str.strip,
) -> Column:
    """Read cells that hold a list of names, or text that `split` makes names of."""

    def parse(cell: str) -> tuple[str, ...]:
        return (
            tuple(tidy(str(name)) for name in structure(cell))
            if re.match(r"""\[\s*["'\]]""", cell)
            else tuple(split(cell))
        )

    values = np.empty(len(cells), object)
    values.fill(default)
    for position, value in parsed(draft, cells, parse, f'{what} is {{}}. Write a name, or ["A", "B"].'):
        values[position] = value
    return pd.Series(values, dtype=object, copy=False)


def entities(draft: Draft, cells: Column, what: str) -> pd.DataFrame:
    """Read cells that hold a list of entities, or an object of names and values."""

    def parse(cell: str) -> list[tuple[Any, ...]]:
        found = structure(cell)
        if isinstance(found, dict):
            found = [{"name": name, "value": value} for name, value in found.items()]
        if not isinstance(found, list | tuple):
            raise TypeError
        return [_entity(item) for item in found]

    example = '[{{"name": "city", "start": 7, "end": 11}}] or {{"city": "Oslo"}}'
    fault = f"{what} is {{}}. Write JSON such as {example}."
    rows = [(position, *row) for position, found in parsed(draft, cells, parse, fault) for row in found]
    fields = ("case", *ENTITY_FIELDS, "other_values")
    return pd.DataFrame({name: objects(row[index] for row in rows) for index, name in enumerate(fields)})


def judgements(draft: Draft, cells: Column) -> pd.DataFrame:
    """Read cells that hold a list of a judge's findings, as we write them."""

    def parse(cell: str) -> list[dict[str, Any]]:
        found = structure(cell)
        if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
            raise TypeError
        return [
            {name: optional_text(item.get(name)) for name in JUDGEMENT_COLUMNS}
            | {
                "method": check_of(str(item.get("method"))).method,
                "score": optional_number(item.get("score")),
            }
            for item in found
        ]

    fault = "the judgements are {}, which is not as they were saved. Empty the cell, and judge again."
    rows = [
        row | {"case": position} for position, found in parsed(draft, cells, parse, fault) for row in found
    ]
    return pd.DataFrame(rows, columns=list(JUDGEMENT_COLUMNS))


def _entity(item: Any) -> tuple[Any, ...]:
    if isinstance(item, list | tuple) and len(item) == 3:
        item = dict(zip(("start", "end", "name"), item, strict=True))
    if not isinstance(item, dict):
        raise TypeError
    row = entity_row(item)
    syntax = item.get("syntax")
    if syntax == "kore" and row[ENTITY_FIELDS.index("syntax")] == "text":
        row = tuple(
            syntax if name == "syntax" else cell for name, cell in zip(ENTITY_FIELDS, row, strict=True)
        )
    return (*row, tuple(map(str, item.get("other_values") or ())))
