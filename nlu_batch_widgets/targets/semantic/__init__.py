"""What needs pretrained models, and so the `semantic` extra. Importing this loads none of them."""

from .judge import MeaningJudge

__all__ = ["MeaningJudge"]
