"""The Workbench: a workspace's suites, runs and results, with no code."""

from .widget import Workbench

__all__ = ["Workbench"]
