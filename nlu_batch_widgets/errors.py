"""The two errors that users meet. Their messages say where, what, and what to do."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

_PROBLEMS_IN_MESSAGE = 1_000
_TO_FIX = " To fix: "
_ADVICE = re.compile(f"{_TO_FIX}.*")


class Problem(NamedTuple):
    """Something wrong with a file. An `error` makes its row unusable; a `warning` does not."""

    row: int | None
    severity: str
    message: str


class Remedy(NamedTuple):
    """The way out of an error, where that depends on whether the user has arguments and flags to give."""

    reason: Literal["columns", "sheet", "encoding", "format", "rows", "suite", "run", "methods"]
    in_code: str
    in_words: str = ""


class SuiteError(ValueError):
    """A suite or a results file can't be used as it is. `problems` holds every row at fault.

    `reason` is that of the remedy, if there is one. `in_words` is the headline for someone who has no code.
    """

    def __init__(self, message: str, problems: Sequence[Problem] = (), remedy: Remedy | None = None) -> None:
        self.reason = remedy.reason if remedy else None
        self.in_words = f"{message} {remedy.in_words}".rstrip() if remedy else message
        message = f"{message} {remedy.in_code}" if remedy else message
        lines = [f"  {problem.message}" for problem in problems[:_PROBLEMS_IN_MESSAGE]]
        if len(problems) > _PROBLEMS_IN_MESSAGE:
            lines.append(f"  … and {len(problems) - _PROBLEMS_IN_MESSAGE:,} more (see `problems`).")
        super().__init__("\n".join([message, *lines]))
        self.headline = message
        self.problems = list(problems)


class TargetError(RuntimeError):
    """A bot or model can't be asked, or gave a reply that can't be understood.

    If this ended a run, `run` is that run as far as it came.
    """

    def __init__(self, message: str, *, run: Any = None) -> None:
        super().__init__(message)
        self.run = run


def advised(fault: str, advice: str) -> str:
    """Return a failed call's message. Settings and addresses go in `advice`, which visitors never see."""
    return f"{fault}{_TO_FIX}{advice}"


def without_advice(message: str) -> str:
    return _ADVICE.sub(" Its owner gets the details from Python or the command line.", message)
