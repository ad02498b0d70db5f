"""The methods of `Workspace` that edit a stored suite while others may be editing it too."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any

from ..editing.editor import Editor
from ..suite import Suite
from . import suites
from .shelf import SuiteKey, SuiteShelf
from .store import Store


class SuiteEditor(Editor):
    """An editor of a stored suite, which others may save in the meantime."""

    def __init__(self, shelf: SuiteShelf, store: Store, suite_id: int) -> None:
        super().__init__(shelf.suite(suite_id))
        self._shelf, self._store, self.suite_id = shelf, store, suite_id

    @property
    def is_behind(self) -> bool:
        return self._shelf.latest_revision(self.suite_id) != self.base.revision

    def refresh(self) -> bool:
        """Take in what others have saved, and say whether they changed any case."""
        if not self.is_behind:
            return False
        before = self.base
        self.rebase(self._shelf.suite(self.suite_id))
        return not self.base.tests_the_same(before)

    def save(self) -> Suite:
        """Store the edits on top of what others have saved. With `conflicts`, raise and store nothing."""
        while True:
            self.refresh()
            result = self.result()
            with contextlib.suppress(suites.EditConflictError):
                self.base = suites.save(self._store, result) if self.has_changes else self.base
                self.discard()
                return self.base


class SuiteEdits(SuiteShelf):
    def editor(self, name: SuiteKey) -> SuiteEditor:
        """Return an editor that collects edits, with undo, and merges them with a colleague's."""
        return SuiteEditor(self, self._store, self.suite_id(name))

    def declared_names(self, kind: str) -> list[str]:
        """Return the `intents`, `entities` or `capabilities` that the targets in `nlu-batch.toml` declare."""
        return self._settings().declared_names(kind)

    def edit_suite(
        self,
        name: SuiteKey,
        *,
        change: Mapping[str, Mapping[str, Any]] | None = None,
        add: Iterable[Mapping[str, Any]] = (),
        remove: Iterable[str] = (),
        methods: Iterable[str] | None = None,
    ) -> Suite:
        """Apply the edits of `Suite.edited` to the latest revision, and store and return the next one.

        What others have saved stays, except in the very fields that are given. New cases come last.
        """
        add, remove = list(add), [remove] if isinstance(remove, str) else list(remove)
        while True:
            latest = self.suite(name)
            edited = latest.edited(change=change, add=add, remove=remove, methods=methods)
            if edited.tests_the_same(latest):
                return latest
            with contextlib.suppress(suites.EditConflictError):
                return suites.save(self._store, edited)
