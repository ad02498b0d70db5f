"""Typed columns for the frames of a suite and a run, and the array helpers that read them."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

Array: TypeAlias = NDArray[Any]
Column: TypeAlias = "pd.Series[Any]"


class Kind(NamedTuple):
    """A column's dtype, and what it holds where nothing was given."""

    dtype: str
    default: Any


TEXT = Kind("str", None)
NAMES = Kind("object", ())
NUMBER = Kind("float64", np.nan)
OFFSET = Kind("Int64", None)
POSITION = Kind("int64", 0)
FLAG = Kind("bool", False)

_NULLABLE = {pa.int64(): pd.Int64Dtype()}


_dtype = cache(pd.api.types.pandas_dtype)


def conform(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """Return the frame with all these columns first and rightly typed, and its other columns after."""
    frame = frame.reset_index(drop=True)
    dtypes = {name: _dtype(kind.dtype) for name, kind in kinds.items()}
    if list(frame.dtypes.items())[: len(kinds)] == list(dtypes.items()):
        return frame
    columns = {
        name: frame[name].astype(dtypes[name]) if name in frame else filled(kind, len(frame))
        for name, kind in kinds.items()
    }
    others = {name: frame[name] for name in frame.columns if name not in kinds}
    return pd.DataFrame(columns | others, copy=False)


def filled(kind: Kind, length: int) -> Column:
    """Return a column that holds its default throughout."""
    if kind.dtype == "str":
        return texts(_repeated(kind.default, length))
    if kind.dtype == "Int64":
        return pd.Series(pd.arrays.IntegerArray(np.zeros(length, np.int64), np.ones(length, bool)))
    return pd.Series(np.fromiter([kind.default], kind.dtype).repeat(length), dtype=kind.dtype, copy=False)


@lru_cache(maxsize=4)
def _repeated(text: str | None, length: int) -> pa.Array:
    """Even a missing text takes 8 bytes, so a frame's empty columns share one array."""
    return pa.repeat(pa.scalar(text, pa.large_string()), length)


def texts(values: Any) -> Column:
    """Return a text column from a list or an Arrow array of strings and nulls."""
    if isinstance(values, list):
        values = pa.array(values, pa.large_string())
    return pd.Series(pd.array(values, dtype=_dtype("str")), copy=False)


def objects(values: Iterable[Any]) -> Column:
    """Return a column with one Python value a cell, tuples kept whole."""
    return pd.Series(np.fromiter(values, object), dtype=object, copy=False)


def to_arrow(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> pa.Table:
    return pa.table({str(name): arrow_cells(column, kinds.get(str(name))) for name, column in frame.items()})


def arrow_cells(column: Column, kind: Kind | None) -> pa.Array:
    """A user's own column has no kind, and may hold anything."""
    if kind and kind.dtype == "object":
        return _lists(column.to_numpy(), kind.default)
    return pa.array(column.astype("str") if column.dtype == object else column, from_pandas=True)


def _lists(cells: Array, default: Any) -> pa.Array:
    """Most cells are the default, so only the others are looked at one by one."""
    stated = _other_than(cells, default)
    given = pa.array(cells[stated], pa.list_(pa.large_string()))
    offsets, missing = np.zeros(len(cells) + 1, np.int32), np.full(len(cells), default is None)
    offsets[stated + 1] = pc.list_value_length(given).fill_null(0).to_numpy()
    missing[stated] = given.is_null().to_numpy(zero_copy_only=False)
    return pa.ListArray.from_arrays(offsets.cumsum(dtype=np.int32), given.flatten(), mask=pa.array(missing))


def _other_than(cells: Array, usual: Any) -> Array:
    """Comparing addresses is far quicker than asking each cell."""
    return where(np.frombuffer(cells.tobytes(), np.uintp) != id(usual))


def from_arrow(table: pa.Table, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    named = zip(table.column_names, table.columns, strict=True)
    return pd.DataFrame({name: pandas_cells(cells, kinds.get(name)) for name, cells in named}, copy=False)


def pandas_cells(cells: pa.ChunkedArray, kind: Kind | None) -> Column:
    kind = kind or (TEXT if cells.type in (pa.null(), pa.large_string()) else None)
    if kind and kind.dtype == "object":
        values = np.fromiter([kind.default], object).repeat(len(cells))
        sizes = pc.list_value_length(cells.cast(pa.list_(pa.large_string()))).fill_null(-1).to_numpy()
        stated = where(sizes > 0 if kind.default == () else sizes >= 0)
        values[stated] = objects(map(tuple, cells.take(stated).to_pylist()))
        return pd.Series(values, dtype=object, copy=False)
    if kind and cells.null_count == len(cells):
        return filled(kind, len(cells))
    column: Column = cells.to_pandas(types_mapper=_NULLABLE.get if kind is OFFSET else None)
    # Without the copy, a column of numbers would be read-only.
    return column.copy()


def plain(column: "Column | ExtensionArray") -> list[Any]:
    """Return a column as a list of Python values, with None where one is missing."""
    return list(column.to_numpy(dtype=object, na_value=None).tolist())  # type: ignore[call-overload,arg-type]


def where(mask: "Array | Column") -> Array:
    """Return the positions at which a mask is true."""
    return np.flatnonzero(mask)


def is_written(cells: Any) -> Array:
    """Say which cells of a text column or an Arrow array hold more than spaces."""
    strings = pa.array(cells) if isinstance(cells, pd.Series) else cells
    blank = pc.or_(pc.equal(pc.binary_length(strings), 0), pc.utf8_is_space(strings))
    return ~np.asarray(blank.fill_null(True).to_numpy(zero_copy_only=False))


def nonempty(column: Column) -> Array:
    """Return the positions at which a column of tuples holds something."""
    values = column.to_numpy()
    others = _other_than(values, ())
    return np.asarray(others[values[others].astype(bool)])


def exploded(column: Column) -> tuple[Array, Column]:
    """Return every name in a column of tuples, and the position that each came from."""
    positions = nonempty(column)
    cells = column.to_numpy()[positions]
    owners = np.repeat(positions, np.fromiter(map(len, cells), np.int64, len(cells)))
    return owners, texts([name for names in cells for name in names])


def folded(text: str) -> str:
    """Return a name or value with its outer spaces, letter case and Unicode form set aside."""
    return unicodedata.normalize("NFC", text.strip().casefold())


def repeat_numbers(keys: Array) -> Array:
    """Return 0 for each key's first appearance, 1 for its second, and so on."""
    numbers, ordered = np.zeros(len(keys), np.int64), np.sort(keys)
    if (ordered[1:] == ordered[:-1]).any():
        codes = pd.factorize(keys)[0]
        # Sorting each code together with its position is a stable sort at the speed of a plain one.
        order = np.sort(codes * len(keys) + np.arange(len(keys))) % len(keys)
        sizes = np.bincount(codes)
        numbers[order] = np.arange(len(keys)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return numbers


def taken(frame: pd.DataFrame, rows: Array) -> pd.DataFrame:
    """Return these rows, numbered afresh. Many text columns are empty throughout, and need no gathering."""
    columns = {
        name: filled(TEXT, len(rows))
        if cells.dtype == "str" and not cells.count()
        else pd.Series(cells.array.take(rows), dtype=cells.dtype, copy=False)
        for name, cells in frame.items()
    }
    return pd.DataFrame(columns, copy=False)


def rows_of_cases(frame: pd.DataFrame, positions: Array, cases: int) -> pd.DataFrame:
    """Return the rows that belong to the cases at these positions, with `case` numbered afresh."""
    owners = frame["case"].to_numpy()
    sizes = np.bincount(owners, minlength=cases)
    counts = sizes[positions]
    # How far each case's rows move. Sorting costs next to nothing, as the rows are nearly always in order.
    shifts = (np.cumsum(sizes) - sizes)[positions] - (np.cumsum(counts) - counts)
    rows = np.argsort(owners, kind="stable")[np.arange(counts.sum()) + np.repeat(shifts, counts)]
    return taken(frame, rows).assign(case=np.repeat(np.arange(len(counts)), counts))
