"""Our own JSON for a suite: a case a line, easy to edit and to diff, holding everything that a suite can."""

import json
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ..frames import FLAG, NAMES, TEXT, objects, plain, texts, where
from ..suite import ANSWER_COLUMNS, CASE_COLUMNS, NONE_INTENTS, Suite, columns_of
from . import versions
from .draft import Draft, with_extras
from .finishing import check_count
from .records import Record, as_text, check_width, extra_fields, keys_of, text_field
from .source import Source
from .table_writing import entity_objects, to_json
from .validation import check_records


def suite_json(suite: Suite) -> bytes:
    cases: list[Record] = [{} for _ in range(len(suite))]
    ours = columns_of(suite.cases)
    for name, column in suite.cases.items():
        stated = column.to_numpy().astype(bool) if ours.get(str(name)) in (NAMES, FLAG) else column.notna()
        rows = where(stated)
        for row, value in zip(rows.tolist(), plain(column.take(rows)), strict=True):
            (cases[row] if name in ours else cases[row].setdefault("columns", {}))[name] = value
    for row, label in zip(suite.entities["case"].tolist(), entity_objects(suite.entities), strict=True):
        cases[row].setdefault("entities", []).append(label)
    head = versions.label(versions.SUITE) | {
        "name": suite.name,
        "description": suite.description,
        "none_intents": suite.none_intents,
        **({"methods": suite.methods} if suite.tests_answers else {}),
        "columns": suite.extra_columns,
    }
    lines = "".join(f"  {to_json(key)}: {to_json(value)},\n" for key, value in head.items())
    return (
        "{\n" + lines + '  "cases": [\n    ' + ",\n    ".join(map(to_json, cases)) + "\n  ]\n}\n"
    ).encode()


def recognises(source: Source) -> bool:
    return versions.is_labelled(source.document, versions.SUITE)


def read(source: Source) -> Draft:
    document = source.document
    versions.check_version(source, document, versions.SUITE)
    items = document.get("cases")
    head = document | {"cases": []} if isinstance(items, list) else document
    for _, fault in check_records([head], "suite", "suite")[1]:
        raise source.error(f"is not a valid suite: {fault}")
    check_count(source, len(items))
    records, faults = check_records(items, "suite")

    tests_answers = "methods" in document or ANSWER_COLUMNS.keys() & keys_of(records)
    ours = CASE_COLUMNS | ANSWER_COLUMNS if tests_answers else CASE_COLUMNS
    columns = {name: text_field(records, name) for name, kind in ours.items() if kind is TEXT}
    for name in (name for name, kind in ours.items() if kind is NAMES):
        columns[name] = objects(tuple(record.get(name, ())) for record in records)
    columns["fully_labelled"] = pd.Series([record.get("fully_labelled", False) for record in records])
    extras = [record.get("columns", {}) for record in records]
    check_width(source, len(records), len(document.get("columns", ())))
    declared = [(name, text_field(extras, name)) for name in document.get("columns", ())]
    others = chain(
        extra_fields(source, extras, document.get("columns", ())),
        extra_fields(source, records, [*ours, "entities", "columns"]),
    )
    cases = with_extras(pd.DataFrame(columns), chain(declared, others))
    details = {key: document[key] for key in ("name", "description") if key in document}
    details["none_intents"] = tuple(document.get("none_intents", NONE_INTENTS))
    details["methods"] = tuple(document.get("methods", ()))
    draft = Draft(cases, *source.numbering(len(records)), _labels(records), details=details)
    draft.reject_all(faults)
    labels = draft.entities
    draft.reject_all(
        (case, 'a label has neither "start" and "end" nor a "value". Add them.')
        for case in labels["case"][labels["start"].isna() & labels["value"].isna()]
    )
    return draft


def _labels(records: list[Record]) -> pd.DataFrame:
    counts = [len(record.get("entities", ())) for record in records]
    labels = [label for record in records for label in record.get("entities", ())]
    syntaxes = list(map(_syntax, labels))
    values = [
        json.dumps(label.get("value"), ensure_ascii=False)
        if syntax == "json"
        else as_text(label.get("value"))
        for label, syntax in zip(labels, syntaxes, strict=True)
    ]
    return pd.DataFrame(
        {
            "case": np.repeat(np.arange(len(records)), counts),
            **{key: text_field(labels, key) for key in ("name", "role", "group", "parent")},
            **{key: pd.array([label.get(key) for label in labels], "Int64") for key in ("start", "end")},
            "value": texts(values),
            "syntax": texts(syntaxes),
            "other_values": objects(tuple(label.get("other_values", ())) for label in labels),
        }
    )


def _syntax(label: dict[str, Any]) -> str:
    if not isinstance(label.get("value"), str | None):
        return "json"
    return str(label["syntax"]) if label.get("syntax") in ("kore", "json") else "text"
