import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import refusal, rows, run_of, suite_of

SUITE = "id,text,intent\na,hi,greet\nb, fly to Oslo,book\nc,hi,greet\n"


@pytest.mark.parametrize(
    "content",
    [
        "id,predicted\nc,3\na,1\nb,2\n",
        "id,text,intent\nc,hi,3\na,hi,1\nb, fly to Oslo,2\n",
        "text,prediction\nhi,1\n fly to Oslo,2\nhi,3\n",
        "text,intent\nFLY TO OSLO,2\nhi,1\nhi,3\n",
        "id,text,label,predicted\n1,hi,x,1\n2,fly to Oslo,x,2\n3,hi,x,3\n",
        '{"id": "b", "intent": "2"}\n{"id": "a", "intent": "1"}\n{"id": "c", "intent": "3"}\n',
    ],
)
def test_predictions_find_their_cases_by_id_or_by_text_and_order(content):
    suite = suite_of(SUITE)
    run = run_of(content, suite=suite)
    assert run.predictions["intent"].tolist() == ["1", "2", "3"]
    assert run.suite.cases.equals(suite.cases)


def test_entities_follow_their_case_and_its_leading_spaces():
    content = 'text,intent,entities\nfly to Oslo,book,"[[7, 11, ""city""]]"\nhi,greet,\nhi,greet,\n'
    assert rows(run_of(content, suite=suite_of(SUITE)).entities, "case", "start", "end") == [(1, 8, 12)]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("text,predicted\nhi,1\nfly to Rome,2\nhi,3\n", ["Row 3 ('fly to Rome')", "case 2 (' fly to Oslo'"]),
        (
            "text,predicted\nhi,1\n fly to Oslo,2\n",
            ["(2 predictions)", "case 3 ('hi', id c) has no prediction"],
        ),
        (
            "id,predicted\na,1\na,2\nb,2\nc,3\nz,4\n",
            ["Row 3: the id 'a' has a prediction", "no case with the id 'z'"],
        ),
        ("id,text,predicted\na,hi,1\nb,bye,2\nc,hi,3\n", ["Row 3 ('bye')", "says ' fly to Oslo'"]),
        ("predicted,confidence\n1,1\n2,1\n3,1\n", ["no column that looks like the utterance"]),
        (SUITE.replace("intent", "expected"), ["looks like the predicted intent"]),
    ],
)
def test_a_mismatch_is_an_error_that_shows_the_rows(content, shown):
    message = refusal(content, run_of, suite=suite_of(SUITE))
    assert [part for part in shown if part not in message] == []


def test_an_unreadable_prediction_can_be_counted_as_an_error_but_never_dropped():
    content = "id,predicted,confidence\na,greet,high\nb,book,1\nc,greet,1\n"
    assert "'high' is not a number" in refusal(content, run_of, suite=suite_of(SUITE))
    summary = nbw.score(run_of(content, suite=suite_of(SUITE), skip_invalid=True)).summary
    assert (summary["cases"], summary["errors"], summary["tp"]) == (3, 1, 2)


def test_a_saved_run_can_be_scored_against_corrected_labels(tmp_path):
    nbw.run_suite(suite_of(SUITE), lambda text: "greet").save(tmp_path / "run.nlurun")
    (tmp_path / "fixed.csv").write_text(SUITE.replace("book", "greet"))
    assert (
        nbw.score(nbw.load_run(tmp_path / "run.nlurun", suite=tmp_path / "fixed.csv")).summary["accuracy"]
        == 1
    )
