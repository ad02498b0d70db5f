"""Lays a suite or a run out as the plain table that `plain_table` reads back."""

import json
from collections import defaultdict
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ..frames import NAMES, TEXT, Column, filled, plain, texts, where
from ..prediction import jsonable
from ..run import Run
from ..suite import ANSWER_COLUMNS, NONE_INTENTS, Suite
from .answer_headers import ANSWER_ROLES, plain_signs, with_replies
from .formulas import GUARD_COLUMN, with_guards
from .headers import roles_for, squeezed
from .plain_table import LIST_COLUMNS, SCORED_COLUMNS, is_method_column
from .tables import holds_methods

to_json = json.JSONEncoder(ensure_ascii=False, default=jsonable).encode


def suite_table(suite: Suite) -> pd.DataFrame:
    """Return a row a case. Columns that would be empty throughout are left out."""
    columns = _expectations(suite)
    if suite.tests_answers and not columns["intent"].count():
        del columns["intent"]
    return _with_extras(columns, suite, results=False)


def run_table(run: Run, scored: dict[str, Column] | None = None) -> pd.DataFrame:
    """Return the suite's table with what the target said, and any of a report's `SCORED_COLUMNS`."""
    said, expected = run.predictions, _expectations(run.suite)
    columns = {
        "id": expected.pop("id"),
        "text": expected.pop("text"),
        "expected": expected.pop("intent"),
        "predicted": said["intent"],
        "confidence": said["confidence"],
        **(scored or {}),
    }
    optional = {
        "error": said["error"],
        **expected,
        "predicted_entities": _entity_cells(run.entities, len(run)),
        "predicted_traits": _list_cells(said["traits"], None),
        "tied_intents": _list_cells(said["tied_intents"], ()),
        "ranking": _ranking_cells(run.rankings, len(run)),
        "reason": said["reason"],
        "response": said["response"],
        "capabilities": _list_cells(said["capabilities"], None),
        "sources": _list_cells(said["sources"], ()),
        "judgements": _judgement_cells(run.judgements, len(run)),
        "latency_seconds": said["latency"],
        **({"asked": said["asked"]} if run.partial else {}),
    }
    if skipped := run.suite.skipped_rows:
        # Every row says so, or sorting or filtering the table could lose it.
        optional["skipped_rows"] = pd.Series(skipped, said.index)
    needed = ("expected_response", "response") if run.suite.tests_answers else ()
    columns |= {name: cells for name, cells in optional.items() if cells.count() or name in needed}
    return _with_extras(columns, run.suite, results=True)


def csv_bytes(table: pd.DataFrame, separator: str = ",") -> bytes:
    """Return a CSV whose text a spreadsheet shows as text. Without the byte-order mark, Excel garbles it."""
    sink = pa.BufferOutputStream()
    sink.write("\ufeff".encode())
    cells = pa.Table.from_pandas(with_guards(table), preserve_index=False)
    pyarrow.csv.write_csv(cells, sink, pyarrow.csv.WriteOptions(delimiter=separator))
    return bytes(sink.getvalue())


def _expectations(suite: Suite) -> dict[str, Column]:
    cases = suite.cases
    columns = {name: cases[name] for name in ("id", "text", "intent")}
    optional = {name: _list_cells(cases[name], ()) for name in LIST_COLUMNS}
    optional["entities"] = _entity_cells(suite.entities, len(suite))
    if len(suite.entities) or cases["fully_labelled"].any():
        optional["fully_labelled"] = cases["fully_labelled"]
    if suite.none_intents != NONE_INTENTS:
        optional["none_intents"] = texts([to_json(suite.none_intents)] * len(suite))
    if suite.tests_answers:
        columns["expected_response"] = cases["expected_response"]
        for name, kind in ANSWER_COLUMNS.items():
            optional[name] = _list_cells(cases[name], ()) if kind is NAMES else cases[name]
        if suite.methods:
            optional["set_methods"] = texts([to_json(suite.methods)] * len(suite))
    return columns | {name: cells for name, cells in optional.items() if cells.count()}


def _with_extras(columns: dict[str, Column], suite: Suite, *, results: bool) -> pd.DataFrame:
    """Add the suite's own columns, under another name where reading would take them for one of ours."""
    written = {squeezed(name) for name in columns}
    reserved = set(map(squeezed, SCORED_COLUMNS)) if results else set()
    # A column named "input" can make the table look like Kore's.
    reserved |= {"input", squeezed(GUARD_COLUMN)}
    roles = roles_for(results=results)
    if suite.tests_answers:
        roles = {**roles, "intent": roles["intent"][:-1]}
        roles = {**ANSWER_ROLES, **(with_replies(roles, has_intents=True) if results else roles)}
    else:
        reserved |= plain_signs() | {"answer"}
        reserved |= {
            squeezed(name)
            for name in suite.extra_columns
            if holds_methods(name, suite.cases[name].astype("str"))
        }
    for tiers in roles.values():
        for tier in tiers:
            reserved.update(tier.split())
            if written.intersection(tier.split()):
                break
    for name in suite.extra_columns:
        free = name
        while squeezed(free) in reserved or free in columns or (results and is_method_column(free)):
            free = f"suite {free}"
        columns[free] = suite.cases[name]
    return pd.DataFrame(columns, copy=False)


def _list_cells(column: Column, nothing: tuple[()] | None) -> Column:
    values = column.to_numpy()
    if not (column.count() if nothing is None else values.astype(bool).any()):
        return filled(TEXT, len(column))
    return texts([None if names == nothing else to_json(names) for names in values])


def entity_objects(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Return each entity as a JSON object of the fields that it has."""
    entities: list[dict[str, Any]] = [{} for _ in range(len(frame))]
    for name, column in frame.drop(columns="case").items():
        stated = column == "kore" if name == "syntax" else column.notna()
        rows = where(column.to_numpy().astype(bool) if name == "other_values" else stated)
        for row, value in zip(rows.tolist(), plain(column.take(rows)), strict=True):
            entities[row][str(name)] = value
    for row in where((frame["syntax"] == "json") & frame["value"].notna()):
        entities[row]["value"] = json.loads(entities[row]["value"])
    return entities


def _entity_cells(frame: pd.DataFrame, cases: int) -> Column:
    return _cells_by_case(frame["case"], entity_objects(frame), cases)


def _ranking_cells(frame: pd.DataFrame, cases: int) -> Column:
    rows = zip(*(plain(frame[name]) for name in ("intent", "confidence", "details")), strict=True)
    candidates = [(name, score, json.loads(facts)) if facts else (name, score) for name, score, facts in rows]
    return _cells_by_case(frame["case"], candidates, cases)


def _judgement_cells(frame: pd.DataFrame, cases: int) -> Column:
    fields = frame.drop(columns="case")
    rows = zip(*(plain(column) for _, column in fields.items()), strict=True)
    found = [{name: cell for name, cell in zip(fields, row, strict=True) if cell is not None} for row in rows]
    return _cells_by_case(frame["case"], found, cases)


def _cells_by_case(owners: Column, items: list[Any], cases: int) -> Column:
    grouped = defaultdict(list)
    for case, item in zip(owners.tolist(), items, strict=True):
        grouped[case].append(item)
    cells: list[str | None] = [None] * cases
    for case, group in grouped.items():
        cells[case] = to_json(group)
    return texts(cells)
