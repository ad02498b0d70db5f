"""Answers in columns, as they are kept while a run goes on, and the run that they add up to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..frames import Array, conform, from_arrow
from ..prediction import ENTITY_FIELDS
from ..run import FOUND_COLUMNS, PREDICTION_COLUMNS, RANKING_COLUMNS, Run
from .replies import Answer

_TEXT, _NUMBER = pa.large_string(), pa.float64()
_ENTITY_TYPES = {"start": pa.int64(), "end": pa.int64(), "confidence": _NUMBER}

ANSWERS = pa.schema(
    {
        "case": pa.int64(),
        "latency": _NUMBER,
        "intent": _TEXT,
        "tied_intents": pa.list_(_TEXT),
        "confidence": _NUMBER,
        "traits": pa.list_(_TEXT),
        "reason": _TEXT,
        "response": _TEXT,
        "capabilities": pa.list_(_TEXT),
        "sources": pa.list_(_TEXT),
        "entities": pa.list_(pa.struct({name: _ENTITY_TYPES.get(name, _TEXT) for name in ENTITY_FIELDS})),
        "ranking": pa.list_(pa.struct({"intent": _TEXT, "confidence": _NUMBER, "details": _TEXT})),
        "provisional": pa.bool_(),
        "error": _TEXT,
    }
)


def answers_table(answers: Sequence[Answer]) -> pa.Table:
    *columns, failures = zip(*answers, strict=True)
    errors = [failure and failure.message for failure in failures]
    arrays = [pa.array(cells, field.type) for cells, field in zip([*columns, errors], ANSWERS, strict=True)]
    return pa.Table.from_arrays(arrays, schema=ANSWERS)


def settled(table: pa.Table) -> pa.Table:
    return table.filter(pc.invert(table["provisional"]))


def with_answers(run: Run, tables: Sequence[pa.Table]) -> Run:
    """Return the run with these answers in it. A later answer to a case replaces an earlier one."""
    if not any(map(len, tables)):
        return run
    table = pa.concat_tables(tables)
    latest = np.full(len(run), -1)
    np.maximum.at(latest, table["case"].to_numpy(), np.arange(len(table)))
    table, fresh = table.take(latest[latest >= 0]).combine_chunks(), latest >= 0
    cases = np.flatnonzero(fresh)

    said = table.drop_columns(["case", "entities", "ranking", "provisional"])
    predictions = conform(from_arrow(said, PREDICTION_COLUMNS), PREDICTION_COLUMNS)
    if not fresh.all():
        predictions = pd.concat([run.predictions[~fresh], predictions.set_axis(cases)]).sort_index()

    def merged(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
        old = old[~fresh[old["case"].to_numpy()]]
        return pd.concat([old, new]).sort_values("case", kind="stable") if len(old) else new

    return replace(
        run,
        predictions=predictions,
        entities=merged(run.entities, conform(_flattened(table["entities"], cases), FOUND_COLUMNS)),
        rankings=merged(run.rankings, conform(_flattened(table["ranking"], cases), RANKING_COLUMNS)),
    )


def _flattened(lists: pa.ChunkedArray, cases: Array) -> pd.DataFrame:
    frame: pd.DataFrame = pa.Table.from_struct_array(lists.combine_chunks().flatten()).to_pandas()
    return frame.assign(case=cases[pc.list_parent_indices(lists).to_numpy()])
