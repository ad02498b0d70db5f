"""Operations: batches that a client has handed in to be run, and will ask after by their ids."""

import uuid
from dataclasses import dataclass, replace

from ..errors import SuiteError
from ..suite import Suite
from . import suites
from .store import Store, now

WAITING, RUNNING, SUCCEEDED, FAILED = "notstarted", "running", "succeeded", "failed"

_SUITE_OF = "SELECT suite, number FROM revisions WHERE token = ?"
_SENT_BEFORE = """
SELECT revision FROM operations JOIN revisions ON token = revision JOIN suites ON suites.id = suite
WHERE digest = ? AND deleted IS NULL
"""


@dataclass(frozen=True)
class Operation:
    id: str
    app: str
    """What the client called the target."""
    target: str
    version: str
    digest: str
    """The same for batches with the same cases, which share a stored suite."""
    revision: str
    created: str
    changed: str
    status: str = WAITING
    run: int | None = None
    outcome: str = ""
    """The result of one that succeeded, or why it failed."""


def add(store: Store, suite: Suite, digest: str, *, app: str, target: str, version: str) -> Operation:
    revision, time = _stored(store, suite, digest), now()
    operation = Operation(str(uuid.uuid4()), app, target, version, digest, revision, time, time)
    facts = vars(operation)
    with store.writing() as db:
        marks = ", ".join("?" * len(facts))
        db.execute(f"INSERT INTO operations ({', '.join(facts)}) VALUES ({marks})", list(facts.values()))
    return operation


def _stored(store: Store, suite: Suite, digest: str) -> str:
    """Return the revision that holds the batch as it was sent, whatever has been edited since."""
    with store.reading() as db:
        if earlier := db.execute(_SENT_BEFORE, [digest]).fetchone():
            return str(earlier["revision"])
        name = suites.free_name(db, suite.name)
    return suites.add(store, replace(suite, name=name), None, "").revision


def find(store: Store, operation_id: str) -> Operation | None:
    with store.reading() as db:
        row = db.execute("SELECT * FROM operations WHERE id = ?", [operation_id]).fetchone()
    return None if row is None else Operation(**row)


def unfinished(store: Store) -> list[Operation]:
    """Return the operations that are waiting or running, oldest first."""
    with store.reading() as db:
        rows = db.execute(
            "SELECT * FROM operations WHERE status IN (?, ?) ORDER BY rowid", [WAITING, RUNNING]
        )
        return [Operation(**row) for row in rows]


def suite_of(store: Store, operation: Operation) -> Suite:
    with store.reading() as db:
        found = db.execute(_SUITE_OF, [operation.revision]).fetchone()
    if found is None:
        raise SuiteError("The batch's suite has been erased. Send the batch again.")
    return suites.read(store, *found)


def begin(store: Store, operation: Operation, run_id: int) -> None:
    with store.writing() as db:
        db.execute(
            "UPDATE operations SET status = ?, run = ?, changed = ? WHERE id = ?",
            [RUNNING, run_id, now(), operation.id],
        )


def end(store: Store, operation: Operation, status: str, outcome: str) -> None:
    """Record how an operation ended, unless that is known already."""
    with store.writing() as db:
        db.execute(
            "UPDATE operations SET status = ?, outcome = ?, changed = ? WHERE id = ? AND status IN (?, ?)",
            [status, outcome, now(), operation.id, WAITING, RUNNING],
        )
