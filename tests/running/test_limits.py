"""What one reply may hold, and functions that never return."""

import threading
from functools import reduce

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.running import threads
from tests.running.support import numbered, right


class UnspeakableError(Exception):
    def __str__(self):
        raise ValueError


def nested(depth):
    return reduce(lambda inner, _: [inner], range(depth), 1)


def run_with(reply):
    """The second of three cases gets this reply."""
    return nbw.run_suite(numbered(3), lambda text: reply() if text == "1" else right(text))


def fail():
    raise UnspeakableError


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda: {"entities": iter(lambda: {"name": "a", "value": 1}, None)}, "more than 1,000 entities"),
        (lambda: {"entities": [{"name": "a", "value": nested(33)}]}, "nested more than 32"),
        (lambda: {"intent": "a", "details": {"i1": {"scores": 5}}}, "must be a dict"),
        (lambda: ("a", 1e308), "too large"),
        (lambda: "a" * 1_001, "more than 1,000 characters"),
        (fail, "UnspeakableError"),
    ],
)
def test_a_reply_past_a_limit_is_one_error(reply, words):
    run = run_with(reply)

    assert words in run.predictions["error"][1]
    assert nbw.score(run).summary["errors"] == 1


def test_a_reply_at_the_limits_is_kept():
    run = run_with(lambda: {"entities": [{"name": "a", "value": nested(32)}] * 1_000})

    assert len(run.entities) == 1_000


def test_only_the_best_of_a_huge_ranking_are_kept():
    run = run_with(lambda: {"ranking": {f"c{score}": score for score in range(5_000)}})

    assert run.rankings["confidence"].tolist() == list(range(4_999, 3_999, -1))


def test_a_function_that_starts_to_hang_stops_the_run_and_leaves_few_threads(monkeypatch):
    monkeypatch.setattr(threads, "MOST_HUNG_CALLS", 3)
    released, hung = threading.Event(), []

    def bot(text):
        if text != "0":
            hung.append(text)
            released.wait()
        return right(text)

    with pytest.warns(UserWarning, match="No answer within"):
        run = nbw.run_suite(numbered(500), bot, timeout=0.2, concurrency=10)
    released.set()

    assert run.status == "failed" and len(hung) == 13


@pytest.mark.parametrize("pace", [{"concurrency": 1_001}, {"timeout": float("inf")}, {"rate": float("nan")}])
def test_a_pace_that_cannot_be_kept_is_refused(pace):
    with pytest.raises(ValueError, match="must be"):
        nbw.run_suite(numbered(1), right, **pace)
