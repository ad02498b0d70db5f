"""Says whether a predicted entity value is the one that a label states."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, takewhile
from typing import Any

import numpy as np

from ..frames import folded
from ..suite import PLAINLY_A_REGEX
from .joins import one_to_one

KORE_SYNTAX = r"[|:/\\\[*+]"
"""A Kore value with none of these characters is plain text."""

_SECONDS_A_MATCH = 0.005
_SECONDS_A_SECOND_TRY = 0.1
_SECOND_TRIES_A_REPORT = 30
_MOST_REPEATS = 100_000
_TIMEOUTS_A_PATTERN = 3
_PLAINLY_A_REGEX = re.compile(PLAINLY_A_REGEX)
_COMPOSITE_PART = re.compile(r"\s*([^\W\d][^:]*):(.*)", re.DOTALL)
_PATTERN_PART = re.compile(r"\(\?#[^()]*\)|\\.|\[(?:\\.|[^\]\[\\])*\]|\{\d+(?:,\d*)?\}|.", re.DOTALL)
_VERBOSE = re.compile(r"\(\?[\w-]*x[\w-]*[:)]")
_LAYOUT = re.compile(r"\s|(?<![\\\[?])#.*")
_LONE_BAR = re.compile(r"(?<!\|)\|(?!\|)")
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
        if (len(known) > 1 and known[0] == order[0]) or 0 < len(known) == len(value):
            return " ".join(flat(value[key]) for key in known)
        return "|".join(f"{key}:{flat(part)}" for key, part in value.items())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value)


class ValueMatcher:
    """Compares values, and remembers which patterns ran out of time so that they can't stall a report."""

    def __init__(self) -> None:
        self._timeouts: Counter[str] = Counter()
        self._second_tries = _SECOND_TRIES_A_REPORT
        self._gave_up = False
        self.out_of_time: set[str] = set()

    def matches(self, expected: str, syntax: str, found: Any) -> bool:
        self._gave_up = False
        try:
            if syntax != "kore":
                return _matches_json(decoded(expected, syntax), found)
            return self._matches_kore(expected, found)
        except json.JSONDecodeError:  # A JSON label's other acceptable values may be plain text.
            return _same_text(expected, found)
        except RecursionError:
            return False
        finally:
            if self._gave_up:
                self.out_of_time.add(expected)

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
        elif "||" in pattern or len(_composite(pattern)) > 1 or not _PLAINLY_A_REGEX.search(pattern):
            # Read as a regex, "a||b" or "a:1|b:2" would accept either half alone.
            return False
        if _unrolled(pattern) > _MOST_REPEATS or self._timeouts[pattern] >= _TIMEOUTS_A_PATTERN:
            self._gave_up = True
            return False
        found = _tried(pattern, text, _SECONDS_A_MATCH)
        # All patterns share the longer tries, or a thousand slow ones would take minutes between them.
        if found is None and self._second_tries:
            self._second_tries -= 1
            found = _tried(pattern, text, _SECONDS_A_SECOND_TRY)
        if found is None:
            self._timeouts[pattern] += 1
            self._gave_up = True
        return bool(found)


def _tried(pattern: str, text: str, seconds: float) -> bool | None:
    """Say whether a pattern matches the whole text, or return None if that can't be told in this time."""
    import regex  # Most suites have no pattern, and this import is slow.

    try:
        return bool(regex.fullmatch(pattern, text, regex.IGNORECASE, timeout=seconds))
    except (TimeoutError, MemoryError):
        return None
    except (regex.error, ValueError, KeyError):  # The last two are for flags that can't go together.
        return False


@lru_cache(512)
def _unrolled(pattern: str) -> float:
    """Estimate how far compiling unrolls a pattern's repeats, which the time limit does not cover."""
    open_groups, last = [0.0], 0.0
    for part in _PATTERN_PART.findall(_LAYOUT.sub("", pattern) if _VERBOSE.search(pattern) else pattern):
        if part == "(":
            open_groups.append(0)
        elif part == "+" or (part[0] == "{" and len(part) > 1):
            # Each repeat that must be there is written out, and one more for those that may.
            least, has_more, _ = ("1," if part == "+" else part[1:-1]).partition(",")
            copies = min(max(float(least) + bool(has_more), 1), _MOST_REPEATS + 1)
            open_groups[-1] += last * (copies - 1)
            last *= copies
        elif not part.startswith("(?#"):
            last = open_groups.pop() if part == ")" and len(open_groups) > 1 else 1
            open_groups[-1] += last
        if last > _MOST_REPEATS:
            return last
    return sum(open_groups)


def _same_text(expected: str, found: Any) -> bool:
    if (
        type(found) in (int, float)
        and _NUMBER.fullmatch(expected)
        and Decimal(expected) == Decimal(str(found))
    ):
        return True
    return folded(expected) == folded(flat(found))


def _matches_json(expected: Any, found: Any) -> bool:
    """Say whether a predicted value holds everything that the expected one does, lists in any order."""
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(
            key in found and _matches_json(part, found[key]) for key, part in expected.items()
        )
    if isinstance(expected, list):
        items = found if isinstance(found, list) else [found]
        return all(any(_matches_json(part, item) for item in items) for part in expected)
    return _same_text(flat(expected), found)


def _composite(text: str) -> dict[str, str]:
    parts = [_COMPOSITE_PART.fullmatch(part) for part in _LONE_BAR.split(text)]
    return {folded(part[1]): part[2] for part in parts if part} if all(parts) else {}


def _pair_up(expected: Sequence[str], found: Sequence[Any], matches: Callable[[str, Any], bool]) -> bool:
    """Say whether the items can be paired one to one, in any order."""
    if len(expected) != len(found):
        return False
    # An item of plain text can take its equal at once, which keeps long lists from being tried all ways.
    unclaimed = defaultdict(list)
    for item in found:
        unclaimed[folded(flat(item))].append(item)
    waiting = []
    for wanted in expected:
        if not re.search(KORE_SYNTAX, wanted) and unclaimed[folded(wanted)]:
            unclaimed[folded(wanted)].pop()
        else:
            waiting.append(wanted)
    if not waiting:
        return True
    rest = list(chain.from_iterable(unclaimed.values()))
    fits = list(takewhile(any, ([matches(wanted, item) for item in rest] for wanted in waiting)))
    return len(fits) == len(rest) == len(one_to_one(*np.array(fits).nonzero())[0])
