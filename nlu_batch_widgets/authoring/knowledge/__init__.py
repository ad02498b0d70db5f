"""An agent's documents, cut into passages that questions can be asked about."""

from .reading import Knowledge, read_knowledge

__all__ = ["Knowledge", "read_knowledge"]
