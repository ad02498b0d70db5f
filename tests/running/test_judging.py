import warnings

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.exhibits import exhibit_of
from tests.formats.support import rows


class Judge:
    """Gives 100 to an answer that has the expected one in it."""

    methods = ("compare_meaning", "general_quality")

    def __init__(self, name="stickler", trouble=None):
        self.name, self.trouble, self.seen = name, trouble or {}, []

    def __call__(self, text):
        exhibit = exhibit_of(text)
        self.seen.append(exhibit.question)
        if exhibit.question in self.trouble:
            raise self.trouble.pop(exhibit.question)
        return nbw.Prediction(
            confidence=100 * ((exhibit.expected or "") in exhibit.answer), reason="Because."
        )


def questions(*pairs):
    return nbw.Suite(pd.DataFrame(pairs, columns=["text", "expected_response"]))


def echo(text):
    return f"re {text}"


def states(run):
    return nbw.score(run).answers["state"].tolist()


def test_the_judge_is_asked_once_for_the_same_question_and_answer():
    judge = Judge()
    run = nbw.run_suite(questions(("a", "re a"), ("b", "no"), ("a", "re a"), ("c", None)), echo, judge=judge)
    assert states(run) == ["pass", "fail", "pass", "pass"]
    assert rows(run.judgements, "case", "method", "judge")[3] == (3, "general_quality", "stickler")
    nbw.judge(run, judge)
    assert judge.seen == ["a", "b", "c"]


def test_a_corrected_expectation_is_judged_again_and_nothing_else():
    run, judge = nbw.run_suite(questions(("a", "re a"), ("b", "no")), echo, judge=Judge()), Judge()
    run.suite.cases.loc[1, "expected_response"] = "re b"
    assert states(run) == ["pass", "invalid"]
    assert (states(nbw.judge(run, judge)), judge.seen) == (["pass", "pass"], ["b"])


def test_another_judge_judges_afresh():
    run = nbw.judge(nbw.run_suite(questions(("a", "re a")), echo, judge=Judge()), Judge("other"))
    assert run.judgements["judge"].tolist() == ["other"]


def test_a_failed_or_interrupted_judgement_is_finished_without_the_bot():
    suite, asked = questions(("a", "re a"), ("b", "re b"), ("c", "re c")), []
    judge = Judge(trouble={"a": TimeoutError(), "c": KeyboardInterrupt()})
    run = nbw.run_suite(suite, echo, judge=judge)
    assert (run.status, states(run)) == ("partial", ["error", "pass", "invalid"])
    run = nbw.run_suite(suite, asked.append, judge=judge, resume=run)
    assert (run.status, states(run)) == ("success with warning", ["error", "pass", "pass"])
    assert (states(nbw.judge(run, judge)), judge.seen, asked) == (["pass"] * 3, [*"abcca"], [])


def test_a_judge_that_is_down_gives_errors_in_the_denominator_and_loses_no_answer():
    suite = questions(*((str(number), "re") for number in range(100)))
    judge = Judge(trouble={str(number): ConnectionError("down") for number in range(100)})
    with pytest.warns(UserWarning, match="The judge could not be asked.*down"):
        run = nbw.run_suite(suite, echo, judge=judge)
    summary = nbw.score(run).summary
    assert (summary["errors"], summary["pass_rate"], run.predictions["response"].count()) == (100, 0, 100)
    assert len(judge.seen) < 40


def test_an_agents_error_is_never_put_to_the_judge():
    judge = Judge()
    assert states(nbw.run_suite(questions(("a", "")), lambda text: 1 / 0, judge=judge)) == ["error"]
    assert judge.seen == []


@pytest.mark.parametrize(
    ("method", "gap"),
    [
        ("Exact match", r"1 case with Exact match but no expected response \(number 2\)"),
        ("General quality", "2 cases with General quality but no model to judge it"),
    ],
)
def test_what_will_be_invalid_is_said_before_any_call(method, gap):
    asked = []
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(UserWarning, match=gap):
            nbw.run_suite(questions(("a", "x"), ("b", None)), asked.append, methods=method)
    assert asked == []


def test_bare_questions_get_general_quality_when_a_judge_is_given():
    run = nbw.run_suite(nbw.load_suite(pd.DataFrame({"question": ["a"]})), echo, judge=Judge())
    assert rows(nbw.score(run).answers, "method", "state") == [("general_quality", "pass")]


def test_a_stored_run_keeps_later_judgements_and_the_workspace_remembers_them(tmp_path):
    workspace, suite, judge = nbw.Workspace(tmp_path), questions(("a", "re a")), Judge()
    run = workspace.run(suite, echo, judge=False)
    workspace.judge(run.id, judge)
    stored = workspace.load_run(run.id)
    assert (states(stored), stored.status) == (["pass"], "success")
    workspace.run(suite, echo, judge=judge)
    assert judge.seen == ["a"]
