"""Runs the parsers of workbooks, Word files and PDFs in a process of their own, which can be stopped.

A few kilobytes of these formats can stand for gigabytes, in more ways than could be checked beforehand, and
a parser that runs out of memory takes its whole process with it.
"""

from .watching import parsed_apart

__all__ = ["parsed_apart"]
