"""The few cases that a report for CI shows. It stays small and quick however many there are."""

from typing import Any

import numpy as np

from ..analysis.gates import GateResult
from ..analysis.gates.result import Check
from ..frames import Array
from ..phrasing import shortened
from ..run import Run

Examples = list[tuple[str, str]]


class Evidence:
    """Gives utterances, most confident first, each with what went wrong."""

    def __init__(self, gates: GateResult) -> None:
        self._gates, self._cases = gates, gates.report.cases
        self._unsound = self._cases["result"].isin(["error", "invalid"]).to_numpy()
        self._wrong = np.flatnonzero(self._unsound | (self._cases["result"] == "failed").to_numpy())

    def mistakes(self, limit: int) -> Examples:
        return self._examples(self._wrong, limit)

    def broken(self, limit: int) -> Examples:
        return self._examples(self._gates.broken(), limit)

    def behind(self, check: Check, limit: int) -> Examples:
        if check.kind == "baseline":
            return []
        positions = self._wrong
        if check.kind == "run":
            positions = np.flatnonzero(self._unsound)
        elif check.kind == "regression":
            positions = self._gates.broken(check.intent)
        elif check.intent is not None:
            sections = self._gates.report.sections(check.intent)
            sides = {"precision": ["fp"], "recall": ["fn"]}.get(check.figure or "", ["fp", "fn"])
            positions = np.concatenate([sections[side] for side in sides])
        return self._examples(positions, limit)

    def _examples(self, positions: Array, limit: int) -> Examples:
        confidence = self._cases["confidence"].to_numpy()[positions]
        first = positions[np.argsort(-confidence, kind="stable")[:limit]]
        pairs = zip(self._cases.take(first).to_dict("records"), self._gates.report.why(first), strict=True)
        return [(shortened(case["text"]), shortened(_intents(case) + why, 400)) for case, why in pairs]


def _intents(case: dict[Any, Any]) -> str:
    if case["outcome"] not in ("fp", "fn", "confused"):
        return ""
    return f"Expected {shortened(case['expected'], 60)}, got {shortened(case['predicted'], 60)}. "


def run_title(run: Run) -> str:
    """Return what was run. It does not change with the result, as CI follows tests by name."""
    title = " on ".join(filter(None, [run.suite.name, run.target]))
    return shortened(title + (f" ({run.version})" if run.version else "")) or "suite"
