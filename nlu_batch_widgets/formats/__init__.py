"""Files in, suites and runs out. A format is one module and one line in `registry`."""

from .inspecting import inspect_file
from .loading import load_run, load_suite

__all__ = ["inspect_file", "load_run", "load_suite"]
