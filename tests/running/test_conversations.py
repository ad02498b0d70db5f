import asyncio
import os
import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import rows


def talks(*turns):
    """Return a suite in which "a1" is a turn of the conversation "a", and expects "re a1"."""
    expected = [f"re {turn}" for turn in turns]
    cases = {"text": turns, "expected_response": expected, "conversation": [turn[0] for turn in turns]}
    return nbw.Suite(pd.DataFrame(cases), methods=("exact_match",))


class Agent:
    def __init__(self, trouble=None):
        self.trouble, self.heard = trouble or {}, []

    def __call__(self, text, context):
        self.heard.append((text, context))
        if text in self.trouble:
            raise self.trouble.pop(text)
        return f"re {text}"

    def texts(self):
        return [text for text, _ in self.heard]


def test_a_bare_string_is_the_answer_only_where_nothing_else_is_tested():
    suite = talks("a1")
    assert rows(nbw.run_suite(suite, lambda text: " hi\n").predictions, "intent", "response") == [
        (None, " hi\n")
    ]
    suite.cases["intent"] = "greet"
    assert rows(nbw.run_suite(suite, lambda text: "hi").predictions, "intent", "response") == [("hi", None)]


def test_turns_go_in_order_each_conversation_on_its_own():
    agent = Agent()

    async def slow(text, context):
        await asyncio.sleep(random.Random(text).random() / 50)
        return agent(text, context)

    run = nbw.run_suite(talks("a1", "b1", "a2", "c1", "b2", "a3"), slow)
    assert nbw.score(run).summary["pass_rate"] == 1
    told = dict(agent.heard)
    assert told["a3"]["turns"] == (("a1", "re a1"), ("a2", "re a2"))
    assert [text for text in sorted(told) if told[text]["is_last_turn"]] == ["a3", "b2", "c1"]
    assert len({(text[0], context["conversation"]) for text, context in agent.heard}) == 3
    assert len({context["conversation"] for context in told.values()}) == 3


def test_the_same_words_in_another_conversation_are_another_case():
    def id_of_yes(*turns):
        cases = pd.DataFrame({"text": [*turns, "yes"], "expected_response": "ok", "conversation": "1"})
        return nbw.Suite(cases).cases["id"].iat[-1]

    assert len({id_of_yes(), id_of_yes("Delete it?"), id_of_yes("Keep it?"), id_of_yes("Keep it?")}) == 3


@pytest.mark.parametrize("trouble", [TimeoutError(), KeyboardInterrupt()], ids=["timeout", "interrupt"])
def test_a_turn_is_never_resent_until_an_explicit_retry_replays_its_conversation(trouble):
    suite, agent = talks("a1", "a2", "a3", "b1"), Agent({"a2": trouble})
    run = nbw.run_suite(suite, agent, retries=3)
    run = nbw.run_suite(suite, agent, resume=run)
    assert agent.texts() == ["a1", "a2", "b1"]
    summary = nbw.score(run).summary
    assert (summary["errors"], summary["pass_rate"]) == (2, 0.5)

    run = nbw.run_suite(suite, agent, resume=run, retry_errors=True)
    assert agent.texts()[3:] == ["a1", "a2", "a3"]
    assert agent.heard[3][1]["conversation"] != agent.heard[0][1]["conversation"]
    assert nbw.score(run).summary["pass_rate"] == 1


def test_an_interrupted_single_question_is_not_resent_either():
    suite, agent = talks("a1", "b1", "c1"), Agent({"b1": KeyboardInterrupt()})
    run = nbw.run_suite(suite, agent, resume=nbw.run_suite(suite, agent))
    assert agent.texts() == ["a1", "b1", "c1"]
    assert "may have reached the agent" in run.predictions["error"][1]


def test_a_turn_added_to_a_finished_conversation_does_not_replay_it_unasked():
    agent = Agent()
    run = nbw.run_suite(talks("a1", "a2"), agent, resume=nbw.run_suite(talks("a1"), agent))
    assert (agent.texts(), run.predictions["error"].count()) == (["a1"], 1)


def test_a_lost_worker_does_not_get_an_agent_asked_twice(tmp_path):
    def agent(text):
        with (tmp_path / "heard").open("a") as log:
            log.write(text + " ")
        return os._exit(1) if text == "a1" else f"re {text}"

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        run = nbw.run_suite(talks("a1", "b1"), agent, executor=pool, concurrency=1)
    assert (tmp_path / "heard").read_text() == "a1 b1 "
    assert run.predictions["error"].notna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("reply", "response"),
    [(42, "42"), (["a", "b"], "a\n\nb"), ({"reply": ["a", "b"]}, "a\n\nb"), (float("nan"), None)],
)
def test_a_number_or_a_list_of_messages_is_an_answer_too(reply, response):
    run = nbw.run_suite(talks("a1"), lambda text: reply)
    assert rows(run.predictions, "intent", "response", "error") == [(None, response, None)]


def test_a_key_among_the_tools_used_is_hidden(monkeypatch):
    monkeypatch.setenv("BOT_KEY", "sk-0123456789")
    run = nbw.run_suite(talks("a1"), lambda text: {"answer": "hi", "tools": ["get(sk-0123456789)"]})
    assert run.predictions["capabilities"][0] == ("get([hidden])",)


def test_a_string_taken_for_the_intent_says_how_to_return_an_answer():
    suite = talks("a1")
    suite.cases["intent"] = "greet"
    assert "`response`" in nbw.score(nbw.run_suite(suite, Agent())).answers["reason"][0]
