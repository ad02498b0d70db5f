"""Scoring: from a run to the summary and every table."""

import numpy as np
import pandas as pd
from seqeval.metrics import classification_report as entity_report
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import classification_report
from sklearn.metrics.pairwise import paired_cosine_distances

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of


def every_table(run):
    report = nbw.score(run, threshold=0.3)
    return report.summary, report.intents, report.entities, report.confusions, report.cases


def peers_seconds(workload, report):
    """The peers get their input ready made, as lists of names and of IOB tags, and must agree with us."""
    names = [report.cases[side].tolist() for side in ("expected", "predicted")]
    tags = workload.tags(workload.suite.entities), workload.tags(workload.run.entities)

    def score():
        intents = classification_report(*names, output_dict=True, zero_division=0)
        entities = entity_report(*tags, output_dict=True, zero_division=0)
        assert abs(intents["macro avg"]["f1-score"] - report.summary["macro_f1"]) < 1e-9
        assert abs(entities["micro avg"]["f1-score"] - report.summary["entity_f1"]) < 1e-9

    return seconds_of(score)


def intents_and_entities(workload):
    run = workload.run
    report = nbw.score(run, threshold=0.3)
    ours, peers = seconds_of(lambda: every_table(run), 2), peers_seconds(workload, report)
    met = peers / ours >= 100
    yield Timing("Intents and entities", "library", ours, "scikit-learn and seqeval", peers, met)

    def move():
        moved = report.at(0.5)
        return moved.summary, moved.intents, moved.confusions

    yield Timing("Another threshold", "library", seconds_of(move))
    yield Timing("Every mistake in words", "library", seconds_of(lambda: nbw.score(run).mistakes))


def answers(workload):
    run = workload.answer_run

    def tables(methods=None):
        report = nbw.score(run, methods=methods)
        return report.summary, report.cases, report.methods, report.answers

    ours = seconds_of(tables)
    yield Timing("Answers, four methods", "library", ours, met=ours < 5 if len(run) == 100_000 else None)
    scores = []

    def cosines():
        texts = pd.concat([run.predictions["response"], run.suite.cases["expected_response"]])
        counts = CountVectorizer(token_pattern=r"[^\W_]+").fit_transform(texts)
        scores.append(100 * (1 - paired_cosine_distances(counts[: len(run)], counts[len(run) :])))

    ours = seconds_of(lambda: scores.append(tables("text_similarity")[-1]["score"]))
    peer = seconds_of(cosines)
    # Emoji, apostrophes and Japanese are split in other ways, and few answers hold one.
    assert np.isclose(scores[0], scores[-1]).mean() > 0.7
    yield Timing("Answers, text similarity", "library", ours, "scikit-learn's cosine", peer)


def measure(workload):
    yield from intents_and_entities(workload)
    # Answers have no intents.
    if workload.intents == 10:
        yield from answers(workload)
