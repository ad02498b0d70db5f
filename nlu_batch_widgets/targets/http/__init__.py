"""Any JSON service, described by a request template and the paths into its reply."""

from .target import Http

__all__ = ["Http"]
