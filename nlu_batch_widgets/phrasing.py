"""Puts values into messages, terminals and notebooks. A user's text stays text in each."""

import re
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def shortened(text: str, limit: int = 240) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(value: object, limit: int = 60) -> str:
    """Return a user's value fit for a message: short, on one line, control characters spelled out."""
    return repr(shortened(value, limit)) if isinstance(value, str) else shortened(repr(value), limit)


def listed(items: Iterable[object], limit: int = 10) -> str:
    """Return the first few items for a message, and how many were left out."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 case" or "1,200 cases"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(rate: float | None) -> str:
    """Return "87.1%", or a dash. Rounding must not pass a run with mistakes off as a perfect one."""
    return "–" if rate is None else f"{min(rate, 0.999) if rate < 1 else 1:.1%}"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def untypeset(html: str) -> str:
    """Wrap HTML for a notebook, which would otherwise typeset whatever lies between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
