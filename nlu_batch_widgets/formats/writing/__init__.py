"""Suites out, as files. A destination is one module and one line in `registry`."""
