import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.exports.results import results_csv
from tests.formats.support import pairs, refusal, rows, run_of, suite_of


@pytest.mark.parametrize(
    "header",
    [
        "text,expected,predicted,confidence",
        "sentence,label,predicted_node,predicted_node_score",
        "Utterance,Expected Intent,Actual Intent,Score",
        "query,y_true,y_pred,prob",
    ],
)
def test_columns_go_by_the_names_that_people_use(header):
    run = run_of(f"{header}\nhi,greet,thank,0.4\nsing,None,,\n")
    assert pairs(run.suite) == [("hi", "greet"), ("sing", "None")]
    assert rows(run.predictions, "intent", "confidence") == [("thank", 0.4), (None, None)]


@pytest.mark.parametrize("spelling", ["0.29", "0,29", "29%", " .29 ", "2.9e-1"])
def test_a_confidence_can_be_spelled_as_anywhere(spelling):
    run = run_of(f"text;expected;predicted;confidence\nhi;greet;greet;{spelling}\n")
    assert (run.predictions["confidence"][0], run.scale) == (0.29, "probability")


def test_a_row_of_totals_is_not_a_case():
    run = run_of("text,expected,predicted,confidence\ntotal,sum,sum,0.8\nhi,a,a,0.7\nTotal,,,1.5\n")
    assert (len(run), run.scale, run.suite.problems["row"].tolist()) == (2, "probability", [4])


def test_class_numbers_match_though_pandas_wrote_one_column_as_floats():
    assert (
        nbw.score(run_of("text,y_true,y_pred\na,1,1.0\nb,2,2.0\nc,2,\nd,2,2.5\n")).summary["accuracy"] == 0.5
    )


def test_a_programs_word_for_nothing_is_nothing_unless_the_suite_tests_it():
    run = run_of("text,expected,predicted,error\na,oos,nan,None\nb,null,null,-\n")
    assert rows(run.predictions, "intent", "error") == [(None, None), ("null", None)]


def test_scores_above_one_are_points():
    assert run_of("text,expected,predicted,score\nhi,greet,greet,7200.5\n").scale == "points"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,expected,predicted,confidence\nhi,a,a,high\n", "Row 2 ('hi'): the confidence 'high'"),
        ('text,expected,predicted,score\nhi,a,a,"7,200"\n', "decimals or thousands"),
        ("text,intent\nhi,greet\n", "no column that looks like the predicted intent"),
        ("text,expected,predicted,error\nhi,a,b,True\n", "wrong predictions or failed calls"),
        ('text,expected,predicted,predicted_entities\nhi,a,a,"[[0, 9, ""x""]]"\n', "runs from 0 to 9"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(content, cause):
    assert cause in refusal(content, run_of)


def test_the_results_csv_reads_back_as_the_same_run(samples):
    def bot(text):
        if "NYC" in text:
            raise TimeoutError("too slow")
        entities = [nbw.Entity("Word", 0, 2, value={"n": 1})]
        return nbw.Prediction(ranking={"Pay Bill": 0.7, "=Other": 0.3}, entities=entities, traits=["calm"])

    run = nbw.run_suite(nbw.load_suite(samples / "kore_suite.json"), bot)
    again = run_of(results_csv(nbw.score(run, threshold=0.9)))
    assert again.suite.cases.equals(run.suite.cases)
    assert again.suite.entities.equals(run.suite.entities)
    for frame in ("predictions", "entities", "rankings"):
        assert getattr(again, frame).equals(getattr(run, frame))


def test_a_formula_is_guarded_in_the_results_csv_and_comes_back_unchanged():
    suite = suite_of("text,intent\n=1+1,sum\n'=kept,sum\n+44 20,@call\n")
    written = results_csv(nbw.score(nbw.run_suite(suite, lambda text: "-x")))
    assert not [start for start in (b'"=', b'"+', b'"@', b'"-x') if start in written]
    assert pairs(run_of(written).suite) == pairs(suite)
