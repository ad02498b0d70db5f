"""Baseline on public test sets, whose labels come from the people who published them."""

import pytest

import nlu_batch_widgets as nbw
from tests.targets.measures import calibration_error, entity_f1, in_scope_accuracy


def outcome(data, pattern):
    train, test = (nbw.load_suite(data / "benchmarks" / pattern.format(part)) for part in ("train", "test"))
    return test, nbw.Baseline(train).predict(test.cases["text"].tolist())


def test_banking77_is_accurate_and_calibrated(data):
    test, predictions = outcome(data, "banking77/{}.csv")

    assert in_scope_accuracy(test, predictions) >= 0.91
    assert calibration_error(test, predictions) <= 0.05


def test_clinc150_is_accurate_in_scope(data):
    assert in_scope_accuracy(*outcome(data, "clinc150/{}.csv")) >= 0.92


def test_snips_entities_are_found_exactly(data):
    assert entity_f1(*outcome(data, "snips/{}.json")) >= 0.92


@pytest.mark.parametrize("bot", ["sofmattress", "curekart"])
def test_a_small_training_set_gives_usable_confidences_on_real_messages(data, bot):
    test, predictions = outcome(data, f"hint3/{bot}_{{}}.csv")

    assert in_scope_accuracy(test, predictions) >= 0.7
    assert calibration_error(test, predictions) <= 0.15
