"""English names of numbers and units."""

from typing import NamedTuple


class Unit(NamedTuple):
    measures: str
    size: float


def _counting(names: str, start: int, step: int = 1) -> dict[str, int]:
    return {name: start + step * place for place, name in enumerate(names.split())}


NUMBERS = (
    _counting("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0)
    | _counting("fifteen sixteen seventeen eighteen nineteen", 15)
    | _counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
)
ORDINALS = (
    _counting("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | _counting("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13)
    | {"thirtieth": 30}
)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}

_DAY = 86_400
_SIZES: dict[str, dict[str, float]] = {
    "time": {
        "ms|millisecond": 0.001,
        "sec|second": 1,
        "min|minute": 60,
        "h|hr|hour": 3600,
        "day|night": _DAY,
        "week": 7 * _DAY,
        "fortnight": 14 * _DAY,
        "month": 365 / 12 * _DAY,
        "yr|year|annum": 365 * _DAY,
    },
    "length": {
        "mm|millimetre|millimeter": 0.001,
        "cm|centimetre|centimeter": 0.01,
        "m|metre|meter": 1,
        "km|kilometre|kilometer": 1000,
        "inch|inches": 0.0254,
        "ft|foot|feet": 0.3048,
        "yd|yard": 0.9144,
        "mi|mile": 1609.344,
    },
    "mass": {
        "mcg|μg|µg|microgram": 1e-6,
        "mg|milligram": 0.001,
        "g|gram": 1,
        "kg|kilo|kilogram": 1000,
        "tonne|ton": 1e6,
        "oz|ounce": 28.35,
        "lb|pound": 453.6,
    },
    "volume": {
        "ml|millilitre|milliliter": 0.001,
        "cl|centilitre|centiliter": 0.01,
        "l|litre|liter": 1,
        "tsp|teaspoon": 0.005,
        "tbsp|tablespoon": 0.015,
        "fl oz|fluid ounce": 0.02957,
        "gal|gallon": 3.785,
    },
    "data": {"byte": 1, "kb|kilobyte": 1e3, "mb|megabyte": 1e6, "gb|gigabyte|gig": 1e9, "tb|terabyte": 1e12},
    "bandwidth": {"kbps|kilobit": 1e3, "mbps|megabit": 1e6, "gbps|gigabit": 1e9},
    "speed": {"km/h|kph|kilometres per hour|kilometers per hour": 1, "mph|miles per hour": 1.609344},
    "power": {"w|watt": 1, "kw|kilowatt": 1000},
    "share": {"%|percent|per cent": 1},
    "celsius": {"°c|° c|degrees c|degrees celsius|degrees centigrade|celsius": 1},
    "fahrenheit": {"°f|° f|degrees f|degrees fahrenheit|fahrenheit": 1},
    "dollars": {"$|usd|dollar|us dollar": 1, "cent": 0.01},
    "euros": {"€|eur|euro": 1, "cent": 0.01},
    "sterling": {"£|gbp|pound": 1, "p|pence": 0.01},
    "yen": {"¥|jpy|yen": 1},
    "rupees": {"₹|inr|rupee": 1},
}


def _by_name() -> dict[str, list[Unit]]:
    units: dict[str, list[Unit]] = {}
    for measures, sizes in _SIZES.items():
        for names, size in sizes.items():
            for name in names.split("|"):
                for spelling in (name, f"{name}s") if len(name) > 1 else (name,):
                    units.setdefault(spelling, []).append(Unit(measures, size))
    return units


UNITS = _by_name()
"""A name may have several readings: a pound is a weight, or money."""

PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "nightly": "day",
    "weekly": "week",
    "fortnightly": "fortnight",
    "monthly": "month",
    "yearly": "year",
    "annually": "year",
    "annual": "year",
}
