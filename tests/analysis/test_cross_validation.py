import hashlib
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import nlu_batch_widgets as nbw
from nlu_batch_widgets.analysis.cross_validation import fold_numbers
from nlu_batch_widgets.cli import main
from tests.widgets.workbench import Visitor


def unlike(number):
    return hashlib.sha256(str(number).encode()).hexdigest()[:20]


def suite_of(intents, texts=None, **columns):
    texts = texts or list(map(unlike, range(len(intents))))
    return nbw.Suite(pd.DataFrame({"text": texts, "intent": intents, **columns}))


def test_a_pipeline_gives_what_scikit_learn_gives_on_the_same_folds():
    suite, pipeline = nbw.demo.train(), make_pipeline(TfidfVectorizer(), MultinomialNB())
    texts, intents = suite.cases["text"].tolist(), suite.cases["intent"].tolist()

    run = nbw.cross_validate(suite, pipeline, seed=3)

    theirs = cross_val_predict(pipeline, texts, intents, cv=PredefinedSplit(fold_numbers(suite, seed=3)))
    assert run.predictions["intent"].tolist() == theirs.tolist()
    assert (run.status, run.target) == ("success", "Pipeline, 5-fold cross-validation")


@given(st.lists(st.integers(1, 25), min_size=1, max_size=6), st.integers(2, 7), st.integers(0, 9))
def test_every_fold_gets_its_share_of_each_intent_and_of_the_whole(sizes, folds, seed):
    intents = np.repeat([f"i{number}" for number in range(len(sizes))], sizes)

    numbers = fold_numbers(suite_of(intents.tolist()), folds, seed)

    for part in [numbers, *(numbers[intents == intent] for intent in set(intents))]:
        assert np.ptp(np.bincount(part, minlength=folds)) <= 1


def test_the_seed_decides_the_cut():
    suite = suite_of(["a", "b"] * 20)

    assert (
        fold_numbers(suite).tolist() == fold_numbers(suite).tolist() != fold_numbers(suite, seed=1).tolist()
    )


def test_a_model_that_only_remembers_gains_nothing_from_copies_or_conversations():
    texts = [f"where is {unlike(number)} going" for number in range(10)]
    suite = suite_of(
        ["a"] * 30, [*texts, *map(str.upper, texts), *(text.replace("where", "wehre") for text in texts)]
    )

    def remember(train):
        seen = {text.lower().split()[2] for text in train.cases["text"]}
        return lambda text: "a" if text.lower().split()[2] in seen else None

    assert nbw.score(nbw.cross_validate(suite, remember)).summary["accuracy"] == 0
    talks = suite_of([None] * 12, expected_response="Yes", conversation=list("aabbccddeeff"))
    assert (fold_numbers(talks)[::2] == fold_numbers(talks)[1::2]).all()


def test_each_model_is_asked_before_the_next_is_trained_and_an_interrupted_run_resumes():
    events = []

    def deploy(train):
        if events == ["train", "ask", "ask"]:
            events.append("stop")
            raise KeyboardInterrupt
        events.append("train")
        return lambda text: events.append("ask") or "a"

    stopped = nbw.cross_validate(suite_of(["a"] * 4), deploy, folds=2)
    finished = nbw.cross_validate(stopped.suite, deploy, folds=2, resume=stopped)

    assert (stopped.status, finished.status) == ("partial", "success")
    assert events == ["train", "ask", "ask", "stop", "train", "ask", "ask"]


def test_what_cannot_be_learnt_and_tested_is_said():
    with pytest.warns(UserWarning, match="1 label .* 'lone'"):
        nbw.cross_validate(suite_of(["a", "A ", "lone"]), lambda train: str.upper)
    with pytest.raises(nbw.SuiteError, match="two different utterances"):
        nbw.cross_validate(suite_of(["a", "b"], ["hello", "Hello!"]))
    with pytest.raises(nbw.TargetError, match="can't be trained"):
        nbw.cross_validate(suite_of(["a", "a"]), "rasa")
    with pytest.raises(ValueError, match="seed must be"):
        nbw.cross_validate(suite_of(["a", "a"]), seed=None)


PARCELS = "text,intent\n" + "".join(
    f"{start} {words},{intent}\n"
    for start in ("good morning", "quick question", "sorry to bother you", "one more thing", "hello again")
    for words, intent in [("track parcel", "track"), ("refund money", "refund")]
)


def test_the_command_and_the_dashboard_cross_validate_the_built_in_model(workspace, folder):
    (folder / "nlu-batch.toml").unlink()
    (file := folder / "parcels.csv").write_text(PARCELS)
    summary = json.loads(CliRunner().invoke(main, ["cross-validate", str(file), "--json"]).stdout)

    workspace.add_suite(file)
    visitor = Visitor(workspace)
    chosen = visitor.ask("runs.offer", suite=1)["chosen"]
    [run] = visitor.ask("runs.start", suite=1, **chosen)

    assert (summary["cases"], summary["accuracy"], chosen["target"]) == (10, 1, "cross-validation")
    assert nbw.score(workspace.wait(run)).summary == summary
