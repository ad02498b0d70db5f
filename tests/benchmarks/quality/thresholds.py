"""Whether the promises of `tune_threshold` hold on cases that it has not seen."""

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show

SUITES = 200


def run_of(expected, said, confidence):
    texts = "an utterance of some usual length, number " + pd.Series(np.arange(len(expected))).astype("str")
    suite = nbw.Suite(pd.DataFrame({"text": texts, "intent": expected}))
    return nbw.Run(suite, pd.DataFrame({"intent": said, "confidence": confidence}))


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
