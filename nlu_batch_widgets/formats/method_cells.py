"""Reads test methods and pass scores as people write them in a cell."""

import math
import re
from decimal import Decimal
from functools import lru_cache

from ..errors import SuiteError
from ..methods import KEYWORD_MATCH, METHODS, SHORT_NAMES, Check, check_of
from ..phrasing import quoted
from .cells import NO_NUMBER

_METHOD_BREAK = re.compile(r"[;|\n+&]|(?<!\d),|,(?!\d)| and ")
_SETTING = re.compile(r"(?i)(?P<name>.*?)[\s:(=]++(?P<setting>any|all|[\d.,]++\s*+%?)\s*+\)?")
_PARTIAL_MATCH = re.compile(r"(?i)partial[\s_-]*match")
_PASS_SCORE = re.compile(r"(?P<number>(\d+(\.\d*)?|\.\d+)([eE][+-]?\d\d?)?)\s*(?P<unit>%|/\s*100)?")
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
    if not (found := _SETTING.fullmatch(text[:_LONGEST_METHOD])) or len(text) > _LONGEST_METHOD:
        return check_of(text)
    setting = found["setting"]
    return check_of(f"{found['name']}:{setting if setting.isalpha() else format(pass_score(setting), 'f')}")


def names_methods(cell: str) -> bool:
    if cell.strip().casefold() in SHORT_NAMES:
        return False
    try:
        return bool([written_check(text) for text in method_texts(re.sub(r"""[\[\]"']""", "", cell))])
    except SuiteError:
        return False


def pass_score(cell: str) -> float:
    """Read `70`, `70%`, or a fraction such as `0.7`."""
    found = _PASS_SCORE.fullmatch(cell.strip().replace(",", "."))
    if not found or (number := Decimal(found["number"])) > 100:
        raise SuiteError(f"A pass score goes from 0 to 100, and this one is {quoted(cell)}.")
    return float(number * 100 if number < 1 and not found["unit"] else number)


@lru_cache(256)
def spelled(texts: tuple[str, ...], score: str) -> tuple[str, ...]:
    """Return methods as a suite holds them, with this pass score for each that takes one and has none."""
    checks = list(map(written_check, texts))
    if score.casefold() not in NO_NUMBER:
        number = pass_score(score)
        checks = [check._replace(pass_score=number) if _needs_score(check) else check for check in checks]
    return tuple(dict.fromkeys(map(str, checks)))


def _needs_score(check: Check) -> bool:
    return math.isnan(check.pass_score) and not math.isnan(METHODS[check.method].pass_score)
