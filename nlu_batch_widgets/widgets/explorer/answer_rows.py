"""The answers that are on screen, as plain values: expected beside actual, the checks, the conversation."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...frames import Array, folded
from ...phrasing import shortened
from ...scoring import Report
from ...scoring.records import Row, records
from ...suite import ANSWER_COLUMNS
from .differences import Piece, marked_differences


class _Lengths(NamedTuple):
    """In characters. More is compared than shown, so that a word that comes later is not marked."""

    shown: int
    compared: int


_IN_TABLE = _Lengths(400, 800)
_IN_FULL = _Lengths(100_000, 10_000)
_LONGEST_PASSAGE = 4_000
_TURNS_EITHER_SIDE = 100


class AnswerRows:
    def __init__(self, report: Report) -> None:
        self._run, self._checked = report.run, report._answers.checked
        # A slider leaves most rows where they are.
        self._compared = lru_cache(64)(_compared)

    def of(self, report: Report, positions: Array, *, in_full: bool = False) -> list[Row]:
        """Return the `Answer` of static/explorer/types.js for each of these cases."""
        said = records(self._run.predictions, positions, ["response", "capabilities", "error"])
        lengths = _IN_FULL if in_full else _IN_TABLE
        answers = []
        for position, case, reply, checks in zip(
            positions.tolist(),
            self._stated(positions),
            said,
            report._answers.of_cases(positions),
            strict=True,
        ):
            expected, actual = self._compared(case["expected_response"], reply["response"], lengths)
            turns = self._turns(position)
            answers.append(
                {
                    "expected": expected,
                    "actual": actual,
                    "error": reply["error"] and shortened(reply["error"], lengths.shown),
                    "keywords": case["keywords"],
                    "expected_capabilities": case["expected_capabilities"],
                    "capabilities": reply["capabilities"],
                    "turn": [turns.index(position) + 1, len(turns)] if turns else None,
                    "checks": [self._shown(check, lengths) for check in checks],
                }
            )
        return answers

    def details(self, report: Report, position: int) -> Row:
        """Return what only an opened row shows."""
        [case] = self._stated(np.array([position]))
        [said] = records(self._run.predictions, np.array([position]), ["capabilities", "sources", "response"])
        passages = [
            ("Expected source", case["source_passage"]),
            *(("Cited", text) for text in said["sources"] if text != said["response"]),
        ]
        return {
            "conversation": self._conversation(report, position),
            "capabilities": _capabilities(case["expected_capabilities"], said["capabilities"]),
            "passages": [(title, shortened(text, _LONGEST_PASSAGE)) for title, text in passages if text],
        }

    def _shown(self, check: Row, lengths: _Lengths) -> Row:
        score, pass_score = check["score"], check["pass_score"]
        return {
            "title": self._checked.titles[check["method"]],
            "state": check["state"],
            "score": None if score is None else _rounded(score, pass_score),
            "pass_score": None if pass_score is None else f"{pass_score:g}",
            "reason": shortened(check["reason"] or "", lengths.shown),
            "judge": check["judge"],
        }

    def _stated(self, positions: Array) -> list[Row]:
        if not self._run.suite.tests_answers:
            return [{name: kind.default for name, kind in ANSWER_COLUMNS.items()}] * len(positions)
        return records(self._run.suite.cases, positions, list(ANSWER_COLUMNS))

    def _conversation(self, report: Report, position: int) -> list[Row]:
        turns = self._turns(position)
        if not turns:
            return []
        first = max(turns.index(position) - _TURNS_EITHER_SIDE, 0)
        shown = np.array(turns[first : first + 2 * _TURNS_EITHER_SIDE + 1])
        cases = records(report.cases, shown, ["text", "result"])
        replies = records(self._run.predictions, shown, ["response", "error"])
        return [
            {
                "number": number,
                "question": shortened(case["text"] or "", _LONGEST_PASSAGE),
                "answer": shortened(reply["response"] or reply["error"] or "", _LONGEST_PASSAGE) or None,
                "result": case["result"],
                "current": turns[number - 1] == position,
            }
            for number, (case, reply) in enumerate(zip(cases, replies, strict=True), first + 1)
        ]

    def _turns(self, position: int) -> list[int]:
        """Return the turns of this case's conversation, if it has more than the one."""
        numbers = self._checked.conversations
        turns = [] if numbers is None else np.flatnonzero(numbers == numbers[position]).tolist()
        return turns if len(turns) > 1 else []


def _rounded(score: float, pass_score: float | None) -> str:
    """Whole numbers, unless one would stand on the wrong side of the pass score."""
    whole = math.floor(score + 1e-9)
    return f"{score:g}" if pass_score is not None and whole < pass_score <= score else str(whole)


def _compared(
    expected: str | None, actual: str | None, lengths: _Lengths
) -> tuple[list[Piece] | None, list[Piece] | None]:
    texts = [(text or "").strip().replace("\r\n", "\n") for text in (expected, actual)]
    heads = [text[: lengths.compared] for text in texts]
    marked = marked_differences(*heads) if all(heads) else [[(head, False)] for head in heads]
    first, second = (
        _cut([*pieces, (text[lengths.compared :], False)], lengths.shown) if text else None
        for pieces, text in zip(marked, texts, strict=True)
    )
    return first, second


def _cut(pieces: list[Piece], length: int) -> list[Piece]:
    kept: list[Piece] = []
    for text, differs in pieces:
        if len(text) > length:
            return [*kept, (text[:length], differs), ("…", False)]
        kept.append((text, differs))
        length -= len(text)
    return kept


def _capabilities(expected: tuple[str, ...], used: tuple[str, ...] | None) -> list[tuple[str, str, str]]:
    """Return each capability that was expected or used, with a state and a note."""
    if used is None:
        return [(name, "invalid", "expected; the target can't tell") for name in expected]
    used_names, expected_names = set(map(folded, used)), set(map(folded, expected))
    lines = [
        (name, "pass", "used") if folded(name) in used_names else (name, "fail", "expected, not used")
        for name in expected
    ]
    others = (name for name in dict.fromkeys(used) if folded(name) not in expected_names)
    return lines + [(name, "other", "also used" if expected else "used") for name in others]
