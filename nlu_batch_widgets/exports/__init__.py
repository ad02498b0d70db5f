"""A report as something to send or print."""

from .results import results_csv

__all__ = ["results_csv"]
