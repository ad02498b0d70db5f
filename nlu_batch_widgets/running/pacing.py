"""Decides when the next call may start: within the stated rates, and slower after "too many requests"."""

import asyncio
import math
from collections import deque
from time import monotonic

from ..targets.base import Pace

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 30.0


class Pacer:
    def __init__(self, pace: Pace) -> None:
        # The shortest window spaces calls evenly; every window is also kept as a rolling count.
        shortest = min(pace.rates, key=lambda rate: rate.seconds, default=None)
        self._gap = shortest.seconds / shortest.calls if shortest else 0.0
        self._windows = [
            (rate.seconds, deque[float](maxlen=math.ceil(rate.calls)))
            for rate in pace.rates
            if rate.calls >= 1
        ]
        self._next_start = 0.0
        self._most = pace.concurrency
        self._allowed = float(pace.concurrency)
        self._in_flight = 0
        self._line = asyncio.Lock()
        self._landed = asyncio.Event()
        self._slowed_at = -math.inf
        self.paused_until = 0.0
        self.refusals = 0
        """How many times in a row slowing down has not helped."""

    async def start(self) -> float:
        """Wait for a turn, and return when it began."""
        async with self._line:
            while True:
                now = monotonic()
                if (delay := self._earliest() - now) > 0:
                    await asyncio.sleep(delay)
                elif self._in_flight + 1 > self._allowed:
                    self._landed.clear()
                    await self._landed.wait()
                else:
                    break
        self._in_flight += 1
        # Timers wake late. Making up for a few milliseconds keeps high rates within reach.
        self._next_start = max(self._next_start, now - 0.005) + self._gap
        for _, starts in self._windows:
            starts.append(now)
        return now

    def finish(self, *, answered: bool) -> None:
        self._in_flight -= 1
        if answered:
            self.refusals = 0
            self._allowed = min(self._most, self._allowed + 1 / self._allowed)
        self._landed.set()

    def slow_down(self, started: float, wait: float | None) -> None:
        """Pause every call. Calls that were already in flight tell us nothing new, bar their `wait`."""
        now = monotonic()
        if started > self._slowed_at:
            self._slowed_at = now
            self._allowed = max(1.0, self._allowed / 2)
            if not wait and (wait is None or self.refusals):
                wait = min(_LONGEST_PAUSE, _FIRST_PAUSE * 2**self.refusals)
            self.refusals += 1
        self.paused_until = max(self.paused_until, now + (wait or 0))

    def _earliest(self) -> float:
        earliest = max(self._next_start, self.paused_until)
        for seconds, starts in self._windows:
            if len(starts) == starts.maxlen:
                earliest = max(earliest, starts[0] + seconds)
        return earliest
