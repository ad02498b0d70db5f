"""Suites from a conversation log."""

from .log import Log
from .masking import mask
from .reading import load_log

__all__ = ["Log", "load_log", "mask"]
