"""What needs pretrained models, and so the `semantic` extra. Importing this loads none of them."""

from .judge import MeaningJudge
from .zero_shot import ZeroShot

__all__ = ["MeaningJudge", "ZeroShot"]
