"""Finds which texts hold a string, in any letter case. No character is special, so nothing can backtrack.

Arrow's own search reads a few hundred megabytes a second. Comparing bytes in NumPy is several times as fast.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...frames import Array

LONGEST_SEARCH = 1_000

# A block and its masks stay in the processor's cache.
_BLOCK_BYTES = 2**20
_SAMPLE_BYTES = 2**12
# Candidates a byte. Below the first, looking at each beats another pass over all.
_SPARSE, _DENSE = 1 / 600, 1 / 24


def containing(texts: Any, search: str) -> Array:
    """Say which cells of a text column hold the search, less its outer spaces."""
    # A browser can cut an emoji in two, and Arrow refuses the half.
    wanted = search.strip().encode(errors="ignore").decode()
    if len(wanted) > LONGEST_SEARCH:
        raise ValueError(f"A search may have {LONGEST_SEARCH:,} characters, and this has {len(wanted):,}.")
    if not wanted:
        return np.ones(len(texts), bool)
    chunks = pa.chunked_array(pa.array(texts)).cast(pa.large_string()).chunks
    blocks = [block for chunk in chunks if len(chunk) for block in _blocks(chunk)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return np.concatenate([np.zeros(0, bool), *pool.map(_Needle(wanted).found_in, blocks)])


def _offsets(block: Any) -> Array:
    return np.frombuffer(block.buffers()[1], np.int64, len(block) + 1, block.offset * 8)


def _blocks(chunk: Any) -> list[Any]:
    offsets = _offsets(chunk)
    edges = np.unique(
        [0, *offsets.searchsorted(np.arange(offsets[0], offsets[-1], _BLOCK_BYTES)), len(chunk)]
    )
    return [chunk.slice(start, end - start) for start, end in pairwise(edges.tolist())]


def _spellings(character: str) -> set[str]:
    """Return a character in each letter case. Greek has two small sigmas, and Turkish four i's."""
    cases = {character, character.lower(), character.upper(), character.upper().lower()}
    cases = {case for case in cases if len(case) == 1}
    return cases.union(*(family for family in ("σςΣ", "iIıİ") if character in family))


class _Needle:
    def __init__(self, text: str) -> None:
        spellings = list(map(_spellings, text))
        escaped = ("".join(f"\\x{{{ord(case):x}}}" for case in cases) for cases in spellings)
        self._pattern = "".join(f"[{cases}]" for cases in escaped)
        self._letters: list[tuple[int, list[bytes]]] = []
        """Each character's place in bytes, and its spellings of the usual length."""
        self._strays: set[int] = set()
        """The first bytes of the other spellings, which would shift those places."""
        self._length = 0
        self._thread = threading.local()
        for character, cases in zip(text, spellings, strict=True):
            size, encoded = len(character.encode()), [case.encode() for case in cases]
            self._letters.append((self._length, [case for case in encoded if len(case) == size]))
            self._strays |= {case[0] for case in encoded if len(case) != size}
            self._length += size
        # With these bits set, the last bytes of a letter's spellings are one.
        self._case_bits = reduce(
            or_, (case[-1] ^ cases[0][-1] for _, cases in self._letters for case in cases)
        )

    def found_in(self, block: Any) -> Array:
        offsets, found = _offsets(block), np.zeros(len(block), bool)
        if offsets[-1] - offsets[0] < self._length:
            return self._by_arrow(block)
        data = np.frombuffer(block.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]
        if (starts := self._starts(data)) is None:
            return self._by_arrow(block)
        starts += offsets[0]
        rows = offsets.searchsorted(starts, "right") - 1
        found[rows[starts + self._length <= offsets[rows + 1]]] = True
        return found & np.asarray(block.is_valid()) if block.null_count else found

    def _starts(self, data: Array) -> Array | None:
        """Return where the needle starts, or None if these bytes are better left to Arrow.

        They are if they may hold a stray spelling, or if the needle is so common that Arrow soon finds it.
        """
        masks, size = self._masks(len(data)), len(data) - self._length + 1
        if any(np.equal(data, stray, out=masks[0]).any() for stray in self._strays):
            return None
        loosened = np.bitwise_or(data, self._case_bits, out=masks[0].view(np.uint8))
        possible, matching = masks[1:, :size]
        seen = np.bincount(loosened[:_SAMPLE_BYTES], minlength=256).tolist()
        rarest_first = sorted(self._letters, key=lambda letter: seen[letter[1][0][-1] | self._case_bits])
        for number, (place, (letter, *_)) in enumerate(rarest_first):
            # A letter's last byte says most.
            window, wanted = loosened[place + len(letter) - 1 :][:size], letter[-1] | self._case_bits
            np.equal(window, wanted, out=matching if number else possible)
            if number:
                possible &= matching
            sample = possible[: _SAMPLE_BYTES * 8]
            if (share := np.count_nonzero(sample) / len(sample)) < _SPARSE:
                break
        if share > _DENSE:
            return None
        starts = np.flatnonzero(possible)
        for place, cases in rarest_first:
            if not len(starts):
                break
            found = data[place:][starts].astype(np.uint32)
            for step in range(1, len(cases[0])):
                found = found << 8 | data[place + step :][starts]
            starts = starts[np.logical_or.reduce([found == int.from_bytes(case) for case in cases])]
        return starts

    def _masks(self, size: int) -> Array:
        """Each thread keeps its own. Fresh memory for every block would cost more than the search does."""
        if not hasattr(self._thread, "masks") or self._thread.masks.shape[1] < size:
            self._thread.masks = np.empty((3, 2 * size), bool)
        return np.asarray(self._thread.masks[:, :size])

    def _by_arrow(self, block: Any) -> Array:
        return np.asarray(pc.match_substring_regex(block, self._pattern).fill_null(False))
