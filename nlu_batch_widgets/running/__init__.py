"""Asks a target every case of a suite: concurrency, pacing, retries and stopping."""

from .runner import judge, run_suite

__all__ = ["judge", "run_suite"]
