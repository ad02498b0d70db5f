"""The semantic extra's quality and speed: python -m tests.benchmarks.quality.semantic [meaning] [intents].

The intent figures need NLU_BATCH_DATA. Times are of the CPU, so set OMP_NUM_THREADS=1 to get one core's.
"""

import os
import sys
from pathlib import Path

import pandas as pd

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets.semantic import MeaningJudge
from tests.benchmarks.quality.baseline import show_at_least
from tests.benchmarks.timing import show, timed
from tests.targets.meanings import exhibit
from tests.targets.measures import calibration_error, in_scope_accuracy

SAMPLES = Path(__file__).parents[2] / "samples"
DATA_SETS = [
    ("Banking77", "banking77/{}.csv", 0.937, 0.62),
    ("CLINC150", "clinc150/{}.csv", 0.96, None),
    ("HINT3 sofmattress", "hint3/sofmattress_{}.csv", None, None),
    ("HINT3 curekart", "hint3/curekart_{}.csv", None, None),
]


def measure_pairs(judge, name, pairs, target=None):
    verdicts, seconds = timed(judge.predict, list(map(exhibit, pairs["expected"], pairs["answer"])))
    passed = pd.Series([verdict.confidence >= 50 for verdict in verdicts])
    same = pairs["same_meaning"] == "yes"
    show_at_least(f"{name}: judged rightly, of {len(pairs)}", float((passed == same).mean()), target)
    show(f"{name}: wrong answers passed", f"{(passed & ~same).sum()} of {(~same).sum()}")
    show(f"{name}: right answers failed", f"{(~passed & same).sum()} of {same.sum()}")
    show(f"{name}: answers a second", f"{len(pairs) / seconds:.1f}")


def measure_meaning():
    judge = MeaningJudge()
    show("Models loaded", f"{timed(judge.predict, [exhibit('It is free.', 'It costs nothing.')])[1]:.1f} s")
    measure_pairs(judge, "Basic pairs", pd.read_csv(SAMPLES / "meaning_pairs.csv"), 1)
    measure_pairs(judge, "Fresh pairs", pd.read_csv(SAMPLES / "fresh_meaning_pairs.csv"), 0.9)
    triples = pd.read_csv(SAMPLES / "development_meaning_pairs.csv")
    pairs = triples.rename(columns={"right": "yes", "wrong": "no"}).melt(
        "expected", ["yes", "no"], var_name="same_meaning", value_name="answer"
    )
    measure_pairs(judge, "Development pairs", pairs)


def measure_model(name, test, target, make):
    model, training = timed(make)
    predictions, predicting = timed(model.predict, test.cases["text"].tolist())
    accuracy = float(in_scope_accuracy(test, predictions))
    show_at_least(f"{name}: in-scope accuracy", accuracy, target)
    show(f"{name}: calibration error, in scope", f"{calibration_error(test, predictions):.4f}")
    show(f"{name}: trained and run", f"{training + predicting:.1f} s")
    show(f"{name}: predictions a second", f"{len(test) / predicting:,.0f}")
    return accuracy


def best_vendor(folder, bot, test):
    """Return the best in-scope accuracy among the vendors' recorded predictions, with no threshold."""
    recorded = [pd.read_csv(path) for path in (folder / "hint3" / "predictions").glob(f"*_{bot}.csv")]
    in_scope = [rows[~rows["label"].map(test.means_no_intent)] for rows in recorded]
    return max(float((rows["predicted_node"] == rows["label"]).mean()) for rows in in_scope)


def measure_intents(folder, name, pattern, target, zero_shot_target):
    train, test = (nbw.load_suite(folder / pattern.format(part)) for part in ("train", "test"))
    measure_model(f"{name}, no embeddings", test, None, lambda: nbw.Baseline(train))
    accuracy = measure_model(f"{name}, semantic", test, target, lambda: nbw.Baseline(train, semantic=True))
    if name.startswith("HINT3"):
        best = best_vendor(folder, name.split()[1], test)
        show(f"{name}: best of five vendors", f"{best:.4f}", "below ours", best < accuracy)
    measure_model(
        f"{name}, zero-shot", test, zero_shot_target, lambda: nbw.targets.ZeroShot(train.intent_names)
    )


def main(parts):
    if "meaning" in parts:
        measure_meaning()
    if "intents" in parts and (folder := os.environ.get("NLU_BATCH_DATA")):
        for data_set in DATA_SETS:
            measure_intents(Path(folder, "benchmarks"), *data_set)
    elif "intents" in parts:
        print("Set NLU_BATCH_DATA to measure the public benchmarks.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["meaning", "intents"])
