"""Baseline's quality and speed: python -m tests.benchmarks.quality.baseline, with NLU_BATCH_DATA set."""

import os
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import median_seconds, show, timed
from tests.targets.measures import calibration_error, entity_f1, in_scope_accuracy

DATA_SETS = [
    ("Banking77", "banking77/{}.csv", 0.91),
    ("CLINC150", "clinc150/{}.csv", 0.92),
    ("HINT3 sofmattress", "hint3/sofmattress_{}.csv", None),
    ("HINT3 curekart", "hint3/curekart_{}.csv", None),
    ("SNIPS", "snips/{}.json", None),
]


def show_at_least(what, figure, target):
    show(what, f"{figure:.4f}", *([f"{target} or more", figure >= target] if target else []))


def measure(name, train, test, accuracy_target=None):
    texts = test.cases["text"].tolist()
    model, training = timed(nbw.Baseline, train)
    predictions, predicting = timed(model.predict, texts)
    show_at_least(f"{name}: in-scope accuracy", in_scope_accuracy(test, predictions), accuracy_target)
    error = calibration_error(test, predictions)
    target = ["0.05 or less", error <= 0.05] if name == "Banking77" else []
    show(f"{name}: calibration error, in scope", f"{error:.4f}", *target)
    if len(test.entities):
        show_at_least(f"{name}: entity F1", entity_f1(test, predictions), 0.92 if name == "SNIPS" else None)
    show(
        f"{name}: trained and run", f"{training + predicting:.1f} s", "under 60 s", training + predicting < 60
    )
    show(
        f"{name}: predictions a second",
        f"{len(texts) / median_seconds(lambda: model.predict(texts), 3):,.0f}",
    )


def measure_peer(name, train, test):
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    spelling = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    peer = make_pipeline(make_union(words, spelling), LinearSVC(random_state=0))
    _, training = timed(peer.fit, train.cases["text"], train.cases["intent"])
    intents, predicting = timed(peer.predict, test.cases["text"])
    accuracy = in_scope_accuracy(test, [nbw.Prediction(intent) for intent in intents])
    show(
        f"{name}: plain TF-IDF and SVM, with no probabilities",
        f"{accuracy:.4f}, {training + predicting:.1f} s",
    )


def measure_held_out(name, train):
    """Score a fifth of the training file. These are the figures to choose settings by."""
    rows = np.random.default_rng(0).permutation(len(train))
    held_out, rest = train.take(rows[: len(rows) // 5]), train.take(rows[len(rows) // 5 :])
    predictions = nbw.Baseline(rest).predict(held_out.cases["text"].tolist())
    show(f"{name}: held-out training cases, accuracy", f"{in_scope_accuracy(held_out, predictions):.4f}")
    if len(held_out.entities):
        show(f"{name}: held-out training cases, entity F1", f"{entity_f1(held_out, predictions):.4f}")


def measure_one_example(name, train, test):
    firsts = train.take(np.flatnonzero(~train.cases["intent"].duplicated()))
    predictions = nbw.Baseline(firsts).predict(test.cases["text"].tolist())
    show(f"{name}: one example an intent, accuracy", f"{in_scope_accuracy(test, predictions):.4f}")
    show(f"{name}: one example an intent, calibration error", f"{calibration_error(test, predictions):.4f}")


def main():
    measure("Demo", nbw.demo.train(), nbw.demo.suite())
    if folder := os.environ.get("NLU_BATCH_DATA"):
        for name, pattern, target in DATA_SETS:
            paths = (Path(folder, "benchmarks", pattern.format(part)) for part in ("train", "test"))
            train, test = map(nbw.load_suite, paths)
            measure(name, train, test, target)
            measure_peer(name, train, test)
            measure_held_out(name, train)
            measure_one_example(name, train, test)
    else:
        print("Set NLU_BATCH_DATA to measure the public benchmarks too.")


if __name__ == "__main__":
    main()
