"""Ordering and searching a run's cases. No threshold changes either, so the work is done once."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...frames import Array
from ...run import Run


class CaseIndex:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._orders: dict[str, Array] = {}
        self._last_search: tuple[str, Array] = ("", np.ones(len(run), bool))

    def ordered(self, mask: Array, order: str) -> Array:
        """Return the positions in a mask. Those without a confidence come last, and ties in suite order."""
        if order == "suite":
            return np.flatnonzero(mask)
        if order not in self._orders:
            confidence = self._run.predictions["confidence"].to_numpy()
            self._orders[order] = np.argsort(confidence if order == "unsure" else -confidence, kind="stable")
        positions = self._orders[order]
        return np.compress(mask[positions], positions)

    def containing(self, search: str) -> Array:
        """Say which utterances hold this text, in any letter case. No character is special."""
        # A browser can cut an emoji in two, and Arrow refuses the half.
        wanted = pc.utf8_lower(search.strip().encode(errors="ignore").decode()).as_py()
        if wanted != self._last_search[0]:
            # RE2 finds a literal several times faster than Arrow's own substring search does.
            literal = "".join(f"\\x{{{ord(character):x}}}" for character in wanted)
            found = pc.match_substring_regex(self._lowered, literal).fill_null(False)
            self._last_search = wanted, np.asarray(found)
        return self._last_search[1]

    @cached_property
    def _lowered(self) -> Any:
        return pc.utf8_lower(pa.array(self._run.suite.cases["text"]))
