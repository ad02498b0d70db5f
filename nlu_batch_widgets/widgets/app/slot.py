"""One place on the page for a file: what was made of the file, or why nothing was."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from ...errors import Problem, SuiteError, counted
from ...run import Run
from ...suite import Suite
from .failures import for_the_page, leaves_good_rows, sentence_for
from .upload import Upload

Loaded = TypeVar("Loaded", Suite, Run)

_PROBLEMS_AT_A_TIME = 500


class Slot(Generic[Loaded]):
    """Receives a file and reads it with `load`. Whatever goes wrong ends up in `describe()`."""

    def __init__(self, load: Callable[..., Loaded]) -> None:
        self._load: Callable[..., Loaded] = load
        self.clear()

    def clear(self) -> None:
        self.name = ""
        self.value: Loaded | None = None
        self._upload: Upload | None = None
        self._refusal = ""
        self._problems: list[Problem] = []
        self._listed = _PROBLEMS_AT_A_TIME
        self._has_good_rows = False

    @property
    def wanted_offset(self) -> int | None:
        """Where the next chunk starts, or None when no file is on its way."""
        return None if self._upload is None or self._upload.complete else len(self._upload.data)

    def begin(self, name: str, size: int) -> None:
        self.clear()
        self.name = name
        with self._refusing():
            self._upload = Upload(name, size)
            if self._upload.complete:
                self._read()

    def add(self, offset: int, chunk: bytes | memoryview) -> None:
        if self._upload is None or self._upload.complete:
            return
        with self._refusing():
            self._upload.add(offset, chunk)
            if self._upload.complete:
                self._read()

    def use_good_rows(self) -> None:
        if self._has_good_rows:
            with self._refusing():
                self._read(skip_invalid=True)

    def list_more(self) -> None:
        self._listed += _PROBLEMS_AT_A_TIME

    def describe(self) -> dict[str, Any]:
        """Return what the page shows of this slot: the `Card` of static/app/types.js."""
        errors_first = sorted(self._problems, key=lambda problem: problem.severity != "error")
        return {
            "name": self.name,
            "facts": [] if self.value is None else _facts(self.value),
            "refusal": self._refusal,
            "has_good_rows": self._has_good_rows,
            "problems": [for_the_page(problem.message) for problem in errors_first[: self._listed]],
            "problem_count": len(self._problems),
            "error_count": sum(problem.severity == "error" for problem in self._problems),
        }

    def _read(self, **options: bool) -> None:
        assert self._upload is not None
        file = io.BytesIO(self._upload.data)
        file.name = self.name
        self.value = self._load(file, **options)
        found = _suite_of(self.value).problems[list(Problem._fields)]
        self._problems = [Problem(*row) for row in found.itertuples(index=False)]
        self._upload, self._refusal, self._has_good_rows = None, "", False

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001  The page shows a sentence, whatever went wrong.
            self._refusal = sentence_for(error, f"{self.name} could not be read")
            self._problems = error.problems if isinstance(error, SuiteError) else []
            self._has_good_rows = leaves_good_rows(error)
            # The bytes are kept only while the offer stands.
            if not self._has_good_rows:
                self._upload = None


def _suite_of(value: Suite | Run) -> Suite:
    return value.suite if isinstance(value, Run) else value


def _facts(value: Suite | Run) -> list[str]:
    suite = _suite_of(value)
    counts = {"intent": len(intents_of(suite)), "entity label": len(suite.entities)}
    if suite.tests_answers:
        counts["expected answer"] = int(suite.cases["expected_response"].count())
    # With nothing else to test, "0 intents" is worth saying.
    shown = {noun: count for noun, count in counts.items() if count} or {"intent": 0}
    return [
        suite.format,
        counted(len(suite), "case"),
        *(counted(count, noun) for noun, count in shown.items()),
    ]


def intents_of(suite: Suite) -> list[str]:
    return [name for name in suite.intent_names if not suite.means_no_intent(name)]
