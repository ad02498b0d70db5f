import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import nlu_batch_widgets as nbw
from tests.running.support import all_right, numbered, right


class Batcher:
    def __init__(self, answer=right):
        self.answer, self.sizes = answer, []

    def predict(self, texts):
        self.sizes.append(len(texts))
        return [self.answer(text) for text in texts]


def test_a_model_that_predicts_lists_gets_batches():
    model = Batcher()
    assert all_right(nbw.run_suite(numbered(2_000), model))
    assert sum(model.sizes) == 2_000
    assert len(model.sizes) <= 2_000 / 60


def test_one_bad_case_does_not_take_its_batch_with_it():
    run = nbw.run_suite(numbered(100), Batcher(lambda text: 1 / 0 if text == "37" else right(text)))
    assert run.predictions["error"].dropna().index.tolist() == [37]
    assert nbw.score(run).summary["accuracy"] == 0.99


def test_a_model_that_drops_results_cannot_shift_the_others():
    class Dropping:
        def predict(self, texts):
            return [right(text) for text in texts if text != "3"]

    run = nbw.run_suite(numbered(10), Dropping())
    assert run.predictions["error"].dropna().to_dict() == {
        3: "TargetError: predict gave 0 results for 1 text."
    }
    assert nbw.score(run).summary["accuracy"] == 0.9


def test_one_intent_and_its_confidence_do_not_pass_for_a_batch_of_two():
    class OneAtATime:
        def predict(self, text):
            return "i0", 1.0

    assert nbw.run_suite(numbered(4), OneAtATime()).predictions["error"].str.contains("gets a list").all()


@pytest.mark.parametrize("classifier", [LogisticRegression(), LinearSVC()], ids=["chances", "no chances"])
def test_a_scikit_learn_pipeline_gives_its_own_predictions(classifier):
    train, suite = nbw.demo.train().cases, nbw.demo.suite()
    pipeline = make_pipeline(TfidfVectorizer(), classifier).fit(train["text"], train["intent"])
    run = nbw.run_suite(suite, pipeline)
    assert run.predictions["intent"].tolist() == pipeline.predict(suite.cases["text"]).tolist()
    assert run.known_intents == tuple(pipeline.classes_)
    if hasattr(pipeline, "predict_proba"):
        best = pipeline.predict_proba(suite.cases["text"]).max(axis=1)
        assert np.allclose(run.predictions["confidence"], best)
        assert np.allclose(run.rankings.groupby("case")["confidence"].first(), best)
    else:
        assert run.scale == "absent"
