"""Copilot Studio and Bot Framework agents, through Direct Line 3.0."""

from .target import DirectLine

__all__ = ["DirectLine"]
