"""New cases from a language model, which a person reviews before they join a suite."""

from .bot import Bot
from .generator import Generator
from .review import Review
from .rounds import Batch

__all__ = ["Batch", "Bot", "Generator", "Review"]
