"""A run beside the data that trained its bot: which cases leaked, and what to train next."""

from .advice import TrainingAdvice, what_to_train

__all__ = ["TrainingAdvice", "what_to_train"]
