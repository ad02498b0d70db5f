"""Decides when the next call may start: within the stated rates, and slower after "too many requests"."""

import asyncio
import math
from collections import deque
from time import perf_counter

from ..targets.base import Pace

REFUSALS_OF_A_RUN = 10
REFUSALS_FROM_THE_START = 6
"""A service that has never answered is given up on sooner."""

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 30.0
# Timers wake late, on Windows by up to 16 ms. Making up for that keeps high rates within reach.
_LATENESS = 0.02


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
        self._next_start = perf_counter()
        self._has_started = False
        self._most = pace.concurrency
        self._allowed = float(pace.concurrency)
        self._in_flight = 0
        self._line = asyncio.Lock()
        self._landed = asyncio.Event()
        self._slowed_at = -math.inf
        self._paused_until = -math.inf
        self._refusals, self._patience = 0, REFUSALS_FROM_THE_START

    @property
    def is_hopeless(self) -> bool:
        """Whether slowing down has failed to help too many times in a row."""
        return self._refusals >= self._patience

    def seconds_to_wait(self) -> float:
        earliest = max(self._next_start, self._paused_until)
        for seconds, starts in self._windows:
            if len(starts) == starts.maxlen:
                earliest = max(earliest, starts[0] + seconds)
        return earliest - perf_counter()

    async def start(self) -> float:
        """Wait for a turn, and return when it began."""
        async with self._line:
            while True:
                if (delay := self.seconds_to_wait()) > 0:
                    await asyncio.sleep(delay)
                elif self._in_flight + 1 > self._allowed:
                    self._landed.clear()
                    await self._landed.wait()
                else:
                    break
        self._in_flight += 1
        now = perf_counter()
        # The first call has nothing to make up for.
        late = _LATENESS if self._has_started else 0.0
        self._next_start, self._has_started = max(self._next_start, now - late) + self._gap, True
        for _, starts in self._windows:
            starts.append(now)
        return now

    def finish(self, *, answered: bool) -> None:
        self._in_flight -= 1
        if answered:
            self._refusals, self._patience = 0, REFUSALS_OF_A_RUN
            self._allowed = min(self._most, self._allowed + 1 / self._allowed)
        self._landed.set()

    def slow_down(self, started: float, wait: float | None) -> None:
        """Pause every call. Calls that were already in flight tell us nothing new, bar their `wait`."""
        now = perf_counter()
        if started > self._slowed_at:
            self._slowed_at = now
            self._allowed = max(1.0, self._allowed / 2)
            if not wait and (wait is None or self._refusals):
                wait = min(_LONGEST_PAUSE, _FIRST_PAUSE * 2**self._refusals)
            self._refusals += 1
        self._paused_until = max(self._paused_until, now + (wait or 0))
