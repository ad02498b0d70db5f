"""Checks the pass scores that a user gives."""

import warnings
from numbers import Real

from ...errors import SuiteError
from ...frames import Array
from ...phrasing import quoted


def checked_pass_score(score: object, method: str) -> float:
    if isinstance(score, bool) or not isinstance(score, Real) or not 0 <= float(score) <= 100:
        raise SuiteError(f"A pass score goes from 0 to 100, and {method} has {quoted(score)}.")
    return float(score)


def doubt_a_fraction(pass_score: float, scores: Array, method: str) -> None:
    """Taken at its word, a pass score of 0.8 lets nearly every answer through."""
    if 0 < pass_score < 1 and (scores > 1).any():
        meant = f"For {pass_score:.0%}, write {pass_score * 100:g}."
        warnings.warn(f"{method} has the pass score {pass_score:g}, out of 100. {meant}", stacklevel=4)
