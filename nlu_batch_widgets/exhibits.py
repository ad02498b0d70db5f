"""What a judge is shown about one answer. A judgement holds for as long as that stays the same."""

import json
from typing import Any, NamedTuple

import pandas as pd

from .frames import Column, plain, texts
from .identity import in_hex, text_hashes
from .methods import CAPABILITY_USE, GENERAL_QUALITY, KEYWORD_MATCH
from .run import Run


class Exhibit(NamedTuple):
    method: str
    question: str
    answer: str
    expected: str | None
    """The response, keywords or capabilities that the method expects."""
    sources: list[str]
    """For General quality: the case's source passage, and the passages that the agent cited."""
    earlier: list[tuple[str, str | None]]
    """The questions and answers before this one in its conversation."""


def exhibit_of(text: str) -> Exhibit:
    """A judge is a target whose utterances are exhibits, as JSON. Its `confidence` is a score to 100."""
    return Exhibit(*json.loads(text))


def exhibits(run: Run, checks: pd.DataFrame) -> Column:
    """Return the exhibit of each row of `checks`, as JSON."""
    cases, said = run.suite.cases, run.predictions
    questions, answers, cited = plain(cases["text"]), plain(said["response"]), plain(said["sources"])
    expected, passages = (
        plain(cases[name]) if run.suite.tests_answers else [None] * len(run)
        for name in ("expected_response", "source_passage")
    )
    listed = {
        method: cases[name].to_numpy()
        for method, name in ((KEYWORD_MATCH, "keywords"), (CAPABILITY_USE, "expected_capabilities"))
        if run.suite.tests_answers
    }
    before = run.suite.earlier_turns()
    shown: list[Any] = []
    for case, method in zip(checks["case"].tolist(), plain(checks["method"]), strict=True):
        compares = method != GENERAL_QUALITY
        wanted = "\n".join(listed[method][case]) if method in listed else ""
        exhibit = Exhibit(
            method,
            questions[case],
            answers[case] or "",
            (wanted or expected[case]) if compares else None,
            [] if compares else [source for source in (passages[case], *cited[case]) if source],
            [(questions[turn], answers[turn]) for turn in before.get(case, ())],
        )
        shown.append(json.dumps(exhibit, ensure_ascii=False))
    return texts(shown)


def exhibit_keys(shown: Column) -> Column:
    """Return the `key` under which each exhibit's judgement is kept."""
    return in_hex(text_hashes(shown))
