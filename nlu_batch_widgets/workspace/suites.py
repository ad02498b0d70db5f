"""Stored suites. A save adds a revision, and is refused if someone else has changed the cases meanwhile."""

import itertools
import json
import sqlite3
import uuid
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from ..errors import SuiteError
from ..phrasing import quoted
from ..suite import Suite
from . import snapshots
from .snapshots import Snapshot
from .store import Store, now

_LONGEST_NAME = 200
_LONGEST_DESCRIPTION = 2_000
_TITLES = ("name", "description")
# A visitor may take a hidden suite's name: a refusal would say that there is such a suite.
_IN_SIGHT = "deleted IS NULL AND is_shown(profile)"
_LATEST = "SELECT max(number) FROM revisions WHERE suite = suites.id"


class EditConflictError(SuiteError):
    """The suite was changed after this copy of it was read. `theirs` is what is stored now."""

    def __init__(self, theirs: Suite) -> None:
        super().__init__(
            f"The suite {quoted(theirs.name)} was changed after you read it, so your edit was not saved. "
            "Read it again and repeat the edit, or add your copy under another name."
        )
        self.theirs = theirs


def add(store: Store, suite: Suite, upload: tuple[str, bytes] | None, profile: str) -> Suite:
    snapshot = snapshots.taken(store, suite)
    with store.writing() as db:
        suite_id = _add_name(db, suite.name, profile)
        if upload:
            db.execute("INSERT INTO uploads VALUES (?, ?, ?)", [suite_id, *upload])
        facts = {"suite": suite_id, "number": 0, "name": suite.name, "description": suite.description}
        return saved(db, suite, facts, snapshot)


def save(store: Store, suite: Suite) -> Suite:
    snapshot = snapshots.taken(store, suite)
    with store.writing() as db:
        base = db.execute("SELECT * FROM revisions WHERE token = ?", [suite.revision]).fetchone()
        if base is None:
            raise SuiteError(f"The suite {quoted(suite.name)} is not from this workspace. Use add_suite.")
        if db.execute("SELECT deleted FROM suites WHERE id = ?", [base["suite"]]).fetchone()[0]:
            raise SuiteError(f"The suite {quoted(suite.name)} has been deleted. Restore it, and save again.")
        latest = latest_of(db, base["suite"])
        ours = {key: getattr(suite, key) for key in _TITLES if getattr(suite, key) != base[key]}
        if all(latest[key] == base[key] for key in ("content", *ours)):
            return saved(db, suite, latest | ours, snapshot)
    raise EditConflictError(read(store, base["suite"], None))


def retitle(store: Store, suite_id: int, **titles: str) -> None:
    """Add a revision with another name or description, which shares the cases of the one before."""
    with store.writing() as db:
        latest = latest_of(db, suite_id)
        if latest | titles != latest:
            add_revision(db, latest | titles)


def checked_description(description: str) -> str:
    """A file's own may be longer: it is no reason to refuse the file."""
    if len(description) > _LONGEST_DESCRIPTION:
        raise SuiteError(f"A suite's description may have {_LONGEST_DESCRIPTION:,} characters. Shorten it.")
    return description


def duplicate(store: Store, suite_id: int, name: str | None) -> int:
    with store.writing() as db:
        latest = latest_of(db, suite_id)
        name = free_name(db, f"{latest['name'][:180]} (copy)") if name is None else name
        profile = db.execute("SELECT profile FROM suites WHERE id = ?", [suite_id]).fetchone()[0]
        copy_id = _add_name(db, name, profile)
        add_revision(db, latest | {"suite": copy_id, "number": 0, "name": name})
        return copy_id


def read(store: Store, suite_id: int, number: int | None) -> Suite:
    with store.reading() as db:
        latest = latest_of(db, suite_id)
        row = db.execute(
            "SELECT token, description, content FROM revisions WHERE suite = ? AND number = ?",
            [suite_id, latest["number"] if number is None else number],
        ).fetchone()
        if row is None:
            raise SuiteError(f"The suite {quoted(latest['name'])} has no revision {number}.")
        snapshot = snapshots.fetched(store, db, snapshots.of_content(row["content"]))
    suite = snapshots.as_suite(store, snapshot)
    suite.name, suite.description, suite.revision = latest["name"], row["description"], row["token"]
    return suite


def latest_token(store: Store, suite_id: int) -> str:
    with store.reading() as db:
        return str(latest_of(db, suite_id)["token"])


def original(store: Store, suite_id: int) -> tuple[str, bytes] | None:
    with store.reading() as db:
        row = db.execute("SELECT name, content FROM uploads WHERE suite = ?", [suite_id]).fetchone()
    return None if row is None else (row["name"], row["content"])


def choices(store: Store, suite_id: int) -> dict[str, Any]:
    with store.reading() as db:
        return dict(
            json.loads(db.execute("SELECT choices FROM suites WHERE id = ?", [suite_id]).fetchone()[0])
        )


def remember(store: Store, suite_id: int, changes: dict[str, Any]) -> None:
    with store.writing() as db:
        db.execute(
            "UPDATE suites SET choices = json_patch(choices, ?) WHERE id = ?", [json.dumps(changes), suite_id]
        )


def names(store: Store, deleted: bool) -> list[sqlite3.Row]:
    with store.reading() as db:
        return db.execute(
            "SELECT id, name, profile FROM suites WHERE (deleted IS NOT NULL) = ? ORDER BY deleted", [deleted]
        ).fetchall()


def listing(store: Store, deleted: bool, suite_id: int | None) -> pd.DataFrame:
    """`current` lists the revisions that have today's cases, and `file` names the original."""
    with store.reading() as db:
        found = db.execute(
            "SELECT suites.id, suites.name, description, cases, tests_answers, intents, number AS revision, "
            "(SELECT json_group_array(number) FROM revisions AS older "
            "WHERE suite = suites.id AND content = contents.id) AS current, "
            "(SELECT name FROM uploads WHERE suite = suites.id) AS file, profile, "
            "coalesce(deleted, saved) AS saved "
            f"FROM suites JOIN revisions ON suite = suites.id AND number = ({_LATEST}) "
            "JOIN contents ON contents.id = revisions.content WHERE (deleted IS NOT NULL) = :deleted "
            "AND (:suite IS NULL OR suites.id = :suite) ORDER BY suites.name COLLATE NOCASE",
            {"deleted": deleted, "suite": suite_id},
        )
        frame = _frame(found)
    return frame.assign(
        tests_answers=frame["tests_answers"].astype(bool),
        current=frame["current"].map(json.loads),
        intents=frame["intents"].map(lambda names: tuple(json.loads(names))),
    )


def history(store: Store, suite_id: int) -> pd.DataFrame:
    with store.reading() as db:
        return _frame(
            db.execute(
                "SELECT number AS revision, cases, saved FROM revisions WHERE suite = ? ORDER BY number",
                [suite_id],
            )
        )


def free_name(db: sqlite3.Connection, wanted: str, besides: Iterable[str] = ()) -> str:
    taken = {*besides, *(row[0] for row in db.execute(f"SELECT name FROM suites WHERE {_IN_SIGHT}"))}
    numbered = (f"{wanted[:190]} {number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if name not in taken)


def add_revision(db: sqlite3.Connection, before: dict[str, Any]) -> str:
    """Add the revision that follows the number in `before`, with its other facts, and return its token."""
    _check_titles(db, before)
    facts = before | {"token": uuid.uuid4().hex, "number": before["number"] + 1, "saved": now()}
    db.execute("UPDATE suites SET name = :name WHERE id = :suite", facts)
    db.execute(
        "INSERT INTO revisions "
        "VALUES (:token, :suite, :number, :saved, :cases, :name, :description, :content)",
        facts,
    )
    return str(facts["token"])


def latest_of(db: sqlite3.Connection, suite_id: int) -> dict[str, Any]:
    return dict(
        db.execute(
            "SELECT * FROM revisions WHERE suite = ? ORDER BY number DESC LIMIT 1", [suite_id]
        ).fetchone()
    )


def content_of(db: sqlite3.Connection, token: str) -> int:
    """Revisions with the same content have the same cases."""
    return int(db.execute("SELECT content FROM revisions WHERE token = ?", [token]).fetchone()[0])


def _frame(found: sqlite3.Cursor) -> pd.DataFrame:
    frame = pd.DataFrame(list(map(tuple, found)), columns=[column[0] for column in found.description])
    return frame.assign(saved=pd.to_datetime(frame["saved"], format="ISO8601", utc=True))


def saved(db: sqlite3.Connection, suite: Suite, facts: dict[str, Any], snapshot: Snapshot) -> Suite:
    """Add the revision that follows `facts`, with these cases."""
    intents = json.dumps([name for name in suite.intent_names if not suite.means_no_intent(name)])
    added = db.execute("INSERT INTO contents VALUES (NULL, ?, ?)", [suite.tests_answers, intents])
    content_id = added.lastrowid or 0
    snapshots.keep(db, snapshots.of_content(content_id), snapshot)
    token = add_revision(db, facts | {"cases": len(suite), "content": content_id})
    return replace(suite, name=facts["name"], description=facts["description"], revision=token)


def _add_name(db: sqlite3.Connection, name: str, profile: str) -> int:
    _check_titles(db, {"suite": None, "name": name, "description": ""})
    return int(db.execute("INSERT INTO suites (name, profile) VALUES (?, ?)", [name, profile]).lastrowid or 0)


def _check_titles(db: sqlite3.Connection, facts: dict[str, Any]) -> None:
    if not facts["name"].strip():
        raise SuiteError("A suite needs a name.")
    if len(facts["name"]) > _LONGEST_NAME:
        raise SuiteError(f"A suite's name may have {_LONGEST_NAME} characters. Shorten it.")
    holders = [
        row[0] for row in db.execute(f"SELECT id FROM suites WHERE name = :name AND {_IN_SIGHT}", facts)
    ]
    if holders and facts["suite"] not in holders:
        raise SuiteError(f"There is a suite {quoted(facts['name'])} already. Choose another name.")
