"""The Explorer: a report's figures, charts and utterances, all linked."""

from .widget import Explorer

__all__ = ["Explorer"]
