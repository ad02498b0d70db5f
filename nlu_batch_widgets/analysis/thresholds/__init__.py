"""Below which confidence should the bot decline to answer?"""

from .tuning import Tuning, tune_threshold

__all__ = ["Tuning", "tune_threshold"]
