"""Asks a target every case of a suite: concurrency, pacing, retries and stopping."""

from .runner import run_suite

__all__ = ["run_suite"]
