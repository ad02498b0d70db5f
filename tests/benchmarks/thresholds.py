"""How fast `tune_threshold` is, and whether its promises hold on cases that it has not seen."""

import tempfile

import numpy as np
import pandas as pd
from sklearn import metrics

import nlu_batch_widgets as nbw
from nlu_batch_widgets import charts
from nlu_batch_widgets.analysis.thresholds.evidence import Evidence
from tests.benchmarks.timing import median_seconds, show
from tests.widgets.workbench import Visitor

SUITES = 200


def large_run(cases):
    """Return a run with 150 intents in which no two confidences are equal, and its classes as numbers."""
    random = np.random.default_rng(0)
    names = np.array(["None", *(f"intent_{number}" for number in range(1, 151))], object)
    confidence = random.beta(4, 1.5, cases)
    said = random.integers(1, len(names), cases)
    other = np.where(random.random(cases) < 0.5, 0, random.integers(len(names), size=cases))
    expected = np.where(random.random(cases) < confidence, said, other)
    return run_of(names[expected], names[said], confidence), expected, said


def run_of(expected, said, confidence):
    texts = "an utterance of some usual length, number " + pd.Series(np.arange(len(expected))).astype("str")
    suite = nbw.Suite(pd.DataFrame({"text": texts, "intent": expected}))
    return nbw.Run(suite, pd.DataFrame({"intent": said, "confidence": confidence}))


def speed():
    run, expected, said = large_run(1_000_000)
    for goal in ({}, {"precision": 0.9}):
        seconds = median_seconds(lambda goal=goal: nbw.tune_threshold(run, **goal).curve, 3)
        show(f"tune_threshold({goal}) and its curve, 1,000,000 cases", f"{seconds:.2f} s", "3 s", seconds < 3)
    confidence, theirs = run.predictions["confidence"].to_numpy(), []

    def scikit_learn():
        # Classes as numbers are its fastest input. The curve starts from names.
        for threshold in np.arange(100) / 100:
            acted = np.where(confidence < threshold, 0, said)
            theirs.append(metrics.accuracy_score(expected, acted))
            metrics.precision_recall_fscore_support(expected, acted, labels=range(1, 151), average="micro")
            metrics.f1_score(expected, acted, average="weighted")
            metrics.matthews_corrcoef(expected, acted)

    ours, peer = median_seconds(lambda: Evidence(run).curve), median_seconds(scikit_learn, 1)
    show("The curve alone, at every threshold", f"{ours:.2f} s")
    show("scikit-learn, the same figures at 100 thresholds", f"{peer:.1f} s")
    show("Times faster", f"{peer / ours:.0f}", "100", peer / ours >= 100)
    tuning = nbw.tune_threshold(run)
    np.testing.assert_allclose([tuning.at(step / 100)["accuracy"] for step in range(100)], theirs)
    show("The curve's chart", f"{len(charts.threshold_chart(tuning).to_json(indent=None)) / 1000:.0f} kB")


def clicks():
    run = large_run(100_000)[0]
    with tempfile.TemporaryDirectory() as folder:
        workspace = nbw.Workspace(folder)
        run.suite = workspace.add_suite(run.suite)
        workspace.add_run(run)
        visitor = Visitor(workspace)
        visitor.ask("threshold.specs")
        costs = iter([None, 2, 3, 4, 5, 6])

        def tune():
            visitor.ask("threshold.tune", run=1, precision=None, wrong_cost=next(costs))

        show("Workbench, 100,000 cases: opening a run", f"{median_seconds(tune, 1) * 1000:.0f} ms")
        for what, click in (
            ("another goal", tune),
            ("trying a threshold", lambda: visitor.ask("threshold.attempt", run=1, threshold=0.5)),
        ):
            seconds = median_seconds(click)
            show(f"Workbench, 100,000 cases: {what}", f"{seconds * 1000:.0f} ms", "200 ms", seconds < 0.2)
        visitor.workbench.close()


def promises():
    """Confidences are uniform and every wrong answer is out of scope, so the truth is known exactly."""

    def tunings(chance, **goal):
        for seed in range(SUITES):
            confidence, luck = np.random.default_rng(seed).random((2, 500))
            run = run_of(np.where(luck < chance(confidence), "A", "None"), "A", confidence)
            yield nbw.tune_threshold(run, **goal)

    def gains(what, chance, true_gain):
        rows = [
            (
                tuning.curve["accuracy"].max() - tuning.summary["accuracy_before"],
                tuning.summary["gain"],
                tuning.summary["gain"] * tuning.summary["gain_is_clear"],
                true_gain(tuning.threshold or 0),
            )
            for tuning in tunings(chance)
        ]
        points = " / ".join(f"{gain:.1f}" for gain in 100 * np.mean(rows, axis=0))
        show(f"{what}: measured / cross-validated / promised / true gain", points)

    gains("Noise, 50% right", lambda _: 0.5, lambda _: 0)
    gains("Noise, 80% right", lambda _: 0.8, lambda threshold: -0.6 * threshold)
    gains("Calibrated", lambda confidence: confidence, lambda threshold: threshold - threshold**2)
    chosen = [tuning.threshold for tuning in tunings(lambda sure: sure, precision=0.85) if tuning.reached]
    kept = sum((1 + threshold) / 2 >= 0.85 for threshold in chosen)
    show("Calibrated: a precision of 85% truly holds / is promised", f"{kept} / {len(chosen)}")
    false = sum(tuning.reached for tuning in tunings(lambda _: 0.8, precision=0.85))
    show("Noise, 80% right: a precision of 85% is promised", f"{false} of {SUITES}")


if __name__ == "__main__":
    promises()
    clicks()
    speed()
