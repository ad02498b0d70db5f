import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.workspace.support import until


def stored(workspace, name, **columns):
    workspace.add_suite(pd.DataFrame(columns), name)
    return workspace.suite_id(name)


@pytest.fixture
def pair(workspace):
    """The ids of a suite of tests and of its training suite."""
    texts = ["where is my parcel", "track my parcel", "money back please", "I want my money"]
    train = stored(workspace, "train", text=texts, intent=["track", "track", "refund", "refund"])
    return stored(workspace, "tests", text=["my parcel", "my money"], intent=["track", "refund"]), train


def test_a_run_cancelled_in_training_resumes_on_the_revision_that_it_began_with(workspace, pair):
    tests, train = pair
    run_id = workspace.start(tests, "built-in", train=train)
    until(lambda: workspace.progress(run_id)["phase"] == "training")
    workspace.cancel(run_id)
    assert workspace.wait(run_id).status == "cancelled"
    assert workspace.progress(run_id)["asked"] == 0

    edited = workspace.suite(train)
    edited.cases["intent"] = "changed"
    workspace.save_suite(edited)
    workspace.rename_suite(train, "lessons")
    workspace.resume(run_id, background=True)

    assert workspace.wait(run_id).predictions["intent"].tolist() == ["track", "refund"]
    assert workspace.runs()[["target", "train", "train_id", "train_revision"]].to_numpy().tolist() == [
        ["built-in", "lessons", train, 1]
    ]


def test_the_trend_keeps_to_one_training_suite(workspace, pair):
    tests, train = pair
    backwards = stored(workspace, "backwards", text=["parcel", "money"], intent=["refund", "track"])
    for teacher in (train, backwards, train):
        workspace.run(tests, "built-in", train=teacher)
    assert workspace.runs()["pass_rate"].tolist() == [1, 0, 1]
    assert workspace.suites().set_index("id")["trend"][tests] == (1, 1)


def test_a_rescored_run_keeps_its_training_suite_until_that_is_erased(workspace, pair):
    tests, train = pair
    made = nbw.run_suite(workspace.suite(tests), workspace.target("built-in", train="train"))
    first = workspace.add_run(made, train=train)
    second = workspace.add_run(workspace.load_run(first), rescored_from=first)
    row = workspace.progress(second)
    assert [row[name] for name in ("suite_id", "rescored_from", "train", "status", "pass_rate")] == [
        *(tests, first, "train", "success", 1)
    ]
    workspace.erase_suite(workspace.delete_suite(train))
    with pytest.raises(nbw.TargetError, match="has been erased"):
        workspace.resume(second, background=True)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("built-in", {}, "needs a stored suite"),
        ("built-in", {"train": "train", "version": "published"}, "no published version"),
        ("rules", {"train": "train"}, "Only the target 'built-in'"),
    ],
)
def test_choices_that_do_not_go_together_are_refused(workspace, pair, target, options, message):
    with pytest.raises(nbw.TargetError, match=message):
        workspace.start(pair[0], target, **options)
    assert workspace.runs().empty


def test_the_suite_that_shares_most_is_offered_first_and_a_copy_is_not_preferred(workspace, pair):
    tests, _ = pair
    workspace.duplicate_suite(tests, "a copy")
    stored(workspace, "half", text=["a", "b", "c"], intent=["TRACK", "pay", "pay"])
    assert workspace.training_suites(tests)[["name", "shared"]].to_numpy().tolist() == [
        *(["train", 2], ["a copy", 2], ["half", 1], ["tests", 0])
    ]
    stored(workspace, "questions", text=["when"], expected_response=["At nine"])
    stored(workspace, "other faq", text=["x", "y", "z"], expected_response=["No", "No", "No"])
    stored(workspace, "faq", text=["opening", "parking"], expected_response=["At nine", "Behind"])
    assert workspace.training_suites("questions")["name"][0] == "faq"


def test_what_would_spoil_a_result_is_said_beforehand(workspace, pair):
    tests, train = pair
    assert workspace.check(tests, train=train) == []
    assert "the very cases" in workspace.check(tests, train=tests)[0]

    stored(workspace, "wider", text=["track my parcel", "pay", "sing"], intent=["TRACK", "pay", "None"])
    seen, untaught = workspace.check("wider", train=train)
    assert "1 of the 3 test utterances" in seen
    assert untaught.endswith(": 'pay'.")

    stored(workspace, "talk", text=["hi"], expected_response=["Hello"], methods=["General quality"])
    no_answers, no_judge = workspace.check("talk", train=train)
    assert "none to reply with" in no_answers
    assert "no model to judge General quality" in no_judge


def test_tests_that_are_nearly_in_the_training_suite_are_warned_of(workspace, monkeypatch):
    stored(workspace, "taught", text=["where is my parcel", "pay the bill"], intent=["track", "pay"])
    stored(
        workspace, "near", text=["Where is my parcel?", "PAY THE BILL", "pay the bill"], intent=["track"] * 3
    )
    assert "has 3 of the 3 test utterances" in workspace.check("near", train="taught")[0]
    monkeypatch.setattr("nlu_batch_widgets.workspace.advice.TESTS_SEARCHED", 1)
    assert "has about 3 of the 3" in workspace.check("near", train="taught")[0]
