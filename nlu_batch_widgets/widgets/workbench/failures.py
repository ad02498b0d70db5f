"""Turns any failure into a sentence for the page."""

import os
import re
from pathlib import Path
from typing import Any

from ...errors import SuiteError, TargetError
from ...targets.secrets import without_secrets
from ...workspace import StoreError

_PROBLEMS_SHOWN = 200
_SKIP_ADVICE = "leave them out with skip_invalid=True (--skip-invalid)."
# The library's advice names arguments and flags. A visitor has neither, and can only change the file.
_PAGE_ADVICE = {
    re.escape(_SKIP_ADVICE): "go on without them.",
    r"""Name the right one, as in columns=\{'(\w+)': .*\} or --column \w+=.*['"]\.""": (
        r"Give the right one the heading '\1'."
    ),
    r"name their column with columns=\{'intent': …\} or --column intent=…": "head their column 'intent'",
    r" To have a language model judge the answers, run it with methods=.*": "",
    r"leave the column out with columns=\{'error': None\} or --column error=": "rename the column",
    r"name the encoding with encoding= or --encoding": "save the file as UTF-8",
    r" or name its encoding, as in encoding='\w+' or --encoding \w+": "",
}


def for_the_page(message: str) -> str:
    """Return a message of the library's with advice that a visitor can follow."""
    for pattern, advice in _PAGE_ADVICE.items():
        message = re.sub(pattern, advice, message)
    return message


def leaves_good_rows(error: Exception) -> bool:
    return isinstance(error, SuiteError) and error.headline.endswith(_SKIP_ADVICE)


def described(error: BaseException, folder: Path) -> dict[str, Any]:
    """Return what the page shows. Where the workspace lies is not a visitor's business."""
    problems = error.problems if isinstance(error, SuiteError) else []
    message = without_secrets(sentence_for(error, "That did not work"))
    return {
        "message": message.replace(f"{folder}{os.sep}", ""),
        "problems": [for_the_page(problem.message) for problem in problems[:_PROBLEMS_SHOWN]],
        "unlisted": max(0, len(problems) - _PROBLEMS_SHOWN),
    }


def sentence_for(error: BaseException, what_failed: str) -> str:
    """Return our own errors in their own words. Any other follows `what_failed`, with no traceback."""
    if isinstance(error, SuiteError):
        return for_the_page(error.headline)
    if isinstance(error, TargetError | StoreError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{what_failed}: there is not enough memory. Try a smaller file."
    detail = str(error).partition("\n")[0][:300].rstrip(".")
    return f"{what_failed}: {detail or type(error).__name__}."
