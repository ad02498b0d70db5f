"""Gates: the figures that a run must reach, and the run that it must not fall behind."""

from .checking import assert_gates, check_gates
from .result import GateResult
from .rules import Gates

__all__ = ["GateResult", "Gates", "assert_gates", "check_gates"]
