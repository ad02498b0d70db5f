"""The two errors that users meet. Their messages say where, what, and what to do."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

_PROBLEMS_IN_MESSAGE = 1_000
_TO_FIX = " To fix: "
_ADVICE = re.compile(f"{_TO_FIX}.*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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


def quoted(value: object, limit: int = 60) -> str:
    """Return a user's value fit for a message: short, on one line, control characters spelled out."""
    if isinstance(value, str):
        return repr(value if len(value) <= limit else value[: limit - 1] + "…")
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def listed(items: Iterable[object], limit: int = 10) -> str:
    """Return the first few items for a message, and how many were left out."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 case" or "1,200 cases"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(rate: float | None) -> str:
    """Return "87.1%", or a dash. Rounding must not pass a run with mistakes off as a perfect one."""
    return "–" if rate is None else f"{min(rate, 0.999) if rate < 1 else 1:.1%}"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)
