"""The SQLite file of a workspace: its tables, its format version and its transactions."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

FOLDER = ".nlu-batch"

# Raise it with any change to the tables, add the migration, and keep a sample of the old store in the tests.
_VERSION = 1
_PATIENCE_SECONDS = 60

# Large contents have tables of their own, because SQLite rewrites a whole row to change one number in it.
# The cases of a row of `contents`, and the answers of a run, are a snapshot: see snapshots.py.
_TABLES = """
CREATE TABLE suites (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, profile TEXT NOT NULL DEFAULT '', deleted TEXT,
    choices TEXT NOT NULL DEFAULT '{}'
);
CREATE TABLE uploads (suite INTEGER PRIMARY KEY REFERENCES suites, name TEXT NOT NULL, content BLOB NOT NULL);
CREATE TABLE revisions (
    token TEXT NOT NULL UNIQUE, suite INTEGER NOT NULL REFERENCES suites, number INTEGER NOT NULL,
    saved TEXT NOT NULL, cases INTEGER NOT NULL, name TEXT NOT NULL, description TEXT NOT NULL,
    content INTEGER NOT NULL REFERENCES contents, UNIQUE (suite, number)
);
CREATE TABLE contents (id INTEGER PRIMARY KEY, tests_answers INTEGER NOT NULL, intents TEXT NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, revision TEXT NOT NULL, suite TEXT NOT NULL, target TEXT NOT NULL,
    version TEXT NOT NULL, started TEXT NOT NULL, notes TEXT NOT NULL, total INTEGER NOT NULL,
    profile TEXT NOT NULL, warnings INTEGER NOT NULL, asked INTEGER NOT NULL, errors INTEGER NOT NULL,
    stopped TEXT NOT NULL, stop_reason TEXT NOT NULL DEFAULT '', launched REAL,
    cancelling INTEGER NOT NULL DEFAULT 0, figures TEXT NOT NULL DEFAULT '{}',
    live TEXT NOT NULL DEFAULT '{}', rescored_from INTEGER, train TEXT NOT NULL DEFAULT '',
    train_token TEXT NOT NULL DEFAULT '', train_profile TEXT NOT NULL DEFAULT ''
);
CREATE TABLE snapshots (owner TEXT PRIMARY KEY, facts TEXT NOT NULL);
CREATE TABLE columns (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE layouts (
    owner TEXT NOT NULL REFERENCES snapshots, frame TEXT NOT NULL, name TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES columns
);
CREATE INDEX layouts_by_owner ON layouts (owner);
CREATE INDEX layouts_by_digest ON layouts (digest);
CREATE TABLE answers (id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, content BLOB NOT NULL);
CREATE TABLE judgements (
    judge TEXT NOT NULL, key TEXT NOT NULL, score REAL NOT NULL, reason TEXT,
    run INTEGER NOT NULL REFERENCES runs, PRIMARY KEY (judge, key)
) WITHOUT ROWID;
CREATE TABLE suggestions (
    suite INTEGER NOT NULL REFERENCES suites, id TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (suite, id)
);
CREATE TABLE operations (
    id TEXT NOT NULL UNIQUE, app TEXT NOT NULL, target TEXT NOT NULL, version TEXT NOT NULL,
    digest TEXT NOT NULL, revision TEXT NOT NULL, created TEXT NOT NULL, changed TEXT NOT NULL,
    status TEXT NOT NULL, run INTEGER REFERENCES runs, outcome TEXT NOT NULL DEFAULT ''
);
CREATE INDEX operations_by_status ON operations (status);
CREATE INDEX answers_of_a_run ON answers (run)
"""


class StoreError(OSError):
    """The store can't be read or written. What was saved before is whole."""


class Store:
    """It keeps SQLite's rollback journal: unlike a write-ahead log, that can be read on a full disk."""

    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / FOLDER
        self._file = self.folder / "store.sqlite"
        self.frames_read: dict[str, list[dict[str, Any]]] = {}
        """The last few frames of each kind, whose columns need not be read or packed again."""
        self.shows: Callable[[str], bool] = lambda _profile: True
        """Whether a profile's suites exist for this reader. Queries call it as `is_shown`."""
        with self.reading():
            pass

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """See the store as it is at one moment. One that is not there yet reads as empty."""
        with (
            self._explained(),
            closing(self._connect(self._file if self._file.exists() else ":memory:")) as db,
        ):
            db.execute("BEGIN")
            if self._version(db):
                yield db
                return
        with closing(self._connect(":memory:")) as empty:
            self._create_tables(empty)
            yield empty

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Change the store, wholly or not at all, while no other process does."""
        with self._explained():
            if not self._file.exists():
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n", encoding="utf-8")
                # Closing any handle on the file would drop this process's locks, so none is opened but ours.
                with closing(self._connect(self._file)):
                    self._file.chmod(0o600)
            with closing(self._connect(self._file)) as db:
                # Without this, what is replaced today would still be in free pages when its suite is erased.
                db.execute("PRAGMA secure_delete = ON")
                db.execute("BEGIN IMMEDIATE")
                if not self._version(db):
                    self._create_tables(db)
                yield db
                db.execute("COMMIT")

    def bytes_used(self) -> int:
        """The file does not shrink when something is erased, but this does."""
        with self.reading() as db:
            pages, free, size = (
                db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
        return int((pages - free) * size)

    def _connect(self, file: Path | str) -> sqlite3.Connection:
        db = sqlite3.connect(file, timeout=_PATIENCE_SECONDS, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.create_function("is_shown", 1, self.shows)
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > _VERSION:
            raise StoreError(
                f"{self._file} was written by a newer release (format version {version}; this release reads "
                f"up to {_VERSION}). Upgrade nlu-batch-widgets to open it."
            )
        return version

    @staticmethod
    def _create_tables(db: sqlite3.Connection) -> None:
        for statement in (*_TABLES.split(";"), f"PRAGMA user_version = {_VERSION}"):
            db.execute(statement)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                fix = "The disk is probably full: free some space. Then resume: nothing saved is lost."
            elif code.startswith("SQLITE_BUSY"):
                fix = f"Another program has held it for {_PATIENCE_SECONDS} s. Close that, and try again."
            elif code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                fix = "It is damaged. Restore it from a backup, or move it away to start an empty one."
            elif code == "SQLITE_ERROR":
                fix = (
                    "Its tables are not those of this release. Open it with the release that made it, or "
                    "move it away to start an empty one."
                )
            else:
                fix = "Check that the disk has space, and that you may write there."
            raise StoreError(f"{self._file} can't be used ({error}). {fix}") from None


def now() -> str:
    return datetime.now(UTC).isoformat()
