"""Says whether a predicted entity value is the one that a label states."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ..frames import folded

_SECONDS_A_MATCH = 0.1
_TIMEOUTS_A_PATTERN = 3
_PLAINLY_A_REGEX = re.compile(r"\\[dDwWsS]|\.[*+]|\[[^\]]+\]")
_COMPOSITE_PART = re.compile(r"\s*([^\W\d][^:]*):(.*)", re.DOTALL)
_NUMBER = re.compile(r"\s*-?\d+(\.\d+)?\s*")

# The order in which Kore.ai writes the parts of a structured value as one line.
_FLAT_ORDERS = (
    ("AirportName", "IATA", "ICAO", "Latitude", "Longitude", "City", "CityLocal"),
    ("alpha2", "alpha3", "numericalCode", "localName", "shortName"),
    ("amount", "code"),
    ("fromDate", "toDate"),
    ("formatted_address", "lat", "lng"),
    ("amount", "unit", "type", "source"),
)


def decoded(value: str, syntax: str) -> Any:
    return json.loads(value) if syntax == "json" else value


def flat(value: Any) -> str:
    """Return any JSON value as the one line that a suite would hold for it."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "||".join(map(flat, value))
    if isinstance(value, dict):
        order = max(_FLAT_ORDERS, key=lambda keys: len(value.keys() & keys))
        known = [key for key in order if value.get(key) is not None]
        if len(known) > 1 or 0 < len(known) == len(value):
            return " ".join(flat(value[key]) for key in known)
        return "|".join(f"{key}:{flat(part)}" for key, part in value.items())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value)


class ValueMatcher:
    """Compares values, and remembers which patterns ran out of time so that they can't stall a report."""

    def __init__(self) -> None:
        self._timeouts: Counter[str] = Counter()

    def matches(self, expected: str, syntax: str, found: Any) -> bool:
        if syntax == "kore":
            return self._matches_kore(expected, found)
        return _contains(found, decoded(expected, syntax))

    def _matches_kore(self, expected: str, found: Any) -> bool:
        if _same_text(expected, found):
            return True
        if "||" in expected:
            items = found if isinstance(found, list) else flat(found).split("||")
            if _pair_up(expected.split("||"), items, self._matches_kore):
                return True
        while isinstance(found, list) and len(found) == 1:
            found = found[0]
        if wanted := _composite(expected):
            parts = found if isinstance(found, dict) else _composite(flat(found))
            parts = {folded(key): part for key, part in parts.items()}
            if all(key in parts and self._matches_kore(part, parts[key]) for key, part in wanted.items()):
                return True
        return self._matches_regex(expected.strip(), flat(found).strip())

    def _matches_regex(self, pattern: str, text: str) -> bool:
        if len(pattern) > 2 and pattern[0] == pattern[-1] == "/":
            pattern = pattern[1:-1]
        elif "||" in pattern or not _PLAINLY_A_REGEX.search(pattern):
            # Read as a regex, "a||b" would accept either item alone.
            return False
        if self._timeouts[pattern] >= _TIMEOUTS_A_PATTERN:
            return False
        import regex  # Most suites have no pattern, and this import is slow.

        try:
            return bool(regex.fullmatch(pattern, text, regex.IGNORECASE, timeout=_SECONDS_A_MATCH))
        except TimeoutError:
            self._timeouts[pattern] += 1
        except (regex.error, RecursionError):
            pass
        return False


def _same_text(expected: str, found: Any) -> bool:
    if type(found) in (int, float) and _NUMBER.fullmatch(expected) and float(expected) == found:
        return True
    return folded(expected) == folded(flat(found))


def _contains(found: Any, expected: Any) -> bool:
    """Say whether a predicted JSON value holds everything that the expected one does."""
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(
            key in found and _contains(found[key], part) for key, part in expected.items()
        )
    if isinstance(expected, list):
        items = found if isinstance(found, list) else [found]
        return all(any(_contains(item, part) for item in items) for part in expected)
    return _same_text(flat(expected), found)


def _composite(text: str) -> dict[str, str]:
    parts = [_COMPOSITE_PART.fullmatch(part) for part in text.split("|")]
    return {folded(part[1]): part[2] for part in parts if part} if all(parts) else {}


def _pair_up(expected: Sequence[str], found: Sequence[Any], matches: Callable[[str, Any], bool]) -> bool:
    """Say whether the items can be paired one to one, in any order."""
    if len(expected) != len(found):
        return False
    if sorted(map(folded, expected)) == sorted(folded(flat(item)) for item in found):
        return True
    from scipy.optimize import linear_sum_assignment

    fits = [[matches(wanted, item) for item in found] for wanted in expected]
    rows, columns = linear_sum_assignment(fits, maximize=True)
    return all(fits[row][column] for row, column in zip(rows, columns, strict=True))
