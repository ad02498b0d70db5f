"""Where a case sits in the quadrant chart. Left is expected, top is predicted, and far out is confident."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..frames import Array
from ..run import Run
from .binning import Box

SECTIONS = {"tp": "True positive", "fp": "False positive", "fn": "False negative", "tn": "True negative"}
WHOLE_CHART = Box(-1.0, 1.0, -1.0625, 1.0625)

_SIGNS = {"tp": (-1, 1), "fp": (1, 1), "fn": (-1, -1), "tn": (1, -1)}
# Keeps a mark off the middle lines, where it would belong to two sections. It is one bin wide.
_MARGIN = 1 / 32
_FLOOR = 0.02
# A confidence of 1 shares the last row of bins, and does not start a row of its own.
_CEILING = 1 - 2**-20
_GOLDEN_RATIO = 0.6180339887


class Points(NamedTuple):
    """A point for each thing that the sections count."""

    case: Array
    x: Array
    y: Array


class Placement:
    """Each case's distance from the two middle lines. Neither depends on the threshold or the intent."""

    def __init__(self, run: Run) -> None:
        hashes = pd.util.hash_array(run.suite.cases["id"].to_numpy(dtype=object), categorize=False)
        self._spread = _fraction(hashes)
        self.confidence_range = run.confidence_range
        if self.confidence_range is None:
            height = _fraction(hashes >> np.uint64(24))
        else:
            height = np.nan_to_num(self.height_of(run.predictions["confidence"].to_numpy()))
        self._height = np.clip(height, _FLOOR, _CEILING).astype(np.float32)

    def height_of(self, confidence: Array) -> Array:
        """Return confidences on the chart's scale, which runs from 0 to 1."""
        low, high = self.confidence_range or (0.0, 1.0)
        return (confidence - low) / (high - low or 1.0)

    def points(self, sections: Mapping[str, Array]) -> Points:
        """Place the cases of `Report.sections`."""
        case = np.concatenate([sections[name] for name in SECTIONS])
        x, y = self._spread[case], self._height[case]
        start = 0
        for name in SECTIONS:
            part = slice(start, start + len(sections[name]))
            _part_repeats(x[part], sections[name])
            across, up = _SIGNS[name]
            x[part] = x[part] * (across * (1 - 2 * _MARGIN)) + across * _MARGIN
            y[part] *= up
            start = part.stop
        return Points(case, x, y)


def sections_at(x: Array, y: Array) -> Array:
    """Return the number, in the order of `SECTIONS`, of the section that each place is in."""
    return 2 * (y < 0) + (x > 0)


def _fraction(hashes: Array) -> Array:
    return (hashes & np.uint64(2**24 - 1)).astype(np.float32) / 2**24


def _part_repeats(spread: Array, cases: Array) -> None:
    """Move a case's second and later labels sideways, so that they don't hide under its first."""
    repeats = np.flatnonzero(cases[1:] == cases[:-1]) + 1
    numbers = np.arange(len(repeats))
    run_starts = np.maximum.accumulate(np.where(np.diff(repeats, prepend=-1) > 1, numbers, 0))
    spread[repeats] = (spread[repeats] + (numbers - run_starts + 1) * _GOLDEN_RATIO) % 1
