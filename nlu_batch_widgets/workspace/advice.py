"""What is worth knowing before a run: which suite should train the built-in model, and what can't pass."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import SuiteError
from ..frames import folded
from ..methods import COMPARE_MEANING, METHODS, checks_of
from ..phrasing import counted, listed, quoted
from ..running.judging import judge_for
from ..suite import Suite

TESTS_SEARCHED = 5_000
"""Exact copies are all counted. Near ones take longer, so a large suite has a sample searched."""
_NAMES_SHOWN = 5


def ranked_teachers(stored: pd.DataFrame, suite_id: int | None, read: Callable[[int], Suite]) -> pd.DataFrame:
    """Order a listing of suites by how many of one suite's intents and answers they have. Itself is last."""
    stored = stored[stored["cases"] > 0]
    shared = [0] * len(stored)
    for tests in stored[stored["id"] == suite_id].to_dict("records"):
        intents = set(map(folded, tests["intents"]))
        answers = _answers(read(tests["id"])) if tests["tests_answers"] else set()
        for place, other in enumerate(stored.to_dict("records")):
            if other["id"] != suite_id:
                shared[place] = len(intents.intersection(map(folded, other["intents"])))
                if answers and other["tests_answers"]:
                    shared[place] += len(answers & _answers(read(other["id"])))
    # Of two that share as much, one of just this suite's size is likely its copy.
    sizes = stored["cases"][stored["id"] == suite_id]
    ranks = stored.assign(shared=shared, itself=stored["id"] == suite_id, alike=stored["cases"].isin(sizes))
    ranks = ranks.sort_values(["itself", "shared", "alike", "cases"], ascending=[True, False, True, False])
    return ranks[["id", "name", "cases", "shared"]].reset_index(drop=True)


def _answers(suite: Suite) -> set[str]:
    return set(suite.cases["expected_response"].dropna().unique().tolist())


def require_cases(suite: Suite) -> None:
    if not len(suite):
        raise SuiteError("This suite has no cases yet. Add some, and then run it.")


def training_warnings(suite: Suite, train: Suite) -> list[str]:
    """Suites that don't belong together would otherwise just look like a bad model, or a perfect one."""
    if train.revision == suite.revision:
        return [
            "The model would learn from the very cases that test it, so its result will look far better "
            "than it is. That shows labels which contradict each other, and little else."
        ]
    warnings = []
    seen, is_estimate = _seen_in(train, suite)
    if seen:
        warnings.append(
            f"The training suite also has {'about ' * is_estimate}{seen:,} of the "
            f"{counted(len(suite), 'test utterance')}, word for word or nearly, which makes the result look "
            "better than it is."
        )
    taught = set(map(folded, train.intent_names))
    untaught = [name for name in suite.intent_names if folded(name) not in taught]
    if untaught := [name for name in untaught if not suite.means_no_intent(name)]:
        warnings.append(
            f"The training suite has no example of {counted(len(untaught), 'intent')} that the tests expect, "
            f"so the model will get those wrong: {listed(map(quoted, untaught), _NAMES_SHOWN)}."
        )
    if suite.tests_answers and not train.tests_answers:
        warnings.append("The tests expect answers, and the training suite has none to reply with.")
    return warnings


def _seen_in(train: Suite, suite: Suite) -> tuple[int, bool]:
    """Count the tests that have a near-copy in training, and say whether the count is from a sample."""
    from ..analysis.likeness import near_copies

    texts, taught = suite.cases["text"], train.cases["text"]
    others = texts[~pc.is_in(pa.array(texts), pa.array(taught)).to_numpy(zero_copy_only=False)]
    sample = others.sample(min(len(others), TESTS_SEARCHED), random_state=0)
    near = (near_copies(sample, taught)["position"] >= 0).sum() if len(sample) else 0
    count = len(texts) - len(others) + round(near * len(others) / max(len(sample), 1))
    return count, len(sample) < len(others)


def method_warnings(suite: Suite, model: Any) -> list[str]:
    """Say which checks can only end as invalid, for want of a judge or of something to compare with."""
    checks = checks_of(suite)
    judge = judge_for(checks, model)
    warnings = []
    for method, count in checks["method"][checks["lacks"].isna()].value_counts().items():
        if METHODS[str(method)].is_judged and method not in (judge.methods if judge else ()):
            extra = ", or install the semantic extra" * (method == COMPARE_MEANING)
            warnings.append(
                f"There is no model to judge {METHODS[str(method)].title}, so it will be invalid in "
                f"{counted(count, 'case')}. Add [llm] to nlu-batch.toml{extra}, or choose Keyword match "
                "under Test methods on the Cases page."
            )
    for (method, lacks), cases in checks.groupby(["method", "lacks"])["case"]:
        warnings.append(
            f"{METHODS[str(method)].title} will be invalid in {counted(len(cases), 'case')} with no "
            f"{str(lacks).replace('_', ' ')}."
        )
    return warnings
