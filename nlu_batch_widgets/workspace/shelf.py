"""The methods of `Workspace` that keep suites. Each takes a suite's name, or its id from `suites()`."""

import io
import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from .. import demo
from ..errors import SuiteError
from ..formats import load_suite
from ..formats.loading import rechecked
from ..formats.source import Readable, read_source
from ..phrasing import listed, quoted
from ..suite import Suite
from . import overview, runs, suites, trash
from .folder import Folder

SuiteKey = str | int


class SuiteShelf(Folder):
    def suites(self) -> pd.DataFrame:
        """Return a row for each stored suite, with its state and how its runs went."""
        return overview.with_runs(self._listing(), self._visible(runs.every(self._store)))

    def about_suite(self, name: SuiteKey) -> dict[str, Any]:
        """Return one row of `suites()`."""
        suite_id = self.suite_id(name)
        its_runs = self._visible(runs.every(self._store, suite_id))
        [row] = overview.with_runs(self._listing(only=suite_id), its_runs).to_dict("records")
        return {str(column): cell for column, cell in row.items()}

    def add_suite(
        self, source: Suite | Readable, name: str | None = None, *, profile: str = "", **reading: Any
    ) -> Suite:
        """Store a new suite and, if it is a file, that file's bytes. `reading` is as in `load_suite`.

        What looks like a conversation log is refused, unless it comes as a `Suite`.

        Args:
            profile: The profile whose answers the suite holds. The dashboard shows it only with that.
        """
        from ..authoring.logs.signs import refuse_a_log

        upload = None
        if isinstance(source, Suite):
            suite = rechecked(source)
        else:
            opened = read_source(source)
            if isinstance(content := opened.content, bytes | str):
                upload = opened.name, content if isinstance(content, bytes) else content.encode()
                source = (
                    io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content, newline="")
                )
                source.name = opened.name
            suite = load_suite(source, **reading)
            refuse_a_log(opened.name, suite)
        return self.add_loaded(replace(suite, name=suite.name if name is None else name), upload, profile)

    def add_loaded(self, suite: Suite, original: tuple[str, bytes] | None, profile: str = "") -> Suite:
        """Store a suite just as `load_suite` returned it, with the name and the bytes of its file."""
        self._require_shown(profile)
        return suites.add(self._store, suite, original, profile)

    def suite(self, name: SuiteKey, revision: int | None = None) -> Suite:
        """Return a stored suite, at its latest revision unless another is named."""
        return suites.read(self._store, self.suite_id(name), revision)

    def suite_id(self, name: SuiteKey) -> int:
        """Return the number that a suite keeps when it is renamed."""
        try:
            return self._found(name, deleted=False)
        except SuiteError:
            if name not in itertools.chain(*self._names(deleted=True).items()):
                raise
        raise SuiteError("This suite has been deleted. Restore it, and try again.")

    def latest_revision(self, name: SuiteKey) -> str:
        """Return the `revision` that the suite would have if it were read now."""
        return suites.latest_token(self._store, self.suite_id(name))

    def save_suite(self, suite: Suite) -> Suite:
        """Store an edited suite as its next revision, and return it for further edits.

        Raises:
            EditConflictError: If the stored cases have changed since this copy was read.
        """
        saved = self.save_edited(rechecked(suite))
        suite.revision, suite.name, suite.description = saved.revision, saved.name, saved.description
        return saved

    def save_edited(self, suite: Suite) -> Suite:
        """Store a suite just as `Suite.edited` returned it, which needs no second check."""
        return suites.save(self._store, suite)

    def rename_suite(self, name: SuiteKey, new_name: str) -> None:
        suites.retitle(self._store, self.suite_id(name), name=new_name)

    def describe_suite(self, name: SuiteKey, description: str) -> None:
        suites.retitle(self._store, self.suite_id(name), description=suites.checked_description(description))

    def duplicate_suite(self, name: SuiteKey, new_name: str | None = None) -> int:
        """Store a copy of a suite as it is now, without its runs, and return the copy's id."""
        return suites.duplicate(self._store, self.suite_id(name), new_name)

    def free_name(self, wanted: str, besides: Iterable[str] = ()) -> str:
        """Return this name if no suite has it and it is not among `besides`, else one with a number."""
        with self._store.reading() as db:
            return suites.free_name(db, wanted, besides)

    def delete_suite(self, name: SuiteKey) -> int:
        """Put a suite and its runs aside, and return the id that `restore_suite` takes."""
        trash.put(self._store, suite_id := self.suite_id(name))
        return suite_id

    def deleted_suites(self) -> pd.DataFrame:
        return self._listing(deleted=True).drop(columns="current")

    def restore_suite(self, name: SuiteKey) -> None:
        """Bring a deleted suite back, with its runs. If its name has been taken, it gets a number."""
        trash.restore(self._store, self._found(name, deleted=True))

    def erase_suite(self, name: SuiteKey) -> None:
        """Remove a deleted suite, its file and its runs from the store for good."""
        trash.erase(self._store, self._found(name, deleted=True))

    def history(self, name: SuiteKey) -> pd.DataFrame:
        """Return a row for each revision of a suite."""
        return suites.history(self._store, self.suite_id(name))

    def original(self, name: SuiteKey) -> tuple[str, bytes] | None:
        """Return the name and the bytes of the file that a suite was added from, if it was a file."""
        return suites.original(self._store, self.suite_id(name))

    def choices(self, name: SuiteKey) -> dict[str, Any]:
        """Return what `remember` has kept for a suite, such as the target that it was last run on."""
        return suites.choices(self._store, self.suite_id(name))

    def remember(self, name: SuiteKey, **choices: Any) -> None:
        suites.remember(self._store, self.suite_id(name), choices)

    @property
    def is_new(self) -> bool:
        """Whether no suite or run has ever been stored here."""
        with self._store.reading() as db:
            return not db.execute("SELECT 1 FROM sqlite_sequence").fetchone()

    def _add_demo_suites(self) -> list[tuple[int, int]]:
        """Return the id of each suite of tests, with that of the suite that trains for it."""
        pairs = ((demo.suite(), demo.train()), (demo.answer_suite(), demo.answer_train()))
        return [(self._add_unless_there(tests), self._add_unless_there(train)) for tests, train in pairs]

    def _add_unless_there(self, suite: Suite) -> int:
        if self.free_name(suite.name) == suite.name:
            self.add_loaded(suite, None)
        return self.suite_id(suite.name)

    def _listing(self, *, deleted: bool = False, only: int | None = None) -> pd.DataFrame:
        listing = suites.listing(self._store, deleted, only)
        return listing[listing.pop("profile").map(self._shows).astype(bool)].reset_index(drop=True)

    def _names(self, *, deleted: bool) -> dict[int, str]:
        rows = suites.names(self._store, deleted)
        return {row["id"]: row["name"] for row in rows if self._shows(row["profile"])}

    def _found(self, key: SuiteKey, *, deleted: bool) -> int:
        known = self._names(deleted=deleted)
        found = [number for number, name in known.items() if key in (number, name)]
        if len(found) > 1 and not deleted:
            raise SuiteError(
                f"The suites {listed(found)} are each called {quoted(key)}, as one was hidden from whoever "
                "named the other. Give its number, or rename one."
            )
        if not found:
            kind = "deleted" if deleted else "stored"
            raise SuiteError(
                f"There is no {kind} suite {quoted(key)}. "
                f"{kind.capitalize()}: {listed(map(quoted, known.values())) or 'none'}."
            )
        return found[-1]
