"""Turn any number of points into a few thousand marks, with exact counts.

Bins are cells of a grid whose steps are powers of two. Their edges are exact in floating point, so a bin's
box holds exactly the points that it counted, and no bin lies across the line between two quadrants.
"""

import math
from typing import NamedTuple

import numpy as np

from ..frames import Array

MARK_BUDGET = 3000
# With a part cell at each edge, the grid still has fewer cells than the budget has marks.
_COLUMNS, _ROWS = 66, 36
# Points a cell, on average.
_THIN_ROW = 2


class Box(NamedTuple):
    """A rectangle of the chart, with its left and bottom edges but not the other two."""

    left: float
    right: float
    bottom: float
    top: float

    def holds(self, x: Array, y: Array) -> Array:
        """Say, for each point, whether it is inside."""
        return (x >= self.left) & (x < self.right) & (y >= self.bottom) & (y < self.top)


class Binned(NamedTuple):
    """The points that are drawn one by one, and the bins that stand for the rest."""

    singles: Array
    """Positions among the points given."""
    x: Array
    """The centre of each bin."""
    y: Array
    counts: Array
    width: float
    height: float


def bin_points(x: Array, y: Array, window: Box, budget: int = MARK_BUDGET) -> Binned:
    """Bin the points in a window. Cells are resolved into points while the budget lasts."""
    width = _step(window.right - window.left, _COLUMNS)
    height = _step(window.top - window.bottom, _ROWS)
    first_column, first_row = math.floor(window.left / width), math.floor(window.bottom / height)
    columns = math.ceil(window.right / width) - first_column
    rows = math.ceil(window.top / height) - first_row

    # Points outside the window fall into a border of cells, which is then emptied.
    stride = columns + 2
    cells = _cell_numbers(y, height, first_row, rows) * stride
    cells += _cell_numbers(x, width, first_column, columns)
    grid = np.zeros((rows + 2, stride), np.int64)
    grid[1:-1, 1:-1] = np.bincount(cells, minlength=grid.size).reshape(grid.shape)[1:-1, 1:-1]

    occupied = np.flatnonzero(grid)
    counts = grid.ravel()[occupied]
    centre_x = (occupied % stride - 0.5 + first_column) * width
    centre_y = (occupied // stride - 0.5 + first_row) * height
    resolved = _resolved(counts, centre_x < 0, centre_y > 0, occupied // stride, budget)

    is_resolved = np.zeros(grid.size, bool)
    is_resolved[occupied[resolved]] = True
    kept = ~resolved
    singles = np.flatnonzero(is_resolved[cells])
    return Binned(singles, centre_x[kept], centre_y[kept], counts[kept], width, height)


def _resolved(counts: Array, left: Array, top: Array, rows: Array, budget: int) -> Array:
    """Choose the cells to draw as points: the mistakes, then each right section, then the thin rows.

    Each goes whole or not at all. A few crowded cells of points would look darker than fuller bins.
    """
    bands = rows * 2 + left
    thin = (np.bincount(bands, counts) <= _THIN_ROW * np.bincount(bands))[bands]
    resolved: Array = thin & (counts == 1)
    for cells in (left != top, left & top, ~left & ~top, thin & (left != top), thin):
        wanted = resolved | cells
        if counts[wanted].sum() + np.count_nonzero(~wanted) <= budget:
            resolved = wanted
    return resolved


def _step(span: float, cells: int) -> float:
    return math.ldexp(1.0, math.ceil(math.log2(span / cells)))


def _cell_numbers(values: Array, step: float, first: int, cells: int) -> Array:
    numbers = values / step
    np.floor(numbers, out=numbers)
    numbers -= first - 1
    return np.clip(numbers, 0, cells + 1, out=numbers).astype(np.intp)
