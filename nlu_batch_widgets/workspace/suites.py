"""Stored suites. A save adds a revision, and is refused if someone else has added one meanwhile."""

import io
import sqlite3
import uuid
from dataclasses import replace

import pandas as pd

from ..errors import SuiteError, listed, quoted
from ..formats import load_suite
from ..formats.saved_runs import packed
from ..running.plans import unasked_run
from ..suite import Suite
from .store import Store, now

_LATEST = "SELECT max(number) FROM revisions WHERE suite = suites.id"


class EditConflictError(SuiteError):
    """The suite was changed after this copy of it was read. `theirs` is what is stored now."""

    def __init__(self, theirs: Suite) -> None:
        super().__init__(
            f"The suite {quoted(theirs.name)} was changed after you read it, so your edit was not saved. "
            "Read it again and repeat the edit, or add your copy under another name."
        )
        self.theirs = theirs


def add(store: Store, suite: Suite, upload: tuple[str, bytes] | None) -> Suite:
    content = _packed(suite)
    with store.writing() as db:
        _check_name(db, suite.name, None)
        suite_id = db.execute("INSERT INTO suites (name) VALUES (?)", [suite.name]).lastrowid
        if upload:
            db.execute("INSERT INTO uploads VALUES (?, ?, ?)", [suite_id, *upload])
        return _add_revision(db, suite_id, 1, suite, content)


def save(store: Store, suite: Suite) -> Suite:
    content = _packed(suite)
    with store.writing() as db:
        base = db.execute(
            f"SELECT suites.id, name, number, ({_LATEST}) AS latest FROM revisions "
            "JOIN suites ON suites.id = suite WHERE token = ?",
            [suite.revision],
        ).fetchone()
        if base is None:
            raise SuiteError(f"The suite {quoted(suite.name)} is not from this workspace. Use add_suite.")
        if base["number"] == base["latest"]:
            _check_name(db, suite.name, base["id"])
            db.execute("UPDATE suites SET name = ? WHERE id = ?", [suite.name, base["id"]])
            return _add_revision(db, base["id"], base["latest"] + 1, suite, content)
    raise EditConflictError(read(store, base["name"], None))


def read(store: Store, name: str, number: int | None) -> Suite:
    with store.reading() as db:
        row = db.execute(
            "SELECT token, content FROM revisions WHERE suite = ? AND number = coalesce(?, number) "
            "ORDER BY number DESC LIMIT 1",
            [_id_of(db, name), number],
        ).fetchone()
    if row is None:
        raise SuiteError(f"The suite {quoted(name)} has no revision {number}.")
    return replace(load_suite(io.BytesIO(row["content"])), name=name, revision=row["token"])


def original(store: Store, name: str) -> tuple[str, bytes] | None:
    with store.reading() as db:
        row = db.execute("SELECT name, content FROM uploads WHERE suite = ?", [_id_of(db, name)]).fetchone()
    return None if row is None else (row["name"], row["content"])


def listing(store: Store) -> pd.DataFrame:
    with store.reading() as db:
        rows = db.execute(
            "SELECT name, description, cases, number, saved FROM suites "
            f"JOIN revisions ON suite = suites.id AND number = ({_LATEST}) ORDER BY name"
        ).fetchall()
    return _frame(rows, "name", "description", "cases", "revision")


def history(store: Store, name: str) -> pd.DataFrame:
    with store.reading() as db:
        rows = db.execute(
            "SELECT number, cases, saved FROM revisions WHERE suite = ? ORDER BY number", [_id_of(db, name)]
        ).fetchall()
    return _frame(rows, "revision", "cases")


def _frame(rows: list[sqlite3.Row], *columns: str) -> pd.DataFrame:
    frame = pd.DataFrame(list(map(tuple, rows)), columns=[*columns, "saved"])
    return frame.assign(saved=pd.to_datetime(frame["saved"], format="ISO8601", utc=True))


def _packed(suite: Suite) -> bytes:
    """A saved run with no answers holds a whole suite, and opens far faster than JSON."""
    return packed(unasked_run(suite, None))


def _add_revision(
    db: sqlite3.Connection, suite_id: int | None, number: int, suite: Suite, content: bytes
) -> Suite:
    token = uuid.uuid4().hex
    db.execute(
        "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)",
        [token, suite_id, number, now(), len(suite), suite.description, content],
    )
    return replace(suite, revision=token)


def _check_name(db: sqlite3.Connection, name: str, own_id: int | None) -> None:
    if not name.strip():
        raise SuiteError("A suite needs a name.")
    if db.execute("SELECT 1 FROM suites WHERE name = ? AND id IS NOT ?", [name, own_id]).fetchone():
        raise SuiteError(f"There is a suite {quoted(name)} already. Choose another name.")


def _id_of(db: sqlite3.Connection, name: str) -> int:
    ids: dict[str, int] = dict(db.execute("SELECT name, id FROM suites"))
    if name not in ids:
        raise SuiteError(
            f"There is no stored suite {quoted(name)}. Stored: {listed(map(quoted, ids)) or 'none'}."
        )
    return ids[name]
