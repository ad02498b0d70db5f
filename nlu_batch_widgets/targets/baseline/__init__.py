"""The built-in model: a linear classifier for intents, and conditional random fields for entities."""

from .model import Baseline

__all__ = ["Baseline"]
