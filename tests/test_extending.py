"""The format, target and method of docs/architecture.md work once they have the registry lines it names."""

import io

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets import methods
from nlu_batch_widgets.formats import registry
from nlu_batch_widgets.scoring.answers.registry import SCORERS
from nlu_batch_widgets.scoring.answers.verdicts import Scorer
from tests.mocks.rasa import RasaMock
from tests.test_docs import ROOT, examples


@pytest.fixture(scope="module")
def shown():
    namespace = {"__name__": __name__}
    for example in examples(ROOT / "docs" / "architecture.md"):
        exec(example, namespace)
    return namespace


def test_the_format(shown, monkeypatch):
    reader = registry.Reader("fasttext", shown["recognises"], shown["read"])
    monkeypatch.setattr(registry, "READERS", (reader, *registry.READERS))

    suite = nbw.load_suite(io.BytesIO(b"__label__greet hello there\r\nstray\r\n"), skip_invalid=True)

    assert suite.cases[["text", "intent"]].to_numpy().tolist() == [["hello there", "greet"]]
    assert suite.problems["row"].tolist() == [2]


def test_the_target(shown):
    suite = nbw.load_suite(pd.DataFrame({"text": ["hello", "fly me"], "intent": ["greet", "greet"]}))

    with RasaMock() as mock:
        run = nbw.run_suite(suite, shown["Parser"](f"{mock.url}/model/parse"))

    assert run.predictions["intent"].tolist() == ["greet", "book"]


def test_the_method(shown, monkeypatch):
    monkeypatch.setitem(methods.METHODS, "starts_with", methods.Method("Starts with", ("expected_response",)))
    monkeypatch.setitem(SCORERS, "starts_with", Scorer(shown["check"]))
    suite = nbw.load_suite(pd.DataFrame({"text": ["open?", "shut?"], "expected_response": ["Yes", "No"]}))

    run = nbw.run_suite(suite, lambda text: "Yes, until five.", methods="Starts with")

    assert nbw.score(run).cases["passed"].tolist() == [True, False]
