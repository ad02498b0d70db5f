import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import messages, refusal, rows, run_of, suite_of


def said(text, *entities, intent="Order", **more):
    keys = "matchText", "matchIndex", "entityValue"
    labels = [{"entityType": "Drink", **dict(zip(keys, one, strict=False))} for one in entities]
    return {"text": text, "intent": intent, "entities": labels} | more


@pytest.mark.parametrize(
    ("label", "span"),
    [(("tea",), (1, 4)), (("tea", 1), (9, 12)), (("TEA", 1), (9, 12)), (("(hot)",), (13, 18))],
)
def test_match_index_counts_occurrences_of_plain_text(label, span):
    assert rows(suite_of([said("steam my tea (hot)", label)]).entities, "start", "end") == [span]


def test_words_that_are_not_there_are_dropped_and_listed():
    suite = suite_of([said("a tea", ("tea", 2))])
    assert (len(suite.entities), suite.cases["fully_labelled"][0]) == (0, False)
    assert "the text has no 'tea' with matchIndex 2" in messages(suite)
    assert 'no "matchText" and no "entityValue"' in refusal([said("a tea", (None,))])


@pytest.mark.parametrize(
    ("value", "success"), [({"kind": ["green", "hot"], "cups": 1}, 1), ({"kind": []}, 0)]
)
def test_a_prediction_must_contain_the_expected_value(value, success):
    suite = suite_of([said("a tea", ("tea", 0, {"kind": ["green"]}))])
    assert rows(suite.entities, "value", "syntax") == [('{"kind": ["green"]}', "json")]
    run = run_of([said("a tea", ("tea", 0, value))], suite=suite)
    assert nbw.score(run).summary["entity_success"] == success


def test_results_pair_with_tests_whatever_their_case_punctuation_spacing_and_order():
    suite = suite_of(
        [
            said("Well, I'd like  P.G. tips!", ("P.G. tips",)),
            said("No!", intent="Deny"),
            said("a tea?", ("tea?",)),
        ]
    )
    results = [
        said("no", intent="None", score=0.4),
        said("well id like pg tips", ("pg tips",), score=0.9),
        said("A  tea?", ("tea?",)),
    ]
    run = run_of(results, suite=suite)
    assert rows(run.predictions, "intent", "confidence") == [("Order", 0.9), ("None", 0.4), ("Order", None)]
    assert rows(run.entities, "case", "start", "end") == [(0, 16, 25), (2, 2, 6)]


def test_results_for_other_tests_are_refused_with_the_rows():
    message = refusal([said("a milk", ("milk",))], run_of, suite=suite_of([said("a tea", ("tea",))]))
    assert "Case 1 ('a milk')" in message
    assert "('a tea'" in message


def test_metadata_gives_one_case_for_each_utterance_and_each_repeat():
    def assertion(expected, actual, result, target="Intent"):
        return {
            "targetKind": target,
            "resultKind": result,
            "expectedUtterance": expected,
            "actualUtterance": actual,
        }

    tea, heard = said("a tea", ("tea",)), said("hey tea", ("tea",), score=0.8)
    no, wrong = said("no", intent="Deny"), said("no", intent="Order", score=0.5)
    run = run_of(
        [
            *[assertion(tea, heard, "TruePositive")] * 2,
            assertion(no, wrong, "FalseNegative"),
            assertion(no, wrong, "FalsePositive"),
            *[assertion(tea, heard, "TruePositive", "Entity")] * 2,
        ]
    )
    assert run.suite.cases["text"].tolist() == ["a tea", "a tea", "no"]
    assert rows(run.predictions, "intent", "confidence") == [("Order", 0.8), ("Order", 0.8), ("Order", 0.5)]
    assert nbw.score(run).summary["entity_f1"] == 1
    assert "in record 1, actualUtterance is 3" in refusal([assertion(no, 3, "TruePositive")], run_of)


def test_public_results_score_as_the_original_tool_scored_them(data):
    folder = data / "formats" / "nludevops"
    summary = nbw.score(nbw.load_run(folder / "music-metadata.json")).summary
    counts = [summary[name] for name in ("tp", "tn", "fn", "fp", "entity_tp", "entity_fp", "entity_fn")]
    assert counts == [6, 3, 2, 0, 2, 1, 1]
    run = nbw.load_run(folder / "compare-actual.json", suite=folder / "compare-expected.json")
    assert (len(run.entities), nbw.score(run).summary["pass_rate"]) == (5, 1)
