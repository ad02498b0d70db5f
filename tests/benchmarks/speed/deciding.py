"""Deciding: comparisons, thresholds and gates."""

import numpy as np
import pandas as pd
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

import nlu_batch_widgets as nbw
from nlu_batch_widgets.analysis.thresholds.evidence import Evidence
from tests.benchmarks.timing import Timing, seconds_of


def by_hand(a, b):
    """What an analyst would write: pair the cases by id, and test them overall and in each intent."""
    old, new = (
        run.suite.cases[["id", "intent"]].assign(right=run.suite.cases["intent"] == run.predictions["intent"])
        for run in (a, b)
    )
    pairs = old.merge(new, on=["id", "intent"])
    counts = (
        pairs.groupby(["intent", "right_x", "right_y"]).size().unstack(["right_x", "right_y"], fill_value=0)
    )
    tables = counts.sort_index(axis=1).to_numpy().reshape(-1, 2, 2)
    return [mcnemar(table).pvalue for table in (tables.sum(axis=0), *tables)]


def comparing(workload):
    a, b, large = workload.run, workload.other_run, workload.cases == 1_000_000
    shuffled = b.take(np.random.default_rng(workload.seed).permutation(workload.cases))
    for what, other in (("`compare`", b), ("`compare`, cases shuffled", shuffled)):
        ours = seconds_of(lambda other=other: nbw.compare(a, other).intents)
        peer = seconds_of(lambda other=other: by_hand(a, other))
        yield Timing(
            what, "library", ours, "pandas and statsmodels, no entities", peer, ours < 3 if large else None
        )
    runs = {"a": a, "b": b, "c": workload.run_of("third bot")}
    yield Timing("`leaderboard` of three", "library", seconds_of(lambda: repr(nbw.leaderboard(runs))))
    gates = {"minimum": {"accuracy": 0.9}, "each_intent": {"recall": 0.9}, "against": a}
    yield Timing("`check_gates` with a baseline", "library", seconds_of(lambda: nbw.check_gates(b, **gates)))


def thresholds(workload):
    run, large = workload.run, workload.cases == 1_000_000
    ours = seconds_of(lambda: nbw.tune_threshold(run).curve)
    yield Timing("`tune_threshold`", "library", ours, met=ours < 3 if large else None)
    # Classes as numbers are scikit-learn's fastest input. Our curve starts from names.
    codes = pd.factorize(
        pd.concat([pd.Series(["None"]), run.suite.cases["intent"], run.predictions["intent"]])
    )[0]
    expected, said = np.split(codes[1:], 2)
    confidence, accuracies = run.predictions["confidence"].to_numpy(), {}

    def scikit_learn():
        for threshold in np.arange(100) / 100:
            acted = np.where(confidence < threshold, 0, said)
            accuracies[threshold] = metrics.accuracy_score(expected, acted)
            metrics.precision_recall_fscore_support(
                expected, acted, labels=range(1, codes.max() + 1), average="micro"
            )
            metrics.f1_score(expected, acted, average="weighted")
            metrics.matthews_corrcoef(expected, acted)

    ours, peer = seconds_of(lambda: Evidence(run).curve), seconds_of(scikit_learn)
    tuning = nbw.tune_threshold(run)
    np.testing.assert_allclose([tuning.at(at)["accuracy"] for at in accuracies], list(accuracies.values()))
    met = peer / ours >= 100 if large else None
    yield Timing("The curve at every threshold", "library", ours, "scikit-learn at 100", peer, met)


def measure(workload):
    yield from comparing(workload)
    yield from thresholds(workload)
