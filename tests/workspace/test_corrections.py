import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets import charts

SAID = {
    "to Leeds": nbw.Prediction("Book", 0.9, [nbw.Entity("city", 3, 8), nbw.Entity("word", 0, 2)]),
    "refund it": nbw.Prediction("Refund", 0.8),
    "sing": nbw.Prediction(None),
    "late train": nbw.Prediction("Delay", 0.2),
}


@pytest.fixture
def shop(tmp_path):
    """Run 1 fails all of its four cases: one on an entity, and three on their intents."""
    cases = pd.DataFrame({"id": list("abcd"), "text": list(SAID), "intent": "Book", "fully_labelled": True})
    labels = pd.DataFrame({"case": [0], "name": "city", "start": 0, "end": 8})
    workspace = nbw.Workspace(tmp_path)
    workspace.add_suite(nbw.Suite(cases, labels, name="shop"))
    workspace.run("shop", SAID.get, progress=False)
    return workspace


def intents(suite):
    return suite.cases["intent"].tolist()


def test_a_correction_makes_a_revision_and_a_rescored_run_and_keeps_the_earlier_ones(shop):
    report = shop.correct(1, "b", accept="intent")

    assert report.summary["passed"] == 1
    assert shop.runs()[["id", "revision", "pass_rate"]].to_numpy().tolist() == [[2, 2, 0.25], [1, 1, 0]]
    assert shop.runs()["rescored_from"][0] == 1
    assert (
        intents(shop.suite("shop")) == intents(shop.load_run(2).suite) == ["Book", "Refund", "Book", "Book"]
    )
    assert intents(shop.suite("shop", 1)) == intents(shop.load_run(1).suite) == ["Book"] * 4


def test_corrections_in_a_row_share_one_run_until_the_suite_is_edited(shop):
    report = shop.correct(1, "b", accept="intent")
    report = shop.correct(report, "c", accept="intent")
    report = shop.correct(report, "a", accept="entities")
    assert shop.runs()["pass_rate"].tolist() == [0.75, 0]
    assert shop.suite("shop").tests_the_same(shop.load_run(2).suite)
    assert intents(shop.suite("shop", 3)) == ["Book", "Refund", "None", "Book"]

    shop.edit_suite("shop", remove=["b"])
    shop.correct(report, "d", intent="Delay")
    assert shop.runs()[["pass_rate", "total"]].to_numpy().tolist() == [[1, 3], [0.75, 4], [0, 4]]


def test_correcting_an_old_run_does_not_pass_for_the_latest_result(shop):
    shop.run("shop", dict.fromkeys(SAID, "Book").get, progress=False)
    shop.correct(1, "b", accept="intent")

    assert shop.runs()["id"].tolist() == [2, 3, 1]
    standing = shop.suites().iloc[0][["last_run", "last_result", "trend", "edited"]].tolist()
    assert standing == [2, 0.75, (0.25, 0.75), True]
    assert charts.history_points(shop.runs())["run"].tolist() == [1, 3, 2]


@pytest.mark.parametrize(("notes", "left"), [("", [1]), ("Worth keeping", [2, 1])])
def test_a_run_whose_corrections_are_undone_is_dropped_unless_it_has_something_of_its_own(shop, notes, left):
    shop.correct(1, "b", accept="intent")
    assert (shop.drop_if_undone(1), shop.drop_if_undone(2)) == (1, 2)
    shop.set_notes(2, notes)
    shop.correct(2, "b", intent="Book")

    assert shop.drop_if_undone(2) == left[0]
    assert (shop.runs()["id"].tolist(), shop.suites()["edited"][0]) == (left, False)
    assert intents(shop.suite("shop", 2)) == ["Book", "Refund", "Book", "Book"]


def test_accepting_entities_leaves_out_those_that_the_suite_never_labels(shop):
    labels = shop.correct(1, "a", accept="entities").run.suite.entities
    assert labels[["name", "start", "end"]].to_numpy().tolist() == [["city", 3, 8]]


def test_the_intent_that_is_accepted_is_the_one_at_the_reports_threshold(shop):
    shop.correct(nbw.score(shop.load_run(1), threshold=0.5), "d", accept="intent")
    assert intents(shop.suite("shop"))[3] == "None"


@pytest.mark.parametrize(
    ("edit", "sentence"),
    [
        ({"change": {"b": {"intent": "Cancel"}}}, "has been edited"),
        ({"change": {"b": {"text": "refund that"}}}, "has been edited"),
        ({"change": {"b": {"intent": "Refund", "parent_intents": ["Book"]}}}, "has been edited"),
        ({"remove": ["b"]}, "has been removed"),
    ],
)
def test_a_colleagues_edit_of_the_case_is_never_overwritten(shop, edit, sentence):
    theirs = shop.save_suite(shop.suite("shop").edited(**edit))
    with pytest.raises(nbw.SuiteError, match=sentence):
        shop.correct(1, "b", accept="intent")
    assert (shop.latest_revision("shop"), len(shop.runs())) == (theirs.revision, 1)


def test_an_old_answer_is_not_scored_against_a_text_that_the_bot_did_not_see(shop):
    edit = {"change": {"c": {"text": "dance"}}, "add": [{"text": "hi", "intent": "Greet"}], "remove": ["a"]}
    shop.save_suite(shop.suite("shop").edited(**edit))

    run = shop.load_run(shop.correct(1, "b", accept="intent").run.id)

    assert run.suite.cases["text"].tolist() == ["refund it", "dance", "late train", "hi"]
    assert (run.predictions["asked"].tolist(), run.status) == ([True, False, True, False], "partial")


def test_two_readers_of_one_rescored_run_keep_each_others_corrections(shop):
    seen = shop.correct(1, "b", accept="intent")
    shop.correct(2, "c", accept="intent")
    assert intents(shop.correct(seen, "d", accept="intent").run.suite) == ["Book", "Refund", "None", "Delay"]


def test_a_copy_of_a_corrected_suite_outlives_the_suite(shop):
    shop.correct(1, "b", accept="intent")
    copy = shop.duplicate_suite("shop")
    shop.erase_suite(shop.delete_suite("shop"))
    assert intents(shop.suite(copy)) == ["Book", "Refund", "Book", "Book"]


def test_an_accepted_answer_passes_with_no_judge(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    cases = pd.DataFrame({"id": ["a"], "text": "When?", "expected_response": "At nine."})
    suite = workspace.add_suite(nbw.Suite(cases, methods=("exact_match", "compare_meaning")))
    run_id = workspace.add_run(nbw.Run(suite, pd.DataFrame({"response": ["At ten."]})))

    assert workspace.correct(run_id, "a", accept="answer").answers["state"].tolist() == ["pass", "pass"]
    assert workspace.suite(suite.name).cases["expected_response"].tolist() == ["At ten."]


@pytest.mark.parametrize(
    ("case", "given", "sentence"),
    [
        ("b", {"text": "other words"}, "'text' can't be corrected"),
        ("b", {}, "Say what to correct"),
        ("b", {"accept": "answer"}, "is empty"),
        ("z", {"accept": "intent"}, "no case with the id 'z'"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(shop, case, given, sentence):
    with pytest.raises(nbw.SuiteError, match=sentence):
        shop.correct(1, case, **given)
