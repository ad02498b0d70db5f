"""Reads test methods and pass scores as people write them in a cell."""

import re

from ..errors import SuiteError, quoted
from ..methods import KEYWORD_MATCH, METHODS, Check, check_of

_METHOD_BREAK = re.compile(r"[;|\n+&]|(?<!\d),|,(?!\d)| and ")
_SETTING = re.compile(r"(?i)(?P<name>.*?)[\s:(=]++(?P<setting>any|all|[\d.,]++\s*+%?)\s*+\)?")
_PARTIAL_MATCH = re.compile(r"(?i)partial[\s_-]*match")
_LONGEST_METHOD = 100


def method_texts(cell: str) -> tuple[str, ...]:
    """Split a cell such as `Compare meaning (80); Keyword match`."""
    return tuple(text for part in _METHOD_BREAK.split(cell) if (text := part.strip()))


def is_partial_match(text: str) -> bool:
    """An older Copilot Studio method: Keyword match, with the whole expected response as the keyword."""
    return bool(_PARTIAL_MATCH.fullmatch(text))


def written_check(text: str) -> Check:
    """Read one method with any setting, or raise a `SuiteError`."""
    if is_partial_match(text):
        return Check(KEYWORD_MATCH)
    if not (found := _SETTING.fullmatch(text[:_LONGEST_METHOD])):
        return check_of(text)
    setting = found["setting"]
    return check_of(f"{found['name']}:{setting if setting.isalpha() else format(pass_score(setting), 'f')}")


def names_methods(cell: str) -> bool:
    try:
        return bool([written_check(text) for text in method_texts(re.sub(r"""[\[\]"']""", "", cell))])
    except SuiteError:
        return False


def pass_score(cell: str) -> float:
    """Read `70`, `70%`, or a fraction such as `0.7`."""
    found = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+)\s*(%|/\s*100)?", cell.strip().replace(",", "."))
    if not found or float(found[1]) > 100:
        raise SuiteError(f"A pass score goes from 0 to 100, and this one is {quoted(cell)}.")
    return float(found[1] + "e2" if float(found[1]) < 1 and not found[2] else found[1])


def with_pass_score(check: Check, score: float) -> Check:
    """Return the check with this pass score, if its method takes one."""
    return check._replace(pass_score=score) if METHODS[check.method].pass_score > 0 else check
