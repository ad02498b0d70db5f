"""Whether a suite can be trusted: leaks, contradictions, doubtful labels and gaps."""

from .auditing import audit, has_semantic_extra
from .kinds import KINDS
from .result import Audit

__all__ = ["KINDS", "Audit", "audit", "has_semantic_extra"]
