"""Features that learn from the utterances. Training data has 20 utterances an intent, and at least 1,000."""

import warnings
from dataclasses import replace

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of

PEER = "TF-IDF and `LinearSVC`"


def pipeline():
    features = TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
    return make_pipeline(make_union(*features), LinearSVC())


def intents_only(suite):
    return replace(suite, entities=pd.DataFrame())


def model(workload):
    """Training does not depend on the number of test cases, so it is timed at the smallest."""
    train, suite, trained = intents_only(workload.train), workload.suite, {}
    texts, intents = train.cases["text"].tolist(), train.cases["intent"].tolist()
    ours = seconds_of(lambda: trained.update(ours=nbw.Baseline(train)))
    if workload.cases == 1_000:
        peer = seconds_of(lambda: pipeline().fit(texts, intents))
        yield Timing("`Baseline`, training on intents", "library", ours, PEER, peer)
        yield Timing(
            "`Baseline`, training on entities too",
            "library",
            seconds_of(lambda: nbw.Baseline(workload.train)),
        )
    ours = seconds_of(lambda: nbw.run_suite(suite, trained["ours"], progress=False))
    yield Timing("`Baseline`, a run", "library", ours)
    if workload.cases == 1_000:
        few = intents_only(suite)
        ours = seconds_of(lambda: nbw.cross_validate(few, progress=False))
        peer = seconds_of(
            lambda: cross_val_predict(pipeline(), few.cases["text"].tolist(), few.cases["intent"].tolist())
        )
        yield Timing("`cross_validate`", "library", ours, PEER, peer)


def measure(workload):
    warnings.simplefilter("ignore")
    yield from model(workload)
    suite, train = workload.suite, workload.train
    floor = "TF-IDF of the words", seconds_of(lambda: TfidfVectorizer().fit_transform(suite.cases["text"]))
    yield Timing("`audit`", "library", seconds_of(lambda: nbw.audit(suite, train, semantic=False)), *floor)
    yield Timing(
        "`what_to_train`", "library", seconds_of(lambda: repr(nbw.what_to_train(workload.run, train))), *floor
    )
    log = nbw.load_log(workload.file("log.csv"))
    yield Timing("`find_themes`", "library", seconds_of(lambda: nbw.find_themes(log)), *floor)
