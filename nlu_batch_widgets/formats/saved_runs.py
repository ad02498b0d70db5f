"""A run in one file: its facts, and its frames as tables. Packed as Parquet in a zip, or as plain JSON."""

import io
import json
import os
import zipfile
from collections.abc import Container, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..errors import SuiteError
from ..frames import Kind, from_arrow, to_arrow
from ..run import FOUND_COLUMNS, JUDGEMENT_COLUMNS, PREDICTION_COLUMNS, RANKING_COLUMNS, Run
from ..suite import CASE_COLUMNS, LABEL_COLUMNS, PROBLEM_COLUMNS, Suite, columns_of
from . import limits, versions
from .archives import is_zip, member_of, opened_zip
from .files import write_whole
from .run_checks import check_whole, typed
from .source import Source
from .table_writing import csv_bytes, run_table, to_json
from .workbook_writing import workbook_bytes

_MANIFEST = "run.json"
_DAMAGE = (KeyError, TypeError, ValueError, AttributeError, OverflowError, OSError, pa.ArrowException)
_SUITE_FACTS = ("name", "description", "format", "none_intents", "methods")
_RUN_FACTS = (
    *("target", "version", "profile", "known_intents", "known_entities"),
    *("scale", "started", "notes", "stopped", "stop_reason"),
)
_TABLES: dict[str, Mapping[str, Kind]] = {
    "cases": CASE_COLUMNS,
    "labels": LABEL_COLUMNS,
    "problems": PROBLEM_COLUMNS,
    "predictions": PREDICTION_COLUMNS,
    "entities": FOUND_COLUMNS,
    "rankings": RANKING_COLUMNS,
    "judgements": JUDGEMENT_COLUMNS,
}


def save_run(run: Run, path: str | os.PathLike[str]) -> None:
    match Path(path).suffix.lower():
        case ".csv":
            content = csv_bytes(run_table(run))
        case ".xlsx":
            content = workbook_bytes({"Cases": run_table(run)})
        case ".json":
            content = _as_json(run)
        case _:
            content = packed(run)
    if len(content) > limits.FILE_BYTES:
        raise SuiteError(f"{Path(path).name} would be past the 1 GB that we read. Save the run as .nlurun.")
    write_whole(path, content)


def packed(run: Run) -> bytes:
    from .parquet import parquet_bytes

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, to_json(_manifest(run)))
        for name, table in _tables(run).items():
            archive.writestr(f"{name}.parquet", parquet_bytes(table))
    return file.getvalue()


def _as_json(run: Run) -> bytes:
    def columns(table: pa.Table) -> str:
        return ",\n".join(
            f"{to_json(name)}: {to_json(table[name].to_pylist())}" for name in table.schema.names
        )

    tables = ",\n".join(f'"{name}": {{\n{columns(table)}}}' for name, table in _tables(run).items())
    return f'{to_json(_manifest(run))[:-1]},\n"tables": {{\n{tables}}}}}\n'.encode()


def _manifest(run: Run) -> dict[str, Any]:
    return versions.label(versions.RUN) | {
        "suite": {name: getattr(run.suite, name) for name in _SUITE_FACTS},
        "run": {name: getattr(run, name) for name in _RUN_FACTS},
    }


def _tables(run: Run) -> dict[str, pa.Table]:
    suite = run.suite
    frames = (
        suite.cases,
        suite.entities,
        suite.problems,
        run.predictions,
        run.entities,
        run.rankings,
        run.judgements,
    )
    return {
        name: to_arrow(frame, _kinds(name, frame.columns))
        for name, frame in zip(_TABLES, frames, strict=True)
    }


def _kinds(table: str, columns: Container[str]) -> Mapping[str, Kind]:
    return columns_of(columns) if table == "cases" else _TABLES[table]


def recognises(source: Source) -> bool:
    if not is_zip(source):
        return versions.is_labelled(source.document, versions.RUN)
    return _MANIFEST in opened_zip(source).namelist()


def read(source: Source) -> Run:
    try:
        manifest, tables = _unpacked(source) if is_zip(source) else _from_json(source)
        cases, labels, problems, predictions, found, rankings, judgements = (
            _frame(name, tables.pop(name)) for name in _TABLES
        )
        suite = Suite(cases, labels, problems=problems, **_facts(manifest["suite"], _SUITE_FACTS))
        run = Run(suite, predictions, found, rankings, judgements, **_facts(manifest["run"], _RUN_FACTS))
        check_whole(run)
    except _DAMAGE as error:
        if isinstance(error, SuiteError) and str(error).startswith(source.name):
            raise
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        raise source.error(
            f"is a saved run, but has been changed or damaged: {str(fault).rstrip('.')}."
        ) from None
    return run


def _frame(name: str, table: pa.Table) -> pd.DataFrame:
    kinds = _kinds(name, table.column_names)
    return from_arrow(typed(table, kinds), kinds)


def _unpacked(source: Source) -> tuple[Any, dict[str, pa.Table]]:
    from .parquet import read_tables

    archive = opened_zip(source)
    manifest = json.loads(member_of(source, archive, _MANIFEST))
    versions.check_version(source, manifest, versions.RUN)
    files = {name: member_of(source, archive, f"{name}.parquet") for name in _TABLES}
    return manifest, read_tables(source, files)


def _from_json(source: Source) -> tuple[Any, dict[str, pa.Table]]:
    document = source.document
    versions.check_version(source, document, versions.RUN)
    return document, {name: pa.table(document["tables"].pop(name)) for name in _TABLES}


def _facts(stored: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    to_json(stored).encode()  # Half of an emoji could not be saved again.
    for name in names:
        value = stored[name]
        if name == "started":
            facts[name] = value and datetime.fromisoformat(value)
        else:
            facts[name] = (
                tuple(map(str, value)) if name.endswith(("_intents", "_entities", "methods")) else str(value)
            )
    return facts
