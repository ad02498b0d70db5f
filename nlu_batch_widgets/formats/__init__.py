"""Files in, suites and runs out. A format is one module and one line in `registry`."""

from .loading import load_run, load_suite

__all__ = ["load_run", "load_suite"]
