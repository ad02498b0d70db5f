"""A report is a function of a run and the scoring settings. Nothing here calls a bot or writes a file."""

from .intents import NO_INTENT
from .report import Report, score

__all__ = ["NO_INTENT", "Report", "score"]
