"""Answers in a report: results, judgements, pass scores and users' functions."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.scoring.answer_runs import answers, states, with_judgements
from tests.scoring.support import pick

EVERY_METHOD = ["ExactMatch", "Keyword Match", "similarity", "Compare meaning", "ToolUse", "General quality"]


def test_a_case_passes_when_its_intent_and_every_method_do():
    run = answers(
        ["a b", "a b", "b a", "a b"],
        "a b",
        intent="greet",
        said={"intent": ["greet", "thank", "greet", "greet"], "confidence": [0.9, 0.9, 0.9, 0.2]},
        methods=("exact_match", "text_similarity"),
    )
    report = nbw.score(run, threshold=0.5)
    assert report.cases["passed"].tolist() == [True, False, False, False]
    assert pick(report.summary, "pass_rate accuracy") == (0.25, 0.5)
    assert report.why([0, 1, 2]) == [
        "",
        "Wrong intent.",
        "Exact match failed: The answer differs from the expected one.",
    ]
    assert list(report.answers) == ["case", "method", "state", "score", "pass_score", "reason", "judge"]
    assert report.answers["case"].tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert report.methods["pass_rate"].tolist() == [0.75, 1]


def test_a_timeout_silence_and_a_case_not_reached_pass_no_method():
    said = {"error": ["timed out", None, None, None], "asked": [True, True, True, False]}
    run = answers(["a", None, " ", None], "a", said=said, expected_capabilities=[("x",)] * 4)
    report = nbw.score(run, methods=[*EVERY_METHOD, lambda answer: 100]).with_pass_scores({"similarity": 0})
    assert states(report) == [state for state in ("error", "fail", "fail", "pending") for _ in range(7)]
    assert pick(report.summary, "cases errors failed pass_rate") == (3, 1, 2, 0)
    assert report.methods[["cases", "errors", "failed"]].to_numpy().tolist() == [[3, 1, 2]] * 7
    assert pick(report.summary, "accuracy precision recall f1 macro_f1 mcc") == (None,) * 6


def test_a_missing_input_or_judgement_is_invalid_and_counts_against_the_pass_rate():
    report = nbw.score(answers(["same", "anything"], ["same", None]))
    assert report.answers["method"].tolist() == ["compare_meaning", "general_quality"]
    assert pick(report.summary, "invalid pass_rate") == (2, 0)
    assert all("judge(run" in why for why in report.mistakes["why"])
    lacking = report.rescored(answers(["a", "a"], ["a", " "], methods=("exact_match",)))
    assert pick(lacking.summary, "invalid pass_rate") == (1, 0.5)
    assert "no expected response" in lacking.why([1])[0]


def test_a_judge_that_is_down_is_an_error_and_leaves_the_intent_scored():
    run = answers([*"abcd"], "a", intent="greet", said={"intent": ["greet", "greet", "thank", "greet"]})
    run = with_judgements(
        run, "compare_meaning", score=[50, 49.99, None, 400], error=[None, None, "503", None]
    )
    report = nbw.score(run)
    assert states(report) == ["pass", "fail", "error", "error"]
    assert pick(report.summary, "errors pass_rate accuracy") == (2, 0.25, 0.75)
    assert report.why([1])[0].startswith("Compare meaning scored 49.9, below 50")
    assert report.why([2]) == ["Wrong intent. Compare meaning ended in an error: 503."]
    assert report.cases["error"][2] == "503"
    assert report.methods.loc[0, ["mean_score", "judge"]].tolist() == [pytest.approx(49.995), "judge-1"]


def test_a_corrected_expectation_makes_its_judgement_stale():
    run = with_judgements(answers(["a", "b"], "a"), "compare_meaning", score=[90, 90])
    run.suite.cases.loc[1, "expected_response"] = "c"
    report = nbw.score(run)
    assert states(report) == ["pass", "invalid"]
    assert "Judge again" in report.answers["reason"][1]


def test_general_quality_needs_full_marks():
    report = nbw.score(with_judgements(answers(["a", "b"]), "general_quality", score=[100, 75]))
    assert states(report) == ["pass", "fail"]
    with pytest.raises(nbw.SuiteError, match="General quality passes or fails"):
        report.with_pass_scores({"general_quality": 70})


def test_a_vendors_verdict_stands_until_another_pass_score_meets_a_known_score():
    run = answers([*"aaaa"], "a", methods=("text_similarity:60",))
    verdicts = {"verdict": ["fail", "fail", "pass", "invalid"], "score": [65, None, 62, None]}
    report = nbw.score(with_judgements(run, "text_similarity", "Copilot Studio", **verdicts))
    assert states(report) == states(report.with_pass_scores({"similarity": 60})) == verdicts["verdict"]
    for moved in (
        report.with_pass_scores({"similarity": 64}),
        nbw.score(report.run, methods="similarity:64"),
    ):
        assert states(moved) == ["pass", "fail", "fail", "invalid"]
        assert moved.answers["pass_score"].tolist() == [64, 60, 64, 60]


def test_a_vendors_verdict_needs_no_input_and_gives_way_to_another_setting():
    run = with_judgements(answers(["a"], methods=("capability_use",)), "capability_use", verdict=["pass"])
    assert states(nbw.score(run)) == ["pass"]
    run = with_judgements(
        answers(["a"], "a b", methods=("keyword_match",)), "keyword_match", verdict=["fail"]
    )
    assert states(nbw.score(run)) == ["fail"]
    assert states(nbw.score(run, methods="keyword_match:any")) == ["pass"]


def test_moving_a_pass_score_calls_nothing_and_outlasts_a_threshold():
    calls = []

    def length(answer):
        calls.append(answer)
        return 10 * len(answer)

    run = answers(["a b c d", "a b", "a"], "a b c d")
    report = nbw.score(run, methods={"Text similarity": 80, length: 20})
    moved = report.with_pass_scores({"similarity": 50}).with_pass_scores({length: 10}).at(0.5)
    assert (report.summary["passed"], moved.summary["passed"], len(calls)) == (1, 3, 3)
    assert moved.methods["pass_score"].tolist() == [50, 10]
    afresh = nbw.score(run, methods={"text_similarity": 50, length: 10})
    pd.testing.assert_frame_equal(moved.answers, afresh.answers)
    pd.testing.assert_frame_equal(moved.rescored(counting="kore").answers, afresh.answers)


def test_each_case_has_its_own_methods_and_pass_score():
    run = answers(["a b"] * 3, "a b c d", methods=("exact_match",))
    run.suite.cases["methods"] = pd.Series([("text_similarity:60",), (), ("text_similarity:80",)])
    report = nbw.score(run)
    assert states(report) == ["pass", "fail", "fail"]
    assert report.methods["pass_score"].isna().all()
    assert states(report.with_pass_scores({"text_similarity": 70})) == ["pass", "fail", "pass"]


@pytest.mark.parametrize(
    ("returned", "state", "reason"),
    [
        (np.True_, "pass", "returned True"),
        ((False, "Too rude."), "fail", "Too rude."),
        (50, "pass", "returned 50"),
        ((np.float32(49), "Close."), "fail", "Close."),
        *((other, "error", "Return True, False or a score") for other in (None, "yes", 101, -1, np.nan)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_a_function_may_return(returned, state, reason):
    report = nbw.score(answers(["a"], "b"), methods={"mine": lambda answer, expected: returned})
    assert report.answers.loc[0, ["method", "state"]].tolist() == ["mine", state]
    assert reason in report.answers["reason"][0]


def test_a_function_gets_what_it_names_and_its_exception_is_that_checks_error():
    def mine(said, wanted, *, case, question, capabilities=("unknown",), limit=3):
        return 60 / case["weight"], f"{said} {wanted} {question} {capabilities[0]} {limit}"

    run = answers([*"abc"], ["x", "y", None], weight=[1, 0, 1])
    report = nbw.score(
        run, methods=[partial(mine, limit=4), lambda *texts: texts == ("a", "x"), lambda _: True]
    )
    assert report.methods["method"].tolist() == ["mine", "lambda", "lambda 2"]
    assert states(report) == ["pass", "pass", "pass", "error", "fail", "pass", "invalid", "invalid", "pass"]
    assert report.answers["reason"][0] == "a x question 0 unknown 4"
    assert "ZeroDivisionError" in report.cases["error"][1]


def test_a_fraction_is_never_taken_for_a_percentage():
    run = answers(["a b"], "a c")
    with pytest.warns(UserWarning, match="multiply fractions by 100"):
        report = nbw.score(run, methods=lambda answer: 0.9)
    assert (states(report), report.answers["score"][0]) == (["fail"], 0.9)
    assert states(nbw.score(run, methods={(lambda answer: 0.9): 0.8})) == ["pass"]
    with pytest.raises(nbw.SuiteError, match="For 80%, write 80"):
        nbw.score(run, methods={"similarity": 0.8})
    with pytest.warns(UserWarning, match="For 80%, write 80"):
        nbw.score(run, methods={(lambda answer: 90): 0.8})


def test_a_function_can_test_a_suite_of_bare_questions():
    run = nbw.Run(
        nbw.Suite(pd.DataFrame({"text": ["hi", "yo"]})), pd.DataFrame({"response": ["Hello", "no"]})
    )
    assert nbw.score(run, methods=str.istitle).summary["pass_rate"] == 0.5


def test_a_method_has_a_short_name_and_takes_its_setting_in_brackets():
    run = nbw.load_run(pd.DataFrame({"text": ["q"], "expected_response": ["a b"], "response": ["a"]}))
    report = nbw.score(run, methods=["exact", "Keywords (any)", "Text similarity (80)"])
    assert report.answers["state"].tolist() == ["fail", "pass", "fail"]


async def waits(answer):
    return True


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ("vibes", "no test method 'vibes'"),
        ({"similarity": 170}, "from 0 to 100"),
        ({len: "high"}, "from 0 to 100"),
        ({"Exact match": 80}, "takes no setting"),
        ([3], "a name or a function"),
        ([], "nothing to score"),
        (waits, "is async"),
        (lambda answer, expected, mood: True, "parameter 'mood'"),
    ],
)
def test_methods_that_make_no_sense_are_refused(methods, message):
    with pytest.raises(nbw.SuiteError, match=message):
        nbw.score(answers(["a"], "a"), methods=methods)


def test_pass_scores_that_make_no_sense_are_refused():
    report = nbw.score(answers(["a"], "a"), methods="similarity")
    with pytest.raises(nbw.SuiteError, match=r"no method 'Compare meaning'\. It has Text similarity"):
        report.with_pass_scores({"Compare meaning": 60})
    with pytest.raises(nbw.SuiteError, match="from 0 to 100"):
        report.with_pass_scores({"similarity": np.nan})
