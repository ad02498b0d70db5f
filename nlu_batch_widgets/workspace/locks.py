"""Tells whether a run's process is alive: it holds a lock, which the system frees when it dies.

The lock is SQLite's, on an empty file, because that works on every system, is not inherited by forked
workers, and can be looked at without being taken.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import SuiteError
from .store import StoreError


def _file(folder: Path, run: int) -> Path:
    return folder / "locks" / str(run)


@contextmanager
def holding(folder: Path, run: int) -> Iterator[None]:
    file = _file(folder, run)
    file.parent.mkdir(0o700, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=0.5, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise still_running(run) from None
            raise StoreError(f"{file} can't be locked ({error}).") from None
        file.chmod(0o600)
        yield


def is_held(folder: Path, run: int) -> bool:
    if not _file(folder, run).exists():
        return False
    with closing(sqlite3.connect(_file(folder, run), timeout=0)) as lock:
        try:
            lock.execute("PRAGMA schema_version")
        except sqlite3.OperationalError:
            return True
    return False


def still_running(run: int) -> SuiteError:
    return SuiteError(f"Run {run} is still running. Wait for it, or cancel it.")
