import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.calibration import calibration_curve

import nlu_batch_widgets as nbw
from nlu_batch_widgets import charts
from tests.scoring.support import recorded
from tests.scoring.test_published import HINT3_COLUMNS

RATES = ["accuracy", "precision", "in_scope_accuracy", "out_of_scope_recall", "weighted_f1", "mcc"]


def run_of(expected, said, confidence, texts=None):
    texts = np.arange(len(expected)).astype(str) if texts is None else texts
    suite = nbw.Suite(pd.DataFrame({"text": texts, "intent": expected}))
    return nbw.Run(suite, pd.DataFrame({"intent": said, "confidence": confidence}))


def blocks(*parts):
    """Return the run of a bot that always says A, from (how many, expected, confidence)."""
    sizes, expected, confidence = zip(*parts, strict=True)
    return run_of(np.repeat(expected, sizes), "A", np.repeat(confidence, sizes))


def awkward_run(seed, size, scale):
    """Return a run with ties, alternatives, gaps, errors, and unlabelled and trait cases."""
    random = np.random.default_rng(seed)

    def some(first, *options):
        return [first, *(options[place] for place in random.integers(len(options), size=size))]

    labels = some(("A",), ("A",), ("B",), ("None",), ("A", "B"), ("B", "None"), ("None", "C"), (None,))
    cases = {
        "text": np.arange(size + 1).astype(str),
        "intent": [label[0] for label in labels],
        "other_intents": [label[1:] for label in labels],
        "traits": some((), (), (), ("Urgent",)),
    }
    said = {
        "intent": some("A", "A", "B", "C", "None", None),
        "tied_intents": some((), (), (), (), ("B",), ("None",)),
        "confidence": np.array(some(0.5, 0, 0.25, 0.5, 0.75, 1, np.nan)) * scale,
        "error": some(None, None, None, None, None, "timeout"),
        "traits": some((), (), ("Urgent",)),
    }
    return nbw.Run(nbw.Suite(pd.DataFrame(cases)), pd.DataFrame(said))


def row_at(tuning, threshold):
    return tuning.curve.iloc[np.searchsorted(tuning.curve["threshold"][:-1], threshold)]


@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(0, 40), st.sampled_from([1, 8000, -4]))
def test_the_curve_equals_score_at_every_threshold(seed, size, scale):
    run = awkward_run(seed, size, scale)
    report, tuning = nbw.score(run, counting="kore"), nbw.tune_threshold(run)

    for threshold in [*tuning.curve["threshold"], 0.1 * scale, 0.6 * scale]:
        scored, row, at = report.at(threshold).summary, row_at(tuning, threshold), tuning.at(threshold)
        np.testing.assert_allclose(row[RATES], np.array([scored[name] for name in RATES], float), atol=1e-12)
        assert [at[name] for name in RATES[:4]] == [scored[name] for name in RATES[:4]]
        counts = [scored[name] for name in ("tp", "fp", "tn", "fn")]
        assert row[["right", "wrong", "rightly_declined", "missed"]].tolist() == counts
    assert json.dumps(tuning.summary, allow_nan=False)
    assert tuning.sentence in repr(tuning)
    if tuning.threshold is not None:
        assert report.at(tuning.threshold).summary["accuracy"] == tuning.curve["accuracy"].max()
        assert tuning.threshold not in tuning.curve["threshold"].tolist()


@pytest.mark.parametrize("data_set", ["curekart", "sofmattress"])
@pytest.mark.parametrize("vendor", ["bert", "dialogflow", "haptik", "luis", "rasa"])
def test_the_curve_passes_through_every_published_hint3_point(data, vendor, data_set):
    folder, name = data / "benchmarks" / "hint3", f"{vendor}_{data_set}.csv"
    published = pd.read_csv(folder / "published" / name, index_col="Threshold")[list(HINT3_COLUMNS)]

    tuning = nbw.tune_threshold(nbw.load_run(folder / "predictions" / name))

    ours = [row_at(tuning, threshold)[list(HINT3_COLUMNS.values())] for threshold in published.index]
    np.testing.assert_allclose(ours, published, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("low", "high", "tidy"),
    [(0.2871, 0.3349, 0.3), (0.3, 0.4, 0.35), (0.99912, 0.99934, 0.9992), (1830, 2417, 2000), (-3, 2, 0)],
)
def test_the_threshold_is_a_tidy_number_between_the_wrong_and_the_right(low, high, tidy):
    tuning = nbw.tune_threshold(blocks((40, "None", low), (160, "A", high)))

    assert tuning.threshold == tidy
    assert tuning.summary["gain"] == pytest.approx(0.2)
    assert "from 80.0% to 100.0%, a gain of 20.0 points" in tuning.sentence
    assert tuning.warnings == []


def test_confidences_with_no_number_between_them_are_still_parted():
    high = np.nextafter(0.3, 1)

    assert nbw.tune_threshold(blocks((40, "None", 0.3), (160, "A", high))).threshold == high


@pytest.mark.parametrize("copies", [1, 10])
def test_noise_promises_about_nothing_even_when_utterances_repeat(copies):
    promised, flattering, clear = [], [], 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        # Half are out of scope, so that every threshold is truly as good as every other.
        columns = random.choice(["A", "None"], 200), random.random(200), np.arange(200).astype(str)
        expected, confidence, texts = (np.repeat(column, copies) for column in columns)
        tuning = nbw.tune_threshold(run_of(expected, "A", confidence, texts))
        promised.append(tuning.summary["gain"])
        clear += "expect" in tuning.sentence
        flattering.append(tuning.curve["accuracy"].max() - tuning.curve["accuracy"][0])

    assert abs(np.mean(promised)) < 0.015 < 0.03 < np.mean(flattering)
    assert clear <= 3


def test_a_gain_that_rests_on_one_case_is_not_recommended():
    tuning = nbw.tune_threshold(blocks((1, "None", 0.1), (99, "A", 0.9)))

    assert (tuning.threshold, tuning.summary["gain"]) == (None, 0)
    assert "0.5 looks best on these cases, but gains nothing" in tuning.sentence


def test_the_seed_decides_the_folds_and_not_the_threshold():
    random = np.random.default_rng(0)
    confidence = random.random(300)
    run = run_of(np.where(random.random(300) < confidence, "A", "None"), "A", confidence)

    first, again, other = (nbw.tune_threshold(run, seed=seed).summary for seed in (1, 1, 2))

    assert first == again
    assert first["threshold"] == other["threshold"]
    assert first["gain"] != other["gain"]


def test_a_dearer_wrong_answer_raises_the_threshold():
    # Declining the middle trades 30 wrong answers for 100 fallbacks, which pays above a cost of 10 / 3.
    tuning = nbw.tune_threshold(blocks((50, "None", 0.2), (70, "A", 0.6), (30, "B", 0.6), (100, "A", 1)))

    assert [tuning.retuned(wrong_cost=cost).threshold for cost in (1, 3, 4)] == [0.4, 0.4, 0.8]
    assert tuning.retuned(wrong_cost=4).summary["gain"] == pytest.approx((80 * 4 - 100) / 250)


def test_a_required_precision_is_met_at_the_least_loss():
    run = blocks((50, "None", 0.2), (70, "A", 0.6), (30, "B", 0.6), (100, "A", 1))

    modest, strict = (nbw.tune_threshold(run, precision=wanted) for wanted in (0.75, 0.95))

    assert (modest.threshold, strict.threshold) == (0.4, 0.8)
    assert strict.summary["expected_precision"] == 1
    bound = stats.binomtest(170, 200, alternative="greater").proportion_ci(method="wilsoncc").low
    assert modest.summary["assured_precision"] == pytest.approx(bound)


@pytest.mark.parametrize("rest", [[], [(60, "A", 0.5), (140, "B", 0.5)]])
@pytest.mark.parametrize("precision", [0.4, 0.95])
def test_three_right_answers_promise_no_precision(rest, precision):
    tuning = nbw.tune_threshold(blocks((3, "A", 0.99), *rest), precision=precision)

    assert (tuning.reached, tuning.threshold) == (False, None)
    assert tuning.sentence.startswith(f"No threshold assures a precision of {precision:.0%}.")


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ([("A", "A", 0.9), ("A", "B", 0.2)], "no out-of-scope cases"),
        ([("A", "A", 0.9), ("None", "B", 0.2)], "only 1 out-of-scope case."),
        ([("A", "A", 0.9), ("A", "A")], "1 answer came with no confidence"),
        ([("A", "A", 0.9), ("A", None, None, "timeout")], "1 case ended in an error"),
        ([("None", "A", 0.9)] * 30, "declines every answer"),
    ],
)
def test_warnings(rows, warning):
    tuning = nbw.tune_threshold(recorded(rows))

    assert warning in " ".join(tuning.warnings)
    assert warning in tuning._repr_html_()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("A", "A")], "has no confidences"),
        ([("A", "None", 0.4)], "In no labelled case"),
        ([("A", None, None, "timeout")], "Every call ended in an error"),
    ],
)
def test_a_run_that_no_threshold_changes_is_refused(rows, message):
    with pytest.raises(nbw.SuiteError, match=message):
        nbw.tune_threshold(recorded(rows))


def test_a_partial_run_is_refused():
    run = blocks((4, "A", 0.5))
    run.predictions.loc[3, "asked"] = False

    with pytest.raises(nbw.SuiteError, match=r"3 of 4 cases.*resume"):
        nbw.tune_threshold(run)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"precision": 95}, "such as 0.95"),
        ({"precision": float("nan")}, "such as 0.95"),
        ({"wrong_cost": 0}, "above 0"),
        ({"wrong_cost": "3"}, "above 0"),
        ({"precision": 0.9, "wrong_cost": 2}, "not both"),
        ({"seed": -1}, "whole number"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        nbw.tune_threshold(blocks((4, "A", 0.5)), **options)


def test_calibration_and_its_error():
    tuning = nbw.tune_threshold(blocks((10, "A", 0.25), (10, "B", 0.25), (48, "A", 1), (32, "None", 1)))

    assert tuning.summary["calibration_error"] == pytest.approx(0.2 * 0.25 + 0.8 * 0.4)
    assert tuning.histogram.iloc[[5, 19]].to_numpy().tolist() == [[0.25, 0.3, 10, 10], [0.95, 1, 48, 32]]
    assert nbw.tune_threshold(blocks((5, "A", 7000))).summary["calibration_error"] is None


def test_a_large_run_has_scikit_learns_calibration_and_small_charts():
    random = np.random.default_rng(0)
    confidence = random.random(30_000)
    right = random.random(30_000) < confidence**2

    tuning = nbw.tune_threshold(run_of(np.where(right, "A", "None"), "A", confidence))

    theirs = calibration_curve(right, confidence, n_bins=10, strategy="uniform")
    np.testing.assert_allclose(tuning.calibration[["precision", "confidence"]].T, theirs)
    assert tuning.threshold == pytest.approx(0.5**0.5, abs=0.03)
    points = charts.threshold_points(tuning).set_index("threshold")
    assert points.loc[0.5, "right"] == np.count_nonzero(right & (confidence >= 0.5))
    pictures = (
        charts.threshold_chart,
        charts.tradeoff_chart,
        charts.confidence_chart,
        charts.calibration_chart,
    )
    assert max(len(picture(tuning).to_json(indent=None)) for picture in pictures) < 80_000
