import asyncio
import random
import signal
import threading
import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import rows, suite_of
from tests.running.support import all_right, numbered, right


def answer_of(reply):
    return nbw.run_suite(suite_of("text,intent\nfly to Oslo,book\n"), lambda text: reply)


@pytest.mark.parametrize(
    ("reply", "intent", "confidence"),
    [
        ("book", "book", None),
        (None, None, None),
        ("", None, None),
        (np.int64(3), "3", None),
        (pd.NA, None, None),
        (np.array(["book"]), "book", None),
        (("book", 0.5), "book", 0.5),
        (["book", None], "book", None),
        ([{"label": "book", "score": 0.5}], "book", 0.5),
        (pd.Series({"intent": "book", "probability": 0.5, "error": np.nan}), "book", 0.5),
        (SimpleNamespace(intent="book", confidence=0.5), "book", 0.5),
        ({"intent": "book", "confidence": np.float32(0.5), "text": "echo"}, "book", 0.5),
        ({"label": "book", "score": 0.5}, "book", 0.5),
        ({"intent": {"name": "book", "confidence": 0.5}}, "book", 0.5),
        (nbw.Prediction(ranking={"cancel": 0.2, "book": 0.8}), "book", 0.8),
        (nbw.Prediction("cancel", ranking=[("cancel", 0.2), ("book", 0.8)]), "cancel", 0.2),
        (nbw.Prediction(None, ranking=[("book", 0.2)]), None, None),
    ],
)
def test_what_a_function_may_return(reply, intent, confidence):
    assert rows(answer_of(reply).predictions, "intent", "confidence", "error") == [(intent, confidence, None)]


def test_entities_rankings_and_ties_are_recorded():
    entities = [nbw.Entity("city", 7, 11, role="to"), {"name": "when", "value": {"day": 1}}]
    run = answer_of(nbw.Prediction(["book", "move"], entities=entities, ranking={"b": 0.1, "a": 0.9}))
    assert rows(run.predictions, "intent", "tied_intents") == [("book", ("move",))]
    assert rows(run.entities, "name", "start", "end", "role", "value") == [
        ("city", 7, 11, "to", None),
        ("when", None, None, None, '{"day": 1}'),
    ]
    assert rows(run.rankings, "intent", "confidence") == [("a", 0.9), ("b", 0.1)]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"intnet": "book"}, "'intnet' should be 'intent'"),
        ({"intent": "book", "confidance": 0.1}, "should be 'confidence'"),
        ({"result": "book"}, "its keys are 'result'"),
        ({"intent": "book", "confidence": "high"}, "'high' is not a number"),
        ({"entities": [{"name": "city", "start": 7, "end": 40}]}, "from 7 to 40 in a text of 11"),
        ({"predicted_intent": "book", "entities": []}, "'predicted_intent' should be 'intent'"),
        ({"intent": None, "error": "quota spent"}, "reports an error: quota spent"),
        (nbw.Prediction("book", entities=({}[key] for key in ["city"])), "can't be understood: 'city'"),
        (["book", "move"], "is not an intent's name"),
        ([0.0, 1.0], "is not an intent's name"),
        (0.93, "is not an intent's name"),
    ],
)
def test_a_reply_that_makes_no_sense_is_an_error_and_never_no_intent(reply, cause):
    run = answer_of(reply)
    assert cause in run.predictions["error"][0]
    assert run.status == "failed"


def test_an_exception_makes_its_case_an_error_and_the_run_goes_on():
    def bot(text):
        if text == "2":
            raise ValueError("no model for this")
        if text == "3":
            raise SystemExit
        return right(text)

    run = nbw.run_suite(numbered(5), bot)
    assert rows(run.predictions, "intent", "error")[1:] == [
        ("i1", None),
        (None, "ValueError: no model for this"),
        (None, "SystemExit"),
        ("i4", None),
    ]
    assert run.status == "success with warning"


def test_a_cancelled_call_inside_a_plain_function_loses_no_other_answer():
    def bot(text):
        if text == "2":
            raise asyncio.CancelledError
        return right(text)

    assert nbw.run_suite(numbered(5), bot).predictions["error"].dropna().to_dict() == {2: "CancelledError"}


def test_a_key_that_a_function_echoes_is_hidden_but_an_ordinary_word_is_not(monkeypatch):
    monkeypatch.setenv("BOT_KEY", "sk-0123456789")
    monkeypatch.setenv("DB_PASSWORD", "password")
    run = answer_of({"reason": "sent sk-0123456789", "response": "Your password is sk-0123456789"})
    assert rows(run.predictions, "reason", "response") == [("sent [hidden]", "Your password is [hidden]")]


def test_many_neighbours_failing_alike_do_not_stop_the_run():
    run = nbw.run_suite(numbered(300), lambda text: right(text) if int(text) >= 150 else 1 / 0)
    assert (run.partial, run.predictions["error"].count()) == (False, 150)


def test_a_function_that_always_fails_alike_is_stopped_early_with_the_cause():
    asked = []
    with pytest.raises(nbw.TargetError, match="KeyError: 'BOT_KEY'"):
        nbw.run_suite(numbered(1_000), lambda text: asked.append(text) or {}["BOT_KEY"])
    assert len(asked) < 40


def test_context_goes_to_a_function_that_asks_for_it():
    suite = suite_of({"testCases": [{"input": "yes", "intent": "Q", "parentIntent": "P||Q"}]})
    assert all_right(nbw.run_suite(suite, lambda text, context: context["parent_intent"]))


def test_a_plain_function_runs_on_the_callers_thread_and_may_start_its_own_loop():
    def bot(text):
        assert threading.current_thread() is threading.main_thread()
        return asyncio.run(asyncio.sleep(0, right(text)))

    assert all_right(nbw.run_suite(numbered(3), bot))


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_plain_function_may_start_its_own_loop_in_a_notebook_too():
    async def notebook_cell():
        return nbw.run_suite(numbered(3), lambda text: asyncio.run(asyncio.sleep(0, right(text))))

    assert all_right(asyncio.run(notebook_cell()))


def test_a_client_of_the_notebooks_own_loop_gets_an_error_that_says_what_to_do():
    async def notebook_cell():
        reply = asyncio.get_running_loop().create_future()
        return nbw.run_suite(numbered(1), lambda text: reply)

    assert "Make that object inside the function" in asyncio.run(notebook_cell()).predictions["error"][0]


async def shuffling(text):
    await asyncio.sleep(random.Random(text).random() / 100)
    return right(text)


@pytest.mark.parametrize("bot", [shuffling, lambda text: shuffling(text)])
def test_answers_keep_case_order_inside_a_running_loop_too(bot):
    async def notebook_cell():
        return nbw.run_suite(numbered(60), bot, concurrency=10)

    assert all_right(asyncio.run(notebook_cell()))


def test_concurrency_is_reached_and_not_exceeded():
    together, threads = threading.Barrier(4, timeout=20), set()

    def bot(text):
        threads.add(threading.get_ident())
        together.wait()
        return right(text)

    assert all_right(nbw.run_suite(numbered(4), bot, concurrency=4))
    assert len(threads) == 4


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_an_interrupt_returns_what_has_been_answered(kind):
    def plain(text):
        if text == "20":
            signal.raise_signal(signal.SIGINT)
        return right(text)

    async def awaiting(text):
        if int(text) > 20:
            await asyncio.sleep(60)
        return plain(text)

    run = nbw.run_suite(numbered(500), plain if kind == "plain" else awaiting, concurrency=1)
    assert run.partial
    assert run.predictions["intent"][:20].tolist() == [right(number) for number in range(20)]
    assert not run.predictions["asked"][21:].any()
    assert nbw.score(run).summary["accuracy"] == 1


def test_progress_is_a_bar_or_a_function(capsys):
    nbw.run_suite(numbered(7), right, progress=True)
    assert "7/7" in capsys.readouterr().err
    seen = []
    nbw.run_suite(numbered(7), right, progress=lambda *counts: seen.append(counts))
    assert (seen[-1], seen == sorted(seen)) == ((7, 7), True)
    assert capsys.readouterr().err == ""


def test_the_run_keeps_a_snapshot_of_its_suite_and_each_latency():
    suite = numbered(2)
    run = nbw.run_suite(suite, lambda text: time.sleep(0.02) or right(text))
    suite.cases.loc[0, "intent"] = "changed"
    assert all_right(run)
    assert (run.predictions["latency"] > 0).all()


@pytest.mark.parametrize("target", ["http://localhost", None, nbw.Baseline])
def test_something_that_is_no_target_is_refused(target):
    with pytest.raises(nbw.TargetError, match="Give a"):
        nbw.run_suite(numbered(1), target)
