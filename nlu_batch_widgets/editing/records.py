"""A case as a plain dict, with its labels under `entities`: reading one, and checking what a user gives."""

import json
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import SuiteError
from ..formats import limits
from ..frames import FLAG, NAMES, OFFSET, Array, Column, Kind, objects, plain, texts
from ..keywords import split_keywords
from ..methods import check_of
from ..phrasing import listed, quoted
from ..suite import ANSWER_COLUMNS, CASE_COLUMNS, LABEL_COLUMNS, Suite, columns_of

Record: TypeAlias = dict[str, Any]

FIELDS = CASE_COLUMNS | ANSWER_COLUMNS
LABEL_FIELDS = {name: kind for name, kind in LABEL_COLUMNS.items() if name != "case"}
BLANK: Record = {name: kind.default for name, kind in FIELDS.items()} | {"entities": ()}
_SYNTAXES = ("text", "kore", "json")


def records_at(suite: Suite, positions: Array) -> list[Record]:
    """Return these cases with every field, and with the user's own under `columns`."""
    if not len(positions):
        return []
    owners, rows = suite.entities["case"].to_numpy(), labels_at(suite, positions)
    labels: dict[int, list[Record]] = {}
    for owner, label in zip(owners[rows].tolist(), rows_of(suite.entities, LABEL_FIELDS, rows), strict=True):
        labels.setdefault(owner, []).append(label)
    cases = rows_of(suite.cases, columns_of(suite.cases), positions)
    extras = rows_of(suite.cases, suite.extra_columns, positions)
    return [
        BLANK | case | {"entities": tuple(labels.get(position, ())), "columns": own}
        for position, case, own in zip(positions.tolist(), cases, extras, strict=True)
    ]


def records_by_id(suite: Suite, ids: Iterable[str]) -> dict[str, Record]:
    """Return the cases with these ids, as far as the suite has them."""
    return {record["id"]: record for record in records_at(suite, positions_of(suite, ids))}


def positions_of(suite: Suite, ids: Iterable[str]) -> Array:
    wanted, known = list(ids), pa.array(suite.cases["id"])
    if not wanted:
        return np.empty(0, np.int64)
    is_wanted = (
        pc.equal(known, wanted[0])
        if len(wanted) == 1
        else pc.is_in(known, pa.array(wanted, pa.large_string()))
    )
    return np.flatnonzero(is_wanted.to_numpy(zero_copy_only=False))


def labels_at(suite: Suite, positions: Array) -> Array:
    """Return the rows of `suite.entities` that belong to these cases."""
    is_chosen = np.zeros(len(suite), bool)
    is_chosen[positions] = True
    return np.flatnonzero(is_chosen[suite.entities["case"].to_numpy()])


def rows_of(frame: pd.DataFrame, names: Iterable[str], positions: Array) -> list[Record]:
    columns = {name: cells_at(frame[name], positions) for name in names}
    return [{name: cells[row] for name, cells in columns.items()} for row in range(len(positions))]


def cells_at(column: Column, positions: Array) -> list[Any]:
    return plain(column.array.take(positions))


def frame_of(records: list[Record], kinds: Mapping[str, Kind]) -> pd.DataFrame:
    columns = {name: column_of([row[name] for row in records], kind) for name, kind in kinds.items()}
    return pd.DataFrame(columns, copy=False)


def column_of(cells: list[Any], kind: Kind) -> Column:
    if kind.dtype == "str":
        return texts(cells)
    return objects(cells) if kind is NAMES else pd.Series(cells, dtype=kind.dtype)


def checked_fields(given: Mapping[str, Any], text: str | None) -> Record:
    """Return fields as a suite holds them. `text` is the case's utterance so far."""
    fields = {name: _checked(name, value, FIELDS[name]) for name, value in given.items() if name in FIELDS}
    text = fields.get("text", text)
    if not text:
        raise SuiteError("The utterance is empty. Write it in, or delete the case.")
    if len(text) > limits.UTTERANCE_CHARACTERS:
        raise SuiteError(f"An utterance may have {limits.UTTERANCE_CHARACTERS:,} characters. Shorten it.")
    if "entities" in given:
        fields["entities"] = tuple(_checked_label(label, text) for label in given["entities"] or ())
    return fields


def checked_methods(methods: Any) -> tuple[str, ...]:
    return tuple(_checked("methods", methods, NAMES))


def _checked(name: str, value: Any, kind: Kind) -> Any:
    if value is None or value is pd.NA or (isinstance(value, float) and np.isnan(value)):
        return kind.default
    if kind is NAMES and isinstance(value, str):
        value = split_keywords(value) if name == "keywords" else [value]
    if kind is NAMES and isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        names = filter(None, map(str.strip, value))
        return tuple(str(check_of(text)) for text in names) if name == "methods" else tuple(names)
    if kind is FLAG and isinstance(value, bool | np.bool_):
        return bool(value)
    if kind is OFFSET and isinstance(value, Integral):
        return int(value)
    if kind.dtype == "str" and isinstance(value, str):
        keeps_spaces = name in ("text", "expected_response", "source_passage", "value")
        return (value if keeps_spaces else value.strip()) if value.strip() else kind.default
    wanted = {"object": "a list of texts", "bool": "True or False", "Int64": "a whole number", "str": "text"}
    raise SuiteError(f"The field {quoted(name)} must be {wanted[kind.dtype]}, not {quoted(value)}.")


def _checked_label(given: Any, text: str) -> Record:
    if not isinstance(given, Mapping) or given.keys() - LABEL_COLUMNS.keys():
        raise SuiteError(f"A label is a dict with any of {listed(LABEL_FIELDS)}, not {quoted(given)}.")
    label = {name: _checked(name, given.get(name), kind) for name, kind in LABEL_FIELDS.items()}
    name, start, end = quoted(label["name"]), label["start"], label["end"]
    if not label["name"]:
        raise SuiteError("A label has no name. Name its entity.")
    if label["syntax"] not in _SYNTAXES:
        raise SuiteError(f"The syntax of the label {name} must be one of {listed(_SYNTAXES)}.")
    if label["syntax"] == "json" and label["value"] is not None:
        try:
            json.loads(label["value"])
        except ValueError:
            raise SuiteError(
                f"The value of the label {name} must be JSON. Check its quotes and brackets."
            ) from None
    if start is None and end is None:
        if label["value"] is None:
            raise SuiteError(f"The label {name} has neither words nor a value. Give it one, or remove it.")
        return label
    if start is None or end is None or not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise SuiteError(f"The label {name}, from {start} to {end}, covers no words of the utterance.")
    covered = text[start:end]
    start += len(covered) - len(covered.lstrip())
    return label | {"start": start, "end": start + len(covered.strip())}
