"""What a client is told when something is wrong. It holds no key and no path."""

import re
from http import HTTPStatus
from pathlib import Path

from ..errors import SuiteError
from ..workspace.wording import fit_to_show

_PROBLEMS_SHOWN = 10
_LONGEST = 4_000
_FOLDERS = re.compile(r"""(?<![\w:/\\.\]])(?:file://|[A-Za-z]:|~)?[/\\]+(?:[^\s'"/\\][^\n'"/\\:,]*[/\\]+)+""")


class RefusedError(Exception):
    def __init__(self, status: HTTPStatus, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers or {}


def in_words(error: Exception) -> str:
    if not isinstance(error, SuiteError):
        return str(error) or type(error).__name__
    if not error.problems:
        return error.in_words
    return with_problems(error.in_words, [problem.message for problem in error.problems])


def with_problems(headline: str, problems: list[str]) -> str:
    rest = len(problems) - _PROBLEMS_SHOWN
    return "\n".join([headline, *problems[:_PROBLEMS_SHOWN], *[f"… and {rest:,} more."] * (rest > 0)])


def discreet(message: str, folder: Path) -> str:
    """Hide keys and folders. A bot's own error may name a file anywhere, or the workspace itself."""
    message = _FOLDERS.sub("", fit_to_show(message, folder)[:_LONGEST])
    return message.encode("utf-8", "replace").decode()
