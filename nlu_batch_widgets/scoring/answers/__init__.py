"""Scores what an agent said. A method is a module with a `check` function, and a line in `registry`."""
