"""The numbers, amounts and times of day in a text, which a neural model compares unreliably."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .units import NUMBERS, ORDINALS, PERIODS, SCALES, UNITS, Unit

_CLOCK = Unit("clock", 1)
# A month is about 30 days, and 50 lb about 23 kg.
_CONVERSION_SLACK = 0.025
_ROUNDING = 1e-15
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9}
_NAMED_TIMES = {"noon": 12, "midday": 12, "midnight": 0}


def _any_of(names: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(names, key=len, reverse=True))) + ")"


_SMALL, _SCALE, _ORDINAL = _any_of(NUMBERS), _any_of(SCALES), _any_of(ORDINALS)
_TENS = _any_of(name for name, value in NUMBERS.items() if value >= 20)
_BELOW_100 = rf"(?:{_TENS}[- ](?:{_SMALL}|{_ORDINAL})|{_SMALL})\b"
_DIGITS = r"(?:\d{1,3}(?:,\d{2,3}){0,5},\d{3}(?!\d)|\d{1,30})(?:\.\d{1,30})?"
_NUMBER = rf"(?:{_DIGITS}|{_BELOW_100}|a(?= {_SCALE}\b))(?: {_SCALE}\b(?:(?: and)? {_BELOW_100})?)*"
_SPAN = _any_of(["minute", "hour", "day", "night", "week", "fortnight", "month", "year", "annum"])
_FIGURE = re.compile(
    rf"""(?<![\w.])(?:
      (?P<hour>\d\d?|{_SMALL})(?:[:.](?P<minute>\d\d))?(?:\ o'clock)?\ ?
        (?P<half>[ap]\.?m\b|in\ the\ (?:morning|afternoon|evening)|at\ night)
    | (?P<hour24>\d\d?):(?P<minute24>\d\d)
    | (?:12\ )?(?P<named>{_any_of(_NAMED_TIMES)})\b
    | (?P<code>(?!\d{{4}}-\d\d-\d\d|\d+-\d+(?![-\d]))\d(?:[- ]?\d){{6,20}})
    | (?:us)?(?P<currency>[$€£¥₹]|(?:usd|eur|gbp)\b)\ ?(?P<price>(?-x:{_NUMBER}))(?P<scale>(?:k|m|bn)\b)?
    | (?P<number>(?:(?<!\S)-)?(?-x:{_NUMBER}))(?P<and_half>\ and\ a\ half|\ 1/2|\ ?½)?
        (?:st\b|nd\b|rd\b|th\b|(?P<thousands>k\b))?
        (?:[- ]?(?:(?:business|working|calendar|full|paid|more)\ )?(?P<unit>{_any_of(UNITS)})(?![\w']))?
    | (?P<ordinal>{_ORDINAL}|twice)\b
    | (?P<halved>half\ )?(?:an?|per|each|every)\ (?P<span>{_SPAN})\b(?P<span_and_half>\ and\ a\ half)?
    | (?P<period>{_any_of(PERIODS)})\b
    )|/(?P<rate>{_SPAN})\b""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


class Figure(NamedTuple):
    text: str
    start: int
    readings: list[tuple[float, Unit | None]]
    """What it may mean: 7:30 is in the morning or the evening."""
    number: float
    """As written, whatever the unit."""

    def equals(self, other: "Figure") -> bool:
        """A number with no unit equals that number with any."""
        if not (self.measures and other.measures):
            return math.isclose(self.number, other.number, rel_tol=_ROUNDING)
        if {_kind_of_day(self.text), _kind_of_day(other.text)} == {"business", "calendar"}:
            return False
        return any(
            math.isclose(
                value * unit.size,
                other_value * other_unit.size,
                rel_tol=_ROUNDING if unit == other_unit else _CONVERSION_SLACK,
            )
            for value, unit in self.readings
            for other_value, other_unit in other.readings
            if unit and other_unit and unit.measures == other_unit.measures
        )

    def rivals(self, other: "Figure") -> bool:
        """Say whether one could stand in the other's place: the same kind of thing, or the same number."""
        same_kind = self.measures == other.measures or bool(self.measures & other.measures)
        return same_kind or (self.number == other.number and self.is_numeral and other.is_numeral)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def measures(self) -> set[str]:
        return {unit.measures for _, unit in self.readings if unit}

    @property
    def is_numeral(self) -> bool:
        """It is not "monthly" or "a day"."""
        return re.match(rf"\W*(?:\d|{_SMALL})", self.text, re.IGNORECASE) is not None


def figures(text: str) -> list[Figure]:
    found: list[Figure] = []
    for match in _FIGURE.finditer(text):
        # These are more often a pronoun or an adverb than a count.
        if match[0].lower() not in ("one", "first", "second"):
            found.append(Figure(match[0], match.start(), *_read(match)))
            if len(found) > 1 and (whole := _compound(text, *found[-2:])):
                found[-2:] = [whole]
    return found


def _compound(text: str, large: Figure, small: Figure) -> Figure | None:
    """Read "1 hour and 30 minutes" as one amount."""
    (amount, unit), (rest, small_unit) = large.readings[0], small.readings[0]
    if not (unit and small_unit and small.is_numeral and text[large.end : small.start] in (" ", " and ")):
        return None
    if unit.measures != small_unit.measures or rest * small_unit.size >= unit.size:
        return None
    amount += rest * small_unit.size / unit.size
    return Figure(text[large.start : small.end], large.start, [(amount, unit)], amount)


def unmatched(these: Sequence[Figure], those: Sequence[Figure]) -> list[Figure]:
    return [figure for figure in these if not any(map(figure.equals, those))]


def respelled(text: str, models: Sequence[Figure]) -> str:
    """Write amounts as `models` do where they are equal, so that "two weeks" doesn't contradict "14 days"."""
    for figure in reversed(figures(text)):
        equal = [model for model in models if model.measures and figure.measures and figure.equals(model)]
        if equal and all(model.number != figure.number for model in equal):
            text = text[: figure.start] + equal[0].text + text[figure.end :]
    return text


def _kind_of_day(text: str) -> str | None:
    text = text.lower().replace("working", "business")
    return next((kind for kind in ("business", "calendar") if kind in text), None)


def _read(match: re.Match[str]) -> tuple[list[tuple[float, Unit | None]], float]:
    part = {name: text.lower() for name, text in match.groupdict().items() if text}
    if part.keys() & {"hour", "hour24", "named"}:
        return _time_of_day(part)
    if "code" in part:
        number = float(re.sub(r"\D", "", part["code"]))
    else:
        number = _value(part.get("number") or part.get("price") or part.get("ordinal") or "1")
    number += 0.5 * (bool(part.keys() & {"and_half", "span_and_half"}) - ("halved" in part))
    number *= _SHORT_SCALES.get(part.get("scale") or part.get("thousands", ""), 1)
    name = next((part[key] for key in ("unit", "currency", "span", "rate", "period") if key in part), "")
    units: Sequence[Unit | None] = UNITS.get(PERIODS.get(name, name)) or [None]
    return [(number, unit) for unit in units], number


def _time_of_day(part: dict[str, str]) -> tuple[list[tuple[float, Unit | None]], float]:
    if "named" in part:
        return [(_NAMED_TIMES[part["named"]], _CLOCK)], 12
    written = part.get("hour") or part["hour24"]
    hour = _value(written) + int(part.get("minute") or part.get("minute24", "0")) / 60
    if half := part.get("half"):
        is_late = half[0] == "p" or half.endswith(("noon", "evening")) or ("night" in half and 5 < hour < 12)
        hours = [hour % 12 + 12 * is_late]
    else:
        hours = [hour % 24] if written.startswith("0") or hour >= 12 else [hour, hour + 12]
    return [(value, _CLOCK) for value in hours], hour


def _value(written: str) -> float:
    total = group = 0.0
    names = NUMBERS | ORDINALS | {"a": 1, "and": 0, "twice": 2}
    for word in re.findall(r"[a-z]+|[\d.]+", written.replace(",", "")):
        if word not in SCALES:
            group += names[word] if word in names else float(word)
        elif SCALES[word] < 1000:
            group *= SCALES[word]
        else:
            total, group = total + group * SCALES[word], 0
    return -(total + group) if written.startswith("-") else total + group
