import asyncio
import threading
import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.formats.support import rows, suite_of
from tests.running.support import all_right, numbered, right


def rich(text):
    return nbw.Prediction(ranking={right(text): 0.9, "other": 0.1}, entities=[nbw.Entity("n", value=text)])


@settings(max_examples=20)
@given(st.integers(0, 11), st.sets(st.integers(0, 11)))
def test_resuming_then_retrying_gives_the_clean_run_and_asks_nothing_twice(stop_at, failing):
    def first_try(text):
        if int(text) == stop_at:
            raise KeyboardInterrupt
        return 1 / 0 if int(text) in failing else rich(text)

    suite, asked = numbered(12), []
    stopped = nbw.run_suite(suite, first_try)
    resumed = nbw.run_suite(suite, lambda text: asked.append(int(text)) or rich(text), resume=stopped)
    assert asked == list(range(stop_at, 12))
    asked.clear()
    run = nbw.run_suite(
        suite, lambda text: asked.append(int(text)) or rich(text), resume=resumed, retry_errors=True
    )
    assert asked == sorted(number for number in failing if number < stop_at)
    clean = nbw.run_suite(suite, rich)
    assert run.status == "success"
    assert run.entities.equals(clean.entities)
    assert run.rankings.equals(clean.rankings)
    assert nbw.score(run).summary == nbw.score(clean).summary


def test_after_an_edit_only_new_and_reworded_cases_are_asked(tmp_path):
    nbw.run_suite(suite_of("id,text,intent\na,1,x\nb,2,x\nc,3,x\n"), rich).save(tmp_path / "run.nlurun")
    edited, asked = suite_of("id,text,intent\nd,4,i4\nc,3,i3\na,10,i10\n"), []
    earlier = nbw.load_run(tmp_path / "run.nlurun")
    run = nbw.run_suite(edited, lambda text: asked.append(text) or rich(text), resume=earlier)
    assert asked == ["4", "10"]
    assert all_right(run)
    assert rows(run.entities, "case", "value") == [(0, "4"), (1, "3"), (2, "10")]


def test_cancelling_keeps_the_answers_and_gives_no_report_file(tmp_path):
    cancel, asked = threading.Event(), []

    def bot(text):
        asked.append(text)
        if text == "5":
            cancel.set()
        time.sleep(0.01)
        return right(text)

    run = nbw.run_suite(numbered(2_000), bot, cancel=cancel)
    assert (run.status, run.predictions["asked"].sum()) == ("cancelled", len(asked))
    with pytest.raises(nbw.SuiteError, match="Resume it"):
        nbw.score(run).save(tmp_path / "report.csv")


def test_a_function_is_asked_again_only_if_told_to():
    def flaky(text):
        tries[text] += 1
        return right(text) if tries[text] > 1 else 1 / 0

    tries = Counter()
    assert nbw.run_suite(numbered(2), flaky).status == "failed"
    tries.clear()
    assert all_right(nbw.run_suite(numbered(2), flaky, retries=1))


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_a_call_that_hangs_times_out_and_holds_up_no_other(kind):
    released = threading.Event()

    def plain(text):
        return released.wait() if text == "1" else right(text)

    async def awaiting(text):
        return await asyncio.sleep(600 * (text == "1"), right(text))

    run = nbw.run_suite(numbered(4), plain if kind == "plain" else awaiting, timeout=1, concurrency=1)
    released.set()
    assert run.predictions["error"].dropna().to_dict() == {
        1: "No answer within 1 s. To fix: If it needs longer, raise timeout."
    }


def test_a_rate_spaces_the_calls():
    starts = []
    nbw.run_suite(numbered(11), lambda text: starts.append(time.monotonic()), rate=20, concurrency=8)
    assert max(starts) - min(starts) > 0.4


def test_latency_is_given_as_percentiles_of_the_answered_calls(samples):
    run = nbw.run_suite(numbered(102), lambda text: 1 / 0 if text == "101" else "a")
    run.predictions["latency"] = [number / 1000 for number in range(101)] + [30]
    assert run.latency == pytest.approx({"p50": 0.05, "p90": 0.09, "p95": 0.095, "p99": 0.099})
    assert "50 / 90 / 95 / 99 ms" in repr(nbw.score(run))
    assert nbw.load_run(samples / "ten_predictions.csv").latency == {}


def test_a_key_in_a_functions_exception_is_hidden(monkeypatch):
    monkeypatch.setenv("BOT_API_KEY", "sk-live-0123456789")
    run = nbw.run_suite(numbered(1), lambda text: int("https://bot?key=sk-live-0123456789"))
    assert "0123456789" not in run.predictions["error"][0]


@pytest.mark.parametrize(
    "options", [{"concurrency": 0}, {"rate": -1}, {"timeout": "5"}, {"retry_errors": True}]
)
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        nbw.run_suite(numbered(1), right, **options)
