"""Keeps a log's personal details out of messages and column samples."""

import re
from collections.abc import Iterable

from ...errors import Problem, SuiteError
from ...phrasing import quoted
from .masking import mask

_EXCERPT = re.compile(
    r"""(?<!\w)(?:'(?:[^'\\]|\\.)+'|"(?:[^"\\ ]|\\.)(?:[^"\\]|\\.)*")|(?<= is )[\[{\d].*(?=, but must)"""
)
_OUR_OWN = ("shift_jis", "rb")


class Discretion:
    """A reader's message quotes a few characters of the file. An address or a number that was cut short
    there can't be recognised, so the excerpt goes, unless it is a name that the user chose or may choose."""

    def __init__(self, masks: bool) -> None:
        self.masks = masks
        self._names = set(map(quoted, _OUR_OWN))

    def allow(self, names: Iterable[str | None]) -> None:
        self._names |= {quoted(name) for name in names if name and mask(name) == name}

    def value(self, text: str, heading: str = "") -> str:
        """The heading may be all that shows a short number to be a phone's."""
        if not self.masks:
            return text
        lead = re.sub(r"[\W\d_]+", " ", heading) + ":\n"
        return mask(lead + text)[len(lead) :]

    def message(self, text: str) -> str:
        if not self.masks:
            return text
        shown = _EXCERPT.sub(lambda found: found[0] if found[0] in self._names else "'…'", text)
        return mask(shown.replace(" ('…')", ""))

    def problems(self, problems: Iterable[Problem]) -> list[Problem]:
        return [problem._replace(message=self.message(problem.message)) for problem in problems]

    def error(self, error: SuiteError) -> SuiteError:
        """Return a new error, with no traceback that leads to the file's content."""
        safe = SuiteError(self.message(error.headline), self.problems(error.problems))
        safe.reason, safe.in_words = error.reason, self.message(error.in_words)
        return safe
