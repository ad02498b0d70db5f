"""Turns any failure into a sentence for the page."""

from pathlib import Path
from typing import Any

from ...errors import SuiteError, TargetError
from ...targets.secrets import without_secrets
from ...workspace import StoreError
from ...workspace.wording import fit_to_show

_PROBLEMS_SHOWN = 200


def described(error: BaseException, folder: Path) -> dict[str, Any]:
    """Return what the page shows."""
    problems = error.problems if isinstance(error, SuiteError) else []
    return {
        "message": fit_to_show(_sentence_for(error), folder),
        "problems": [fit_to_show(problem.message, folder) for problem in problems[:_PROBLEMS_SHOWN]],
        "unlisted": max(0, len(problems) - _PROBLEMS_SHOWN),
    }


def _sentence_for(error: BaseException) -> str:
    """Return our own errors in their own words. Any other is cut to its first line."""
    if isinstance(error, SuiteError):
        return error.in_words
    if isinstance(error, TargetError | StoreError):
        return str(error)
    if isinstance(error, MemoryError):
        return "That did not work: there is not enough memory. Try a smaller file."
    # An OSError's own text names the file, wherever that is.
    said = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    detail = without_secrets(said).partition("\n")[0][:300].rstrip(".")
    return f"That did not work: {detail or type(error).__name__}."
