"""The page that `nlu-batch app` serves."""

from .page import App

__all__ = ["App"]
