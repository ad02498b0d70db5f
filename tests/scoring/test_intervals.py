import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import nlu_batch_widgets as nbw

# What is expected and predicted in a true positive, a true negative, a false positive, a miss and a mix-up.
KINDS = np.array([("a", "a"), ("None", "None"), ("None", "a"), ("a", "None"), ("a", "b")])


def report_of(counts, counting="standard"):
    expected, predicted = np.repeat(KINDS, counts, axis=0).T
    suite = nbw.Suite(pd.DataFrame({"text": np.arange(len(expected)).astype(str), "intent": expected}))
    return nbw.score(nbw.Run(suite, pd.DataFrame({"intent": predicted})), counting=counting)


def scipys(right, total):
    return pytest.approx(tuple(binomtest(right, total).proportion_ci(method="wilson")), abs=1e-9)


@given(
    st.lists(st.integers(0, 40), min_size=5, max_size=5).filter(any), st.sampled_from(["standard", "kore"])
)
def test_the_interval_of_a_share_is_scipys_and_an_undefined_one_has_none(counts, counting):
    tp, tn, fp, fn, mixed = counts
    shares = {
        "pass_rate": (tp + tn, sum(counts)),
        "accuracy": (tp + tn, sum(counts)),
        "precision": (tp, tp + fp + mixed),
        "recall": (tp, tp + fn + mixed * (counting == "standard")),
        "in_scope_accuracy": (tp, tp + fn + mixed),
        "out_of_scope_recall": (tn, tn + fp),
    }

    intervals = report_of(counts, counting).intervals

    assert {name: intervals.get(name) for name in shares} == {
        name: scipys(*share) if share[1] else None for name, share in shares.items()
    }


def test_the_interval_of_f1_holds_the_true_one_about_19_times_in_20():
    chances = [0.6, 0.1, 0.05, 0.1, 0.15]
    true_f1 = 2 * 0.6 / (2 * 0.6 + 0.05 + 0.1 + 2 * 0.15)
    samples = np.random.default_rng(0).multinomial(120, chances, 200)

    held = [low <= true_f1 <= high for low, high in (report_of(counts).intervals["f1"] for counts in samples)]

    assert 0.91 <= np.mean(held) <= 0.985


def test_turns_that_pass_or_fail_together_count_as_one():
    cases = {
        "text": list("abc") * 10,
        "expected_response": "Yes",
        "conversation": np.repeat(list("0123456789"), 3),
    }
    run = nbw.Run(nbw.Suite(pd.DataFrame(cases)), pd.DataFrame({"response": ["Yes"] * 21 + ["No"] * 9}))

    assert nbw.score(run, methods="Exact match").intervals == {"pass_rate": scipys(7, 10)}


def test_labels_that_are_found_or_missed_together_count_as_one():
    labels = pd.DataFrame(
        {"case": np.repeat(range(10), 2), "name": "n", "start": [0, 2] * 10, "end": [1, 3] * 10}
    )
    suite = nbw.Suite(pd.DataFrame({"text": ["x y"] * 10}), labels)

    report = nbw.score(nbw.Run(suite, pd.DataFrame({"intent": [None] * 10}), labels.head(8)))

    assert report.intervals["entity_recall"] == scipys(4, 10)
    assert "40.0%  (95%: 16.8% to 68.7%)" in repr(report)
