"""Gives cases their ids. Stored suites and runs rest on these numbers: never change how they are made."""

from binascii import hexlify
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from .frames import Array, Column, nonempty, plain, repeat_numbers, texts

_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_TEXTS_AT_ONCE = 4_096


def utterance_keys(cases: pd.DataFrame) -> Array:
    """Return a 64-bit hash of each case's text and context: its parent intents and earlier turns."""
    keys = text_hashes(cases["text"])
    rows = nonempty(cases["parent_intents"])
    contexts = texts(["\x1f".join(parents) for parents in plain(cases["parent_intents"].take(rows))])
    keys[rows] = _mixed(keys[rows]) + text_hashes(contexts)
    for turns in conversations(cases):
        for before, turn in pairwise(turns):
            keys[[turn]] += _mixed(keys[[before]] + _SPREAD)
    return keys


def conversations(cases: pd.DataFrame) -> list[list[int]]:
    """Return the positions of the turns of each conversation that has several."""
    if "expected_response" not in cases or "conversation" not in cases:
        return []
    groups = (
        cases["conversation"].reset_index(drop=True).groupby(cases["conversation"].to_numpy(), sort=False)
    )
    return [turns.tolist() for turns in map(np.asarray, groups.indices.values()) if len(turns) > 1]


def derived_ids(keys: Array, repeats: Array | None = None) -> Column:
    """Return 16 hex digits for each utterance key and which repeat of it this is."""
    return in_hex(keys + (repeat_numbers(keys) if repeats is None else repeats).astype(np.uint64) * _SPREAD)


def in_hex(keys: Array) -> Column:
    digits = pa.py_buffer(hexlify(keys.astype(">u8").data))
    offsets = np.arange(len(keys) + 1, dtype=np.int64) * 16
    return texts(pa.LargeStringArray.from_buffers(len(keys), pa.py_buffer(offsets), digits))


def text_hashes(column: Column) -> Array:
    """Add up each text's UTF-8 in mixed 8-byte words. Library hashes need a Python string for each text,
    and making those takes longer than reading the file."""
    strings = pa.chunked_array(pa.array(column.fillna(""), pa.large_string()))
    parts = [
        _block_hashes(chunk.slice(start, _TEXTS_AT_ONCE))
        for chunk in strings.chunks
        for start in range(0, len(chunk), _TEXTS_AT_ONCE)
    ]
    return np.concatenate([np.empty(0, np.uint64), *parts])


def _block_hashes(strings: pa.Array) -> Array:
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(strings) + 1, strings.offset * 8)
    padded = bytes(memoryview(data)[offsets[0] : offsets[-1]]) + bytes(8)
    word_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    lengths = np.diff(offsets)
    counts = lengths // 8 + 1
    firsts = np.cumsum(counts) - counts
    places = (np.arange(counts.sum()) - np.repeat(firsts, counts)) * 8
    words = word_at[places + np.repeat(offsets[:-1] - offsets[0], counts)]
    words[firsts + counts - 1] &= (np.uint64(1) << (lengths % 8 * 8).astype(np.uint64)) - np.uint64(1)
    words += (places + 8).view(np.uint64) * _SPREAD
    return _mixed(np.add.reduceat(_mixed(words), firsts) + lengths.view(np.uint64))


def _mixed(numbers: Array) -> Array:
    """The finishing step of SplitMix64, in place."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers ^= numbers >> np.uint64(shift)
        numbers *= np.uint64(factor)
    numbers ^= numbers >> np.uint64(31)
    return numbers
