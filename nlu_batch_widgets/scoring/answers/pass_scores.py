"""Checks the pass scores that a user gives."""

from numbers import Real

from ...errors import SuiteError, quoted


def checked_pass_score(score: object, method: str) -> float:
    if isinstance(score, bool) or not isinstance(score, Real) or not 0 <= float(score) <= 100:
        raise SuiteError(f"A pass score goes from 0 to 100, and {method} has {quoted(score)}.")
    return float(score)
