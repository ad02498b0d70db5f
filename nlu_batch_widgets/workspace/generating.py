"""The methods of `Workspace` that have its language model suggest cases for a stored suite."""

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..formats import load_suite
from ..suite import Suite
from . import suites
from .shelf import SuiteKey, SuiteShelf

if TYPE_CHECKING:
    from ..authoring.generation import Bot, Generator, Review


class SuiteSuggestions(SuiteShelf):
    def review(self, name: SuiteKey) -> "Review":
        """Return a suite's stored suggestions and rejections."""
        from .suggestions import StoredReview

        return StoredReview(self._store, self.suite_id(name))

    def bot(self, target: str) -> "Bot":
        """Return what `nlu-batch.toml` declares of a target."""
        from ..authoring.generation import Bot

        declared = self._settings().declarations(target)
        return Bot(**{key: value for key, value in declared.items() if key != "train"})

    def generator(
        self,
        suite: Suite | SuiteKey | None = None,
        *,
        target: str | None = None,
        train: Suite | SuiteKey | None = None,
        model: Any = None,
        **options: Any,
    ) -> "Generator":
        """Return a `Generator` with the `[llm]` of `nlu-batch.toml`. A stored suite keeps its suggestions.

        Args:
            target: The target whose declarations and `train` file are used.
            train: More training data: a suite, or a stored one.
            model: Another language model.
            options: As in `Generator`.
        """
        from ..authoring.generation import Generator
        from ..authoring.generation.generator import require_model

        model = require_model(model or self.language_model())
        if not (suite is None or isinstance(suite, Suite)):
            options = {"review": self.review(suite)} | options
            suite = self.suite(suite)
        training = [] if train is None else [train if isinstance(train, Suite) else self.suite(train)]
        if target is not None:
            options = {"bot": self.bot(target)} | options
            if file := self._settings().declarations(target).get("train"):
                training.append(load_suite(self.folder / file))
        return Generator(model, suite, train=training, **options)

    def add_suggestions(self, name: SuiteKey, ids: Iterable[str] | None = None) -> int:
        """Move these waiting suggestions, or all, into their suite, and return how many cases it gained."""
        review = self.review(name)
        chosen = (
            review.waiting.index.tolist() if ids is None else [ids] if isinstance(ids, str) else list(ids)
        )
        gained = self.add_new_cases(name, review.as_suite(chosen))
        review.mark_taken(chosen)
        return gained

    def add_new_cases(self, name: SuiteKey, more: Suite) -> int:
        """Add the cases whose utterance a stored suite lacks, and return how many those were."""
        from ..authoring.generation.suggestion import with_new_cases

        while True:
            latest = self.suite(name)
            if (longer := with_new_cases(latest, more)) is latest:
                return 0
            with contextlib.suppress(suites.EditConflictError):
                return len(suites.save(self._store, longer)) - len(latest)
