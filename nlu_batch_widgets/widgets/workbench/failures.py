"""Turns any failure into a sentence for the page."""

import os
from pathlib import Path
from typing import Any

from ...errors import SuiteError, TargetError
from ...targets.secrets import without_secrets
from ...workspace import StoreError

_PROBLEMS_SHOWN = 200


def described(error: BaseException, folder: Path) -> dict[str, Any]:
    """Return what the page shows. Where the workspace lies is not a visitor's business."""
    problems = error.problems if isinstance(error, SuiteError) else []
    message = without_secrets(sentence_for(error, "That did not work"))
    return {
        "message": message.replace(f"{folder}{os.sep}", ""),
        "problems": [problem.message for problem in problems[:_PROBLEMS_SHOWN]],
        "unlisted": max(0, len(problems) - _PROBLEMS_SHOWN),
    }


def sentence_for(error: BaseException, what_failed: str) -> str:
    """Return our own errors in their own words. Any other follows `what_failed`, with no traceback."""
    if isinstance(error, SuiteError):
        return error.in_words
    if isinstance(error, TargetError | StoreError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{what_failed}: there is not enough memory. Try a smaller file."
    detail = str(error).partition("\n")[0][:300].rstrip(".")
    return f"{what_failed}: {detail or type(error).__name__}."
