"""Scoring's speed beside scikit-learn and seqeval: python -m tests.benchmarks.scoring"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd
from seqeval.metrics import classification_report as entity_report
from sklearn.metrics import classification_report

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import median_seconds, show
from tests.scoring.synthetic import as_tags, random_run


def score_everything(run):
    report = nbw.score(run, threshold=0.3)
    return (
        report.summary,
        report.intents,
        report.entities,
        report.confusions,
        report.cases,
        report.entity_results,
    )


def move_threshold(report):
    moved = report.at(0.5)
    return moved.summary, moved.intents, moved.confusions


def against_peers(run):
    """The peers get their input ready made: lists of names, and lists of IOB tags."""
    report = nbw.score(run, threshold=0.3)
    expected, predicted = (report.cases[name].tolist() for name in ("expected", "predicted"))
    tags = as_tags(run.suite.entities, len(run)), as_tags(run.entities, len(run))
    start = time.perf_counter()
    intents = classification_report(expected, predicted, output_dict=True, zero_division=0)
    entities = entity_report(*tags, output_dict=True, zero_division=0)
    theirs = time.perf_counter() - start
    assert abs(intents["macro avg"]["f1-score"] - report.summary["macro_f1"]) < 1e-9
    assert abs(entities["micro avg"]["f1-score"] - report.summary["entity_f1"]) < 1e-9
    del tags

    ours = median_seconds(lambda: score_everything(run), 9)
    show(
        f"{len(run):,} cases, {len(run.suite.entities):,} labels: summary and every table", milliseconds(ours)
    )
    show("  classification_report plus seqeval", milliseconds(theirs))
    show("  times faster", f"{theirs / ours:.0f}", "50 or more", theirs / ours >= 50)
    moving = median_seconds(lambda: move_threshold(report), 21)
    show("  another threshold: summary, intents and confusions", milliseconds(moving))
    show(
        f"  {len(report.mistakes):,} mistakes, each put into words",
        milliseconds(median_seconds(lambda: report.mistakes, 3)),
    )


def by_value(run, spell, syntax):
    """Return the run with values in place of offsets. `spell` makes a label's value from a prediction's."""

    def valued(frame):
        words = (frame["case"] * 7 + frame["start"] * 31 + frame["end"]) % 20_000
        return frame.assign(value="item " + words.astype("str"), start=None, end=None)

    labels = valued(run.suite.entities)
    suite = replace(run.suite, entities=labels.assign(value=spell(labels["value"]), syntax=syntax))
    return replace(run, suite=suite, entities=valued(run.entities))


def crowded(labels, *, offsets):
    """Return one utterance with this many labels of one name, each of them predicted slightly wrong."""
    starts = np.arange(labels) * 4
    frame = pd.DataFrame({"case": 0, "name": "word", "start": starts, "end": starts + 3})
    found = frame.assign(end=starts + 2)
    if not offsets:
        frame, found = frame[["case", "name"]].assign(value=starts), found.assign(value=starts + 1)
    suite = nbw.Suite(pd.DataFrame({"text": ["abc " * labels], "fully_labelled": True}), frame)
    return nbw.Run(suite, pd.DataFrame({"intent": [None]}), found)


def alike(labels):
    """The worst case: each label of one utterance fits each prediction, so every pair is a candidate."""
    frame = pd.DataFrame({"case": 0, "name": "word", "value": ["yes"] * labels})
    suite = nbw.Suite(pd.DataFrame({"text": ["yes " * labels]}), frame)
    return nbw.Run(suite, pd.DataFrame({"intent": [None]}), frame)


def milliseconds(seconds):
    return f"{seconds * 1000:,.1f} ms"


def main():
    run = random_run(100_000)
    against_peers(run)
    for what, make in {
        "1,000 cases": lambda: random_run(1_000),
        "1,000,000 cases": lambda: random_run(1_000_000),
        "100,000 cases, 10 intents": lambda: random_run(100_000, intents=10),
        "100,000 cases, 1,000 intents": lambda: random_run(100_000, intents=1_000),
        "100,000 cases, a ranking of five each": lambda: random_run(100_000, ranked=5),
        "100,000 cases, labels by value": lambda: by_value(run, lambda values: values.str.upper(), "text"),
        "100,000 cases, every label a regex": lambda: by_value(run, lambda _: r"item \d{4}", "kore"),
        "One case, 5,000 labels of one name": lambda: crowded(5_000, offsets=True),
        "One case, 5,000 labels of one name, by value": lambda: crowded(5_000, offsets=False),
        "One case, 1,000 labels of one name and one value": lambda: alike(1_000),
    }.items():
        other = make()
        show(what, milliseconds(median_seconds(lambda other=other: score_everything(other), 3)))


if __name__ == "__main__":
    main()
