from dataclasses import replace

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.scoring.support import answered, kore, pick, recorded


@pytest.mark.parametrize(
    ("expected", "predicted", "outcome", "standard", "kore_counts"),
    [
        ("A", "A", "tp", (1, 0, 0, 0), (1, 0, 0, 0)),
        ("None", "", "tn", (0, 1, 0, 0), (0, 1, 0, 0)),
        ("None", "B", "fp", (0, 0, 1, 0), (0, 0, 1, 0)),
        ("A", "None", "fn", (0, 0, 0, 1), (0, 0, 0, 1)),
        ("A", "B", "confused", (0, 0, 1, 1), (0, 0, 1, 0)),
    ],
)
def test_the_two_ways_of_counting(expected, predicted, outcome, standard, kore_counts):
    run = recorded([(expected, predicted)])

    first, second = nbw.score(run), nbw.score(run, counting="kore")

    assert pick(first.summary, "tp tn fp fn") == standard
    assert pick(second.summary, "tp tn fp fn") == kore_counts
    assert first.cases["outcome"].tolist() == [outcome]
    pd.testing.assert_frame_equal(first.intents, second.intents)


def test_a_threshold_cuts_what_is_below_it_and_never_a_missing_confidence():
    report = nbw.score(
        recorded([("A", "A", 0.49), ("A", "A", 0.5), ("A", "A"), ("oos", "A", 0)]), threshold=0.5
    )

    assert report.cases["outcome"].tolist() == ["fn", "tp", "tp", "tn"]
    assert report.cases["predicted"].tolist() == ["(no intent)", "A", "A", "(no intent)"]
    assert report.run.predictions["intent"].tolist() == ["A"] * 4


def test_points_take_any_threshold_and_none_cuts_nothing():
    run = recorded([("A", "A", 4200), ("A", "A", -30)])

    assert [nbw.score(run, threshold=limit).summary["tp"] for limit in (None, 0, 5000)] == [2, 1, 0]


def test_the_true_class_is_the_acceptable_prediction_or_else_the_first_listed():
    report = nbw.score(answered(kore(*[{"intent": "A | B"}] * 4), "B", "C", None, ValueError("down")))

    assert report.cases["expected"].tolist() == ["B", "A", "A", "A"]
    assert report.cases["outcome"].tolist() == ["tp", "confused", "fn", "error"]


def test_a_cut_prediction_falls_back_to_the_first_intent_or_to_an_acceptable_none():
    suite = kore({"intent": "A | B"}, {"intent": "A | None"})

    report = nbw.score(answered(suite, nbw.Prediction("B", 0.2), nbw.Prediction("C", 0.2)), threshold=0.5)

    assert report.cases["expected"].tolist() == ["A", "(no intent)"]
    assert report.cases["outcome"].tolist() == ["fn", "tn"]


@pytest.mark.parametrize(
    ("acceptable", "winners", "passed", "predicted"),
    [
        ("A | B", ["B", "A"], True, "B"),
        ("A", ["A", "B"], False, "B"),
        ("A", ["B", "A"], False, "B"),
        ("A | B", ["A", "B", "C", "D"], False, "C"),
        ("A", ["A", "None"], False, "(no intent)"),
    ],
)
def test_tied_winners_pass_only_if_all_are_acceptable(acceptable, winners, passed, predicted):
    report = nbw.score(answered(kore({"intent": acceptable}), nbw.Prediction(winners)))

    assert report.cases[["passed", "predicted"]].to_numpy().tolist() == [[passed, predicted]]
    assert report.why([0]) == ["" if passed else f"A tie between {' and '.join(winners)}."]


def test_traits_count_in_accuracy_and_pass_rate_only():
    suite = kore({"intent": "trait: Angry||Urgent"}, {"intent": "trait: Angry||Urgent"}, {"intent": "A"})
    replies = (
        nbw.Prediction("B", traits=["urgent ", "Polite", "ANGRY"]),
        nbw.Prediction("B", traits=["Angry"]),
    )

    report = nbw.score(answered(suite, *replies, "A"))

    assert report.cases["passed"].tolist() == [True, False, True]
    assert pick(report.summary, "accuracy pass_rate") == (2 / 3, 2 / 3)
    assert pick(report.summary, "tp tn fp fn f1 macro_f1 in_scope_accuracy") == (1, 0, 0, 0, 1, 1, 1)
    assert report.why([1]) == ["Missed the trait Urgent."]


@pytest.mark.parametrize(("traits", "result"), [(None, "invalid"), ([], "failed")])
def test_a_trait_case_is_invalid_only_if_the_target_cannot_report_traits(traits, result):
    suite = kore({"intent": "trait: Angry"}, {"intent": "A"})

    report = nbw.score(answered(suite, nbw.Prediction("A", traits=traits), "A"))

    assert report.cases["result"].tolist() == [result, "passed"]
    assert pick(report.summary, "invalid pass_rate accuracy") == (result == "invalid", 0.5, 0.5)


def test_an_error_is_in_no_quadrant_but_stays_in_the_denominators():
    run = recorded([("A", "A"), ("A", "A", 0.9, "429"), ("None", ""), ("None", "", 0.1, "timeout")])

    report = nbw.score(run, threshold=0.5)

    assert pick(report.summary, "errors tp tn fp fn precision") == (2, 1, 1, 0, 0, 1)
    assert set(pick(report.summary, "recall accuracy in_scope_accuracy out_of_scope_recall pass_rate")) == {
        0.5
    }
    assert set(pick(report.summary, "f1 macro_f1 weighted_f1")) == {2 / 3}
    assert report.summary["mcc"] == pytest.approx(4 / 80**0.5)
    assert report.intents[["errors", "support", "recall"]].to_numpy().tolist() == [[1, 2, 0.5]] * 2
    assert report.cases["predicted"].isna().tolist() == [False, True, False, True]
    assert report.cases["passed"].tolist() == [True, False, True, False]
    assert report.confusions.empty


def test_a_partial_run_scores_only_what_was_asked():
    run = recorded([("A", "A", True), ("A", "B", True), ("A", "", False)], ("expected", "predicted", "asked"))

    report = nbw.score(run)

    assert pick(report.summary, "cases total fn errors accuracy recall pass_rate") == (
        2,
        3,
        1,
        0,
        0.5,
        0.5,
        0.5,
    )
    assert report.cases["passed"].tolist() == [True, False, None]
    assert report.why([2]) == ["Not asked yet."]


def test_an_unlabelled_case_is_outside_every_rate():
    report = nbw.score(recorded([("A", "A"), ("", "B"), ("", "", None, "down")]))

    assert pick(report.summary, "cases errors fp accuracy macro_f1 pass_rate") == (3, 1, 0, 1, 1, 1)
    assert report.cases["result"].tolist() == ["passed", "unchecked", "error"]
    assert report.cases["passed"].tolist() == [True, None, None]


@pytest.mark.parametrize(
    ("row", "undefined"),
    [
        (("A", "A"), "mcc out_of_scope_recall"),
        (("A", ""), "precision mcc out_of_scope_recall"),
        (("None", ""), "precision recall f1 mcc in_scope_accuracy"),
    ],
)
def test_an_undefined_figure_is_none(row, undefined):
    summary = nbw.score(recorded([row])).summary

    missing = {name for name, figure in summary.items() if figure is None}
    assert {name for name in missing if "entity" not in name} == {"threshold", *undefined.split()}
    assert missing >= {"entity_precision", "entity_recall", "entity_f1", "entity_success"}


def test_names_match_whatever_their_case_spaces_and_unicode_form():
    rows = [("Café Straße", " CAFÉ STRASSE"), ("café straße", "CAFE\u0301 STRASSE"), ("OOS", "nlu_fallback")]

    report = nbw.score(recorded(rows))

    assert report.intents[["intent", "tp"]].to_numpy().tolist() == [["Café Straße", 2], ["(no intent)", 1]]


def test_case_counts_between_names_that_the_bot_tells_apart():
    report = nbw.score(recorded([("pay", "pay"), ("pay", "Pay"), ("greet", "GREET")]))

    assert report.cases["passed"].tolist() == [True, False, True]


def test_none_intents_replace_the_usual_names():
    report = nbw.score(recorded([("None", "None"), ("chitchat", "")], none_intents=["Chitchat"]))

    assert report.cases["outcome"].tolist() == ["tp", "tn"]


def test_a_reports_own_cases_can_be_scored_again():
    cases = nbw.score(recorded([("A", "None"), ("None", "None")])).cases

    again = nbw.score(nbw.load_run(cases[["text", "expected", "predicted"]].astype("str")))

    assert again.cases["outcome"].tolist() == ["fn", "tn"]


def test_every_case_is_a_negative_test_of_the_intents_it_does_not_expect():
    run = replace(recorded([("A", "A"), ("A", "B"), ("B", "B"), ("None", "A")]), known_intents=("Unused",))

    table = nbw.score(run).intents.set_index("intent")

    assert table[["tp", "fp", "fn", "tn"]].T.to_dict("list") == {
        "A": [1, 1, 1, 1],
        "B": [1, 1, 0, 2],
        "Unused": [0, 0, 0, 4],
        "(no intent)": [0, 0, 1, 3],
    }
    assert table.loc["Unused", ["precision", "recall", "f1"]].isna().all()


def test_confusions_lead_with_the_worst_pair():
    report = nbw.score(recorded([("B", ""), ("A", "C"), ("A", "C"), ("A", "A"), ("A", "A")]))

    assert report.confusions.to_numpy().tolist() == [["A", "C", 2, 0.5], ["B", "(no intent)", 1, 1.0]]
