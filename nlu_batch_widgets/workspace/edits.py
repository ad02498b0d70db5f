"""The methods of `Workspace` that edit a stored suite while others may be editing it too."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any

from ..suite import Suite
from . import suites
from .shelf import SuiteKey, SuiteShelf


class SuiteEdits(SuiteShelf):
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
