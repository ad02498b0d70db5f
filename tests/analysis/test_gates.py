import json

import numpy as np
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets import charts


def suite_of(**sizes):
    rows = [(f"{intent} {number}", intent) for intent, size in sizes.items() for number in range(size)]
    return nbw.load_suite(pd.DataFrame(rows, columns=["text", "intent"]))


def run_of(suite, **misses):
    """The first few cases of these intents get no intent."""

    def bot(text):
        intent, number = text.split()
        return nbw.Prediction(None if int(number) < misses.get(intent, 0) else intent, 0.6)

    return nbw.run_suite(suite, bot)


def failures(result):
    return [check.name for check in result.failures]


SUITE = suite_of(greet=30, refund=20)
PERFECT = run_of(SUITE)


def test_a_minimum_is_met_exactly_and_missed_by_one_case():
    assert nbw.check_gates(run_of(SUITE, greet=5), minimum={"accuracy": 0.9})
    result = nbw.check_gates(run_of(SUITE, greet=6), minimum={"accuracy": 0.9, "precision": 1})

    assert not result
    assert result.checks.iloc[0][["name", "value", "minimum"]].tolist() == ["accuracy", 0.88, 0.9]
    assert failures(result) == ["accuracy"]
    assert json.loads(json.dumps(result.summary, allow_nan=False))["passed"] is False


def test_rounding_never_contradicts_the_verdict():
    run = run_of(suite_of(a=2499), a=250)  # 0.89996

    assert "0.89996, below the minimum of 0.9." in repr(nbw.check_gates(run, minimum={"recall": 0.9}))
    third = run_of(suite_of(a=3), a=2)
    assert "0.3333, at least the minimum of 0.3333." in repr(
        nbw.check_gates(third, minimum={"recall": 0.3333})
    )


def test_a_mean_that_is_exactly_the_minimum_passes():
    # F1 is 14/20 for each intent, and three of those add up to 2.0999999999999996.
    texts = [(f"{a} {n}", a, a if n < 7 else b) for a, b in ("ab", "bc", "ca") for n in range(10)]
    run = nbw.load_run(pd.DataFrame(texts, columns=["text", "intent", "predicted"]))

    assert nbw.check_gates(run, minimum={"macro_f1": 0.7})


def test_a_named_intent_overrules_each_intent_whatever_its_letter_case():
    run = run_of(SUITE, refund=10)

    assert failures(nbw.check_gates(run, each_intent={"recall": 0.9})) == ["recall of refund"]
    assert nbw.check_gates(run, each_intent={"recall": 0.9}, intents={"Refund ": {"recall": 0.5}})


def test_no_intent_is_gated_by_the_suites_name_for_it():
    run = nbw.run_suite(suite_of(greet=2, **{"None": 2}), lambda text: "greet")

    assert failures(nbw.check_gates(run, intents={"None": {"recall": 0.5}})) == ["recall of (no intent)"]


def test_an_undefined_figure_fails_even_a_minimum_of_zero():
    result = nbw.check_gates(run_of(SUITE, refund=20), minimum={"entity_f1": 0}, each_intent={"precision": 0})

    assert failures(result) == ["entity_f1", "precision of refund"]
    assert "undefined" in repr(result)


def test_one_error_fails_any_gate():
    run = nbw.run_suite(SUITE, lambda text: 1 / 0 if text == "greet 7" else text.split()[0])

    assert failures(nbw.check_gates(run, minimum={"accuracy": 0})) == ["no errors or invalid cases"]
    assert failures(nbw.check_gates(PERFECT, against=run)) == ["the baseline can be compared"]


def test_an_invalid_case_fails_any_gate():
    suite = nbw.load_suite(pd.DataFrame({"question": ["a", "b"], "expected response": ["yes", None]}))
    with pytest.warns(UserWarning, match="count as invalid"):
        report = nbw.score(nbw.run_suite(suite, lambda text: "yes"), methods="exact_match")

    assert failures(nbw.check_gates(report, minimum={"pass_rate": 0})) == ["no errors or invalid cases"]
    assert "each intent" in failures(nbw.check_gates(report, each_intent={"recall": 0}))


def test_a_part_of_a_run_is_refused_on_either_side():
    part = nbw.score(PERFECT).within(np.arange(50) < 40)

    with pytest.raises(nbw.SuiteError, match=r"The run is unfinished.*40 of 50"):
        nbw.check_gates(part, minimum={"accuracy": 0})
    with pytest.raises(nbw.SuiteError, match="The baseline is unfinished"):
        nbw.check_gates(PERFECT, against=part)


@pytest.mark.parametrize(
    ("gates", "message"),
    [
        ({}, "No gate is set"),
        ({"minimum": {"acuracy": 0.9}}, "Did you mean 'accuracy'"),
        ({"minimum": {"accuracy": 90}}, r"For 90%, write 0\.9\."),
        ({"minimum": {"accuracy": float("nan")}}, "from 0 to 1"),
        ({"minimum": {"accuracy": False}}, "from 0 to 1"),
        ({"minimum": {"errors": 0}}, "no figure 'errors'"),
        ({"minimum": 0.9}, "needs figures by name"),
        ({"each_intent": {"accuracy": 0.9}}, "Choose from precision, recall, f1"),
        ({"intents": {"refnud": {"f1": 0.9}}}, "Did you mean 'refund'"),
        ({"intents": {"refund": {}}}, "names no figure"),
        ({"against": PERFECT, "max_removed": 0.1}, "a count of cases"),
        ({"against": "nowhere.nlurun"}, "no baseline file"),
        ({"against": PERFECT}, "its own baseline"),
        ({"minimum": {"f1": 0.9}, "threshold": 30}, "threshold can't be 30"),
    ],
)
def test_bad_gates_are_refused(gates, message):
    with pytest.raises(nbw.SuiteError, match=message):
        nbw.check_gates(PERFECT, **gates)


def test_noise_passes_and_a_significant_loss_fails():
    # All one way, five changes have p = 2/32, and six have 2/64.
    assert nbw.check_gates(run_of(SUITE, refund=5), against=PERFECT)
    result = nbw.check_gates(run_of(SUITE, refund=6), against=PERFECT)

    assert failures(result) == ["no regression overall", "no regression in refund"]


def test_a_loss_in_one_intent_is_not_hidden_by_a_gain_in_another():
    result = nbw.check_gates(run_of(SUITE, refund=10), against=run_of(SUITE, greet=10))

    assert failures(result) == ["no regression in refund"]


def test_the_threshold_applies_to_the_baseline_unless_that_is_a_report():
    assert not nbw.check_gates(PERFECT, minimum={"recall": 0.1}, threshold=0.7)
    assert nbw.check_gates(run_of(SUITE), against=PERFECT, threshold=0.7)
    assert not nbw.check_gates(run_of(SUITE), against=nbw.score(PERFECT), threshold=0.7)


def test_a_baseline_that_pairs_with_few_or_no_cases_fails():
    most, few, none = (
        run_of(suite_of(**sizes)) for sizes in ({"greet": 30, "refund": 10}, {"greet": 30}, {"x": 9})
    )

    assert nbw.check_gates(PERFECT, against=most)
    assert "Only 30 of 50 cases pair" in repr(nbw.check_gates(PERFECT, against=few))
    assert nbw.check_gates(PERFECT, against=few, min_paired=0.6)
    assert not nbw.check_gates(PERFECT, against=none, min_paired=0)


def test_answers_that_can_not_be_compared_do_not_pass_on_their_intents():
    cases = pd.DataFrame({"text": ["a", "b"], "intent": "x", "expected response": "yes"})
    suite = nbw.load_suite(cases)
    before, after = (nbw.run_suite(suite, lambda text: {"intent": "x", "response": "yes"}) for _ in "ab")

    result = nbw.check_gates(
        nbw.score(after, methods="exact_match"), against=nbw.score(before, methods="text_similarity")
    )

    assert failures(result) == ["the baseline can be compared"]


def test_the_assertion_names_only_what_failed():
    with pytest.raises(AssertionError) as failure:
        nbw.assert_gates(run_of(SUITE, refund=10), each_intent={"recall": 0.9})

    assert str(failure.value).splitlines() == [
        "Gates failed: 1 of 3 checks.",
        "  FAIL  recall of 'refund' (20 cases) is 0.500, below the minimum of 0.9.",
    ]


def test_it_shows_itself_with_names_as_text():
    result = nbw.check_gates(run_of(suite_of(**{"<b>x": 2})), each_intent={"recall": 0.9})

    assert "&lt;b&gt;x" in result._repr_html_()
    (rows,) = charts.gate_chart(result).to_dict()["datasets"].values()
    assert [(row["name"], row["value"], row["minimum"]) for row in rows] == [("recall of <b>x", 1, 0.9)]


def test_cases_that_left_the_suite_fail_until_they_are_allowed_to():
    pruned = run_of(suite_of(greet=30, refund=18))

    result = nbw.check_gates(pruned, against=PERFECT)

    assert failures(result) == ["the baseline's cases are still tested"]
    assert "tests 2 cases of the baseline, and 0 may go: 'refund 18', 'refund 19'." in repr(result)
    assert not nbw.check_gates(pruned, against=PERFECT, max_removed=1)
    allowed = nbw.check_gates(pruned, against=PERFECT, max_removed=2)
    assert (allowed.passed, "'refund 19'" in repr(allowed)) == (True, True)


def test_a_case_that_lost_its_label_counts_as_removed():
    unlabelled = SUITE.edited(change={SUITE.cases["id"].iat[0]: {"intent": None}})

    assert "may go: 'greet 0'" in nbw.check_gates(run_of(unlabelled), against=PERFECT).in_brief()


@pytest.mark.parametrize("name", ["run.csv", "run.xlsx", "report.csv", "report.xlsx"])
def test_skipped_rows_outlive_any_table_of_results(tmp_path, name):
    cases = pd.DataFrame({"text": ["greet 1", "", "greet 2", " "], "intent": "greet"})
    run = run_of(nbw.load_suite(cases, skip_invalid=True))

    for _ in ("written", "and written again"):
        (run if name.startswith("run") else nbw.score(run)).save(tmp_path / name)
        run = nbw.load_run(tmp_path / name)

    assert "2 rows of the suite's file could not be read" in repr(nbw.check_gates(run, minimum={"f1": 0}))
    assert (len(run), run.suite.extra_columns) == (2, [])
