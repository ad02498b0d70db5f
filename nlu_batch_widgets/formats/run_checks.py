"""What a saved run must satisfy to be scored and saved again. A `ValueError` says how it does not."""

import json
from collections.abc import Mapping
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..frames import Column, Kind, exploded, repeat_numbers
from ..identity import text_hashes
from ..methods import METHODS, check_of
from ..phrasing import quoted
from ..prediction import DEEPEST_VALUE, storable_json
from ..run import Run, Scale
from .records import as_text

_TYPES = {
    "str": pa.large_string(),
    "object": pa.list_(pa.large_string()),
    "float64": pa.float64(),
    "Int64": pa.int64(),
    "int64": pa.int64(),
    "bool": pa.bool_(),
}


def typed(table: pa.Table, kinds: Mapping[str, Kind]) -> pa.Table:
    """Return the table with our columns in their own types. The user's keep theirs, but lists become text."""
    table.validate(full=True)
    for index, name in enumerate(table.column_names):
        if name in kinds:
            cells = table[index].cast(_TYPES[kinds[name].dtype])
            if kinds[name].dtype == "object" and pc.list_flatten(cells).null_count:
                raise ValueError(f"a list of {name} has a gap")
            if kinds[name].dtype == "float64" and pc.any(pc.is_inf(cells)).as_py():
                raise ValueError(f"a {name} is infinite")
            table = table.set_column(index, name, cells)
        elif pa.types.is_nested(table[index].type):
            table = table.set_column(
                index, name, pa.array(map(as_text, table[index].to_pylist()), pa.large_string())
            )
    return table


def check_whole(run: Run) -> None:
    cases = run.suite.cases
    if not len(run) == len(cases) == cases["id"].count() or repeat_numbers(text_hashes(cases["id"])).any():
        raise ValueError("its cases and predictions do not pair up")
    if cases["text"].hasnans:
        raise ValueError("an utterance is missing")
    if run.scale not in get_args(Scale):
        raise ValueError(f"its scale is {quoted(run.scale)}")
    for frame in (run.suite.entities, run.entities, run.rankings, run.judgements):
        owners: pd.Series[int] = frame["case"]
        if not (owners.is_monotonic_increasing and owners.between(0, len(run) - 1).all()):
            raise ValueError("an entity or a ranking belongs to no case")
    for entities in (run.suite.entities, run.entities):
        _check_entities(entities)
    _check_json(run.rankings["details"].dropna(), "a candidate's details")
    own_methods = exploded(cases["methods"])[1].unique() if run.suite.tests_answers else ()
    for method in (*run.suite.methods, *own_methods):
        check_of(method)
    if not run.judgements["method"].isin(list(METHODS)).all():
        raise ValueError("a judgement is of no known method")


def _check_entities(entities: pd.DataFrame) -> None:
    if entities["name"].hasnans:
        raise ValueError("an entity has no name")
    start, end = (entities[edge].to_numpy(np.int64, na_value=-1) for edge in ("start", "end"))
    is_placed = (start >= 0) & (start <= end)
    if not (is_placed | (entities["start"].isna() & entities["end"].isna())).all():
        raise ValueError("an entity has a start or an end that can't be")
    _check_json(entities["value"][entities["syntax"] == "json"], "an entity's value")


def _check_json(cells: Column, what: str) -> None:
    for cell in cells.dropna().unique().tolist():
        try:
            storable_json(json.loads(cell))
        except ValueError:
            raise ValueError(
                f"{what} must be JSON nested {DEEPEST_VALUE} deep at most, not {quoted(cell)}"
            ) from None
