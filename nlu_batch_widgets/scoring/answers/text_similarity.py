"""Text similarity: the cosine of two texts' word counts, or character pairs where there are no spaces."""

import sys
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import regex

from ...frames import Array, where
from .verdicts import Material, Verdict
from .words import SPACED, UNSPACED, comparable

_CHARACTERS_AT_ONCE = 100_000
"""Few enough for the arrays to stay in the processor's cache."""

_SPACED, _UNSPACED = 1, 2

# A term is one number. From the top: its pair of texts, what it is, and one bit for which of the two has it.
_CHARACTER_BITS = 21
_IS_WORD = 1 << 2 * _CHARACTER_BITS
_PAIR_SHIFT = 2 * _CHARACTER_BITS + 2


def check(material: Material, checks: pd.DataFrame) -> Iterator[Verdict]:
    texts, size = [], 0
    for case in checks["case"].tolist():
        texts += [material.comparable_answers[case], comparable(material.expected[case])]
        size += len(texts[-1]) + len(texts[-2]) + 2
        if size > _CHARACTERS_AT_ONCE:
            yield from _verdicts(texts)
            texts, size = [], 0
    yield from _verdicts(texts) if texts else ()


def _verdicts(texts: list[str]) -> Iterator[Verdict]:
    """Compare the first text with the second, the third with the fourth, and so on."""
    terms = np.sort(_terms(texts))
    firsts = where(np.diff(terms, prepend=-1) != 0)
    terms, counts = terms[firsts], np.diff(firsts, append=len(terms))
    pair, pairs = terms >> _PAIR_SHIFT, len(texts) // 2
    is_expected = terms & 1
    text = 2 * pair + is_expected
    squares = np.bincount(text, counts * counts, len(texts))
    both = where(terms[:-1] ^ terms[1:] == 1)
    products = np.bincount(pair[both], counts[both] * counts[both + 1], pairs)
    # Rounded, so that a cosine of just 0.7 reaches a pass score of 70.
    scores = np.round(100 * products / np.sqrt(np.maximum(squares[::2] * squares[1::2], 1)), 10)
    shared, sizes = np.bincount(pair[both], minlength=pairs), np.bincount(text, minlength=len(texts))
    rows = zip(
        *(column.tolist() for column in (scores, shared, sizes[1::2], sizes[::2] - shared)), strict=True
    )
    for index, (score, has, of, others) in enumerate(rows):
        if of:
            reason = f"The answer has {has} of the expected one's {of} different terms, and {others} besides."
            yield Verdict(None, reason, score)
        else:
            same = texts[2 * index].strip() == texts[2 * index + 1].strip()
            yield Verdict(None, "The expected answer has no words, so it was compared whole.", 100.0 * same)


def _terms(texts: list[str]) -> Array:
    characters = np.frombuffer(" ".join(["", *texts, ""]).encode("utf-32-le"), "<u4")
    kinds = _kinds().take(characters)
    bounds = np.cumsum([0, *(len(text) + 1 for text in texts)])
    numbers = np.arange(len(texts))
    owners = (numbers >> 1 << _PAIR_SHIFT) | (numbers & 1)
    return np.concatenate(
        [
            (terms << 1) | owners.repeat(np.diff(np.searchsorted(starts, bounds)))
            for starts, terms in (
                _words(characters, kinds == _SPACED),
                _pairs(characters, kinds == _UNSPACED),
            )
        ]
    )


def _words(characters: Array, in_word: Array) -> tuple[Array, Array]:
    """Return where each word starts, and a number that it shares with its repeats."""
    edges = where(in_word[1:] != in_word[:-1]) + 1
    if not len(edges):
        return edges, edges
    # Words and the gaps between them take turns. The gaps are marked as missing, and so are skipped.
    is_word = pa.py_buffer(b"\x55" * (len(edges) // 8 + 1))
    buffers = [is_word, pa.py_buffer(edges * characters.itemsize), pa.py_buffer(characters)]
    numbers = pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, buffers).dictionary_encode().indices
    return edges[::2], np.frombuffer(numbers.buffers()[1], np.int32, len(numbers))[::2] | np.int64(_IS_WORD)


def _pairs(characters: Array, unspaced: Array) -> tuple[Array, Array]:
    """Return where each pair of characters starts, and its number. A character on its own counts too."""
    starts = where(unspaced[1:-1] & (unspaced[2:] | ~unspaced[:-2])) + 1
    second = characters[starts + 1] * unspaced[starts + 1]
    return starts, (characters[starts].astype(np.int64) << _CHARACTER_BITS) | second


@cache
def _kinds() -> Array:
    """Return the kind of every character, by its code point."""
    kinds = np.zeros(sys.maxunicode + 1, np.int8)
    everything = np.arange(len(kinds), dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for kind, pattern in ((_SPACED, SPACED), (_UNSPACED, UNSPACED)):
        for found in regex.finditer(f"(?V1){pattern}+", everything):
            kinds[found.start() : found.end()] = kind
    return kinds
