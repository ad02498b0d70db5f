import json

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets import demo

PARTS = [(demo.suite, demo.SUITE_FILE), (demo.train, demo.TRAIN_FILE)]
ANSWER_PARTS = [(demo.answer_suite, demo.ANSWER_SUITE_FILE), (demo.answer_train, demo.ANSWER_TRAIN_FILE)]


@pytest.mark.parametrize(("load", "path"), PARTS)
def test_every_case_loads_with_nothing_to_repair(load, path):
    suite = load()

    assert suite.cases["text"].tolist() == [case["text"] for case in json.loads(path.read_bytes())]
    assert suite.problems.empty


@pytest.mark.parametrize(("load", "path"), PARTS + ANSWER_PARTS)
def test_the_data_says_where_it_came_from_and_how_big_it_is(load, path):
    suite = load()

    assert "model-written" in suite.name
    assert "model-labelled" in suite.description
    assert (
        f"`{path.name}` | `demo.{load.__name__}()` | {len(suite)}" in path.with_name("README.md").read_text()
    )


@pytest.mark.parametrize("parts", [PARTS, ANSWER_PARTS])
def test_no_utterance_is_repeated_within_or_between_the_files(parts):
    texts = [text.casefold().strip("?!. ") for load, _ in parts for text in load().cases["text"]]

    assert len(set(texts)) == len(texts)


def test_both_files_cover_the_same_intents_and_entities():
    suite, train = demo.suite(), demo.train()

    assert set(suite.intent_names) == set(train.intent_names) > {"None", "BookTicket"}
    assert set(suite.entities["name"]) == set(train.entities["name"])
    assert set(suite.entities["parent"].dropna()) == {"Passengers"}


def test_nested_labels_cover_the_right_words():
    suite = demo.suite()
    [case] = suite.cases.index[suite.cases["text"].str.endswith("🎉")]
    labels = suite.entities[suite.entities["case"] == case]

    covered = {
        label.name: suite.cases["text"][case][label.start : label.end] for label in labels.itertuples()
    }

    assert covered == {
        "Passengers": "two adults",
        "Count": "two",
        "PassengerType": "adults",
        "Destination": "Edinburgh",
        "Date": "Saturday",
    }


def test_editing_the_demo_does_not_change_the_next_copy():
    edited = demo.suite()
    edited.cases.loc[0, "text"] = "edited"

    assert demo.suite().cases["text"][0] != "edited"


@pytest.mark.filterwarnings("error")
def test_the_answer_demo_needs_no_model_and_has_passes_and_failures_by_each_method():
    suite, train = demo.answer_suite(), demo.answer_train()

    report = nbw.score(nbw.run_suite(suite, nbw.Baseline(train), progress=False))

    assert suite.problems.empty
    assert train.problems.empty
    assert (report.summary["errors"], report.summary["invalid"]) == (0, 0)
    assert (report.methods[["passed", "failed"]] > 0).all(axis=None)


def test_the_expected_answers_pass_their_own_checks():
    suite = demo.answer_suite()

    report = nbw.score(nbw.Run(suite, suite.cases[["expected_response"]].set_axis(["response"], axis=1)))

    assert report.summary["passed"] == 60
