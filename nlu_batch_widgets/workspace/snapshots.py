"""Suites and runs in the store, column by column.

A column is stored once, however many revisions and runs have it. So an edit writes only the columns that it
changed, and a suite's second run is opened without reading its cases again.
"""

import hashlib
import json
import sqlite3
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
import pandas as pd
import pyarrow as pa

from ..frames import Column, Kind, arrow_cells, pandas_cells
from ..run import FOUND_COLUMNS, JUDGEMENT_COLUMNS, PREDICTION_COLUMNS, RANKING_COLUMNS, Run
from ..suite import LABEL_COLUMNS, PROBLEM_COLUMNS, Suite, columns_of
from .store import Store

_KINDS = {
    "suite.entities": LABEL_COLUMNS,
    "suite.problems": PROBLEM_COLUMNS,
    "run.predictions": PREDICTION_COLUMNS,
    "run.entities": FOUND_COLUMNS,
    "run.rankings": RANKING_COLUMNS,
    "run.judgements": JUDGEMENT_COLUMNS,
}
_KEPT_ELSEWHERE = ("suite", "revision", "id", "training")
_FRAMES_REMEMBERED = 2


class _Column(NamedTuple):
    digest: str
    content: "bytes | Column"
    """Parquet bytes, or what they have been read as."""


class Snapshot(NamedTuple):
    facts: dict[str, dict[str, Any]]
    """What is not a frame, of the `suite` and of any `run`."""
    frames: dict[str, dict[str, _Column]]

    def of_suite(self) -> "Snapshot":
        frames = {name: frame for name, frame in self.frames.items() if name.startswith("suite.")}
        return Snapshot({"suite": self.facts["suite"]}, frames)


def of_run(run_id: int) -> str:
    return f"run {run_id}"


def of_content(content_id: int) -> str:
    return f"content {content_id}"


def taken(store: Store, whole: Suite | Run) -> Snapshot:
    """This is the slow part of a save, so it comes before the store is locked."""
    snapshot = Snapshot({}, {})
    parts: dict[str, Suite | Run] = (
        {"suite": whole.suite, "run": whole} if isinstance(whole, Run) else {"suite": whole}
    )
    for part, holder in parts.items():
        facts = snapshot.facts[part] = {}
        for field in fields(holder):
            if isinstance(value := getattr(holder, field.name), pd.DataFrame):
                snapshot.frames[f"{part}.{field.name}"] = _columns(store, f"{part}.{field.name}", value)
            elif field.name not in _KEPT_ELSEWHERE:
                facts[field.name] = value
    return snapshot


def keep(db: sqlite3.Connection, owner: str, snapshot: Snapshot) -> None:
    """Store a snapshot in place of any that this owner had."""
    before = _forget(db, owner)
    facts = json.dumps(snapshot.facts, default=datetime.isoformat)
    db.execute("INSERT INTO snapshots VALUES (?, ?)", [owner, facts])
    for frame, columns in snapshot.frames.items():
        for name, (digest, content) in columns.items():
            if not db.execute("SELECT 1 FROM columns WHERE digest = ?", [digest]).fetchone():
                packed = (
                    content if isinstance(content, bytes) else _packed(content, name, _kinds(frame, columns))
                )
                db.execute("INSERT INTO columns VALUES (?, ?)", [digest, packed])
            db.execute("INSERT INTO layouts VALUES (?, ?, ?, ?)", [owner, frame, name, digest])
    _drop_unused(db, before)


def drop(db: sqlite3.Connection, owner: str) -> None:
    _drop_unused(db, _forget(db, owner))


def fetched(store: Store, db: sqlite3.Connection, owner: str) -> Snapshot:
    facts = db.execute("SELECT facts FROM snapshots WHERE owner = ?", [owner]).fetchone()[0]
    snapshot = Snapshot(json.loads(facts), {})
    layout = db.execute("SELECT frame, name, digest FROM layouts WHERE owner = ? ORDER BY rowid", [owner])
    for frame, name, digest in layout.fetchall():
        column = next((each for each in _remembered(store, frame, name) if each.digest == digest), None)
        snapshot.frames.setdefault(frame, {})[name] = column or _Column(
            *db.execute("SELECT digest, content FROM columns WHERE digest = ?", [digest]).fetchone()
        )
    return snapshot


def remember(store: Store, snapshot: Snapshot, run: Run) -> None:
    """Spare packing a run's columns again when it is next saved, as after each of several corrections."""
    for frame, columns in snapshot.frames.items():
        part, name = frame.split(".")
        cells = getattr(run if part == "run" else run.suite, name).rename(columns=str)
        _note(store, frame, {key: _Column(each.digest, cells[key]) for key, each in columns.items()})


def as_suite(store: Store, snapshot: Snapshot) -> Suite:
    return Suite(**_arguments(store, snapshot, "suite", Suite))


def as_run(store: Store, snapshot: Snapshot) -> Run:
    return Run(as_suite(store, snapshot), **_arguments(store, snapshot, "run", Run))


def _arguments(store: Store, snapshot: Snapshot, part: str, holder: type[Suite | Run]) -> dict[str, Any]:
    arguments, facts = {}, snapshot.facts[part]
    for field in fields(holder):
        if field.name in facts:
            arguments[field.name] = msgspec.convert(facts[field.name], field.type)
        elif (frame := f"{part}.{field.name}") in snapshot.frames:
            arguments[field.name] = _frame(store, frame, snapshot.frames[frame])
    return arguments


def _frame(store: Store, frame: str, columns: dict[str, _Column]) -> pd.DataFrame:
    kinds = _kinds(frame, columns)
    cells = {
        name: _unpacked(content, name, kinds) if isinstance(content, bytes) else content
        for name, (_, content) in columns.items()
    }
    _note(store, frame, {name: _Column(columns[name].digest, column) for name, column in cells.items()})
    # Pandas copies a shared column before anyone writes to it.
    return pd.DataFrame({name: column.copy(deep=False) for name, column in cells.items()}, copy=False)


def _note(store: Store, frame: str, read: dict[str, _Column]) -> None:
    others = [each for each in store.frames_read.get(frame, ()) if _digests(each) != _digests(read)]
    store.frames_read[frame] = [read, *others][:_FRAMES_REMEMBERED]


def _columns(store: Store, frame: str, cells: pd.DataFrame) -> dict[str, _Column]:
    kinds = _kinds(frame, cells)

    def stored(name: str, column: Column) -> _Column:
        for known in _remembered(store, frame, name):
            if isinstance(known.content, pd.Series) and column.equals(known.content):
                return known
        content = _packed(column, name, kinds)
        return _Column(hashlib.sha256(content).hexdigest(), content)

    return {str(name): stored(str(name), column) for name, column in cells.reset_index(drop=True).items()}


def _kinds(frame: str, names: Any) -> dict[str, Kind]:
    return _KINDS.get(frame) or columns_of(names)


def _remembered(store: Store, frame: str, name: str) -> list[_Column]:
    return [columns[name] for columns in store.frames_read.get(frame, ()) if name in columns]


def _digests(columns: dict[str, _Column]) -> list[str]:
    return [column.digest for column in columns.values()]


def _packed(column: Column, name: str, kinds: dict[str, Kind]) -> bytes:
    import pyarrow.parquet

    table, sink = pa.table([arrow_cells(column, kinds.get(name))], ["cells"]), pa.BufferOutputStream()
    repeats = name not in ("id", "text")
    pyarrow.parquet.write_table(
        table, sink, compression="zstd", use_dictionary=repeats, write_statistics=False
    )
    return bytes(sink.getvalue())


def _unpacked(content: bytes, name: str, kinds: dict[str, Kind]) -> Column:
    import pyarrow.parquet

    table = pyarrow.parquet.ParquetFile(pa.py_buffer(content)).read(use_threads=False)
    return pandas_cells(table.combine_chunks().column(0), kinds.get(name))


def _forget(db: sqlite3.Connection, owner: str) -> list[sqlite3.Row]:
    digests = db.execute("SELECT digest FROM layouts WHERE owner = ?", [owner]).fetchall()
    for table in ("layouts", "snapshots"):
        db.execute(f"DELETE FROM {table} WHERE owner = ?", [owner])
    return digests


def _drop_unused(db: sqlite3.Connection, digests: list[sqlite3.Row]) -> None:
    db.executemany(
        "DELETE FROM columns WHERE digest = :digest "
        "AND NOT EXISTS (SELECT 1 FROM layouts WHERE digest = :digest)",
        map(dict, digests),
    )
