"""Asks a target every case of a suite: concurrency, pacing, retries and stopping."""

from .chatting import Chat
from .runner import judge, run_suite

__all__ = ["Chat", "judge", "run_suite"]
