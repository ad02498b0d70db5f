"""What holds for every target that answers, and what Rasa, OpenAIChat and Http add to it."""

import datetime

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import OpenAIChat
from tests.mocks import CLUMock, DirectLineMock, JsonMock, KoreMock, OpenAIMock, RasaMock, faults
from tests.mocks.openai import calling
from tests.targets.live import client, flights, questions, talk

AGENTS = [DirectLineMock, JsonMock, OpenAIMock, RasaMock]
TOOLS = [
    {"name": "weather", "parameters": {"type": "object"}},
    {"type": "function", "function": {"name": "book"}},
]
HTTP = {"method": "PUT", "body": {"chat": "{{messages}}"}, "response": {"answer": "said"}}


def agent_of(kind, **options):
    """Return a mock that repeats what it has heard, and the settings for its client."""
    if kind is not JsonMock:
        return kind(**options), {}

    def reply(call):
        return {"said": " + ".join(each["content"] for each in call.json["chat"] if each["role"] == "user")}

    return JsonMock(reply=reply, **options), HTTP


def is_risky(call):
    return b"risky" in call.body


@pytest.mark.parametrize("kind", AGENTS)
def test_each_conversation_has_its_own_history(kind):
    mock, settings = agent_of(kind)

    said = talk(mock, questions(["a", "b", "c"], "d", ["a", "e"]), **settings)

    assert said["response"].tolist() == ["a", "a + b", "a + b + c", "d", "a", "a + e"]
    assert said["capabilities"].isna().all()


@pytest.mark.parametrize("kind", AGENTS)
@pytest.mark.parametrize(
    "fault",
    [
        faults.reset,
        faults.stall,
        faults.reply(502),
        faults.broken_json,
        faults.reply(307, "", {"Location": "/b"}),
    ],
)
def test_a_turn_that_may_have_arrived_is_never_sent_again(kind, fault):
    mock, settings = agent_of(kind, interfere=faults.only(is_risky, faults.first(fault)))

    said = talk(mock, questions(["a", "risky", "c"]), timeout=1 if fault is faults.stall else 30, **settings)

    assert said["error"].notna().tolist() == [False, True, True]
    assert sum(map(is_risky, mock.calls)) == 1


@pytest.mark.parametrize("kind", AGENTS)
@pytest.mark.parametrize(("status", "is_safe"), [(429, False), (502, True)])
def test_a_turn_that_was_turned_away_or_is_safe_is_sent_again_after_its_history(kind, status, is_safe):
    fault = faults.reply(status, headers={"Retry-After": "0.01"})
    mock, settings = agent_of(kind, interfere=faults.only(is_risky, faults.first(fault)))

    said = talk(mock, questions(["a", "risky"]), safe_to_retry=is_safe, **settings)

    assert said["response"].tolist() == ["a", "a + risky"]


@pytest.mark.parametrize("kind", [*AGENTS, CLUMock, KoreMock])
def test_only_an_agent_that_is_not_safe_may_act(kind):
    with kind() as mock:
        assert client(mock).may_act(questions("hi")) == (kind in AGENTS)
        assert not client(mock).may_act(flights(1))
        assert kind not in AGENTS or not client(mock, safe_to_retry=True).may_act(questions("hi"))


@pytest.mark.parametrize("kind", [CLUMock, JsonMock, KoreMock, DirectLineMock])
def test_a_target_says_what_it_can_not_be_tested_on_before_any_call(kind):
    suite, words = (flights(1), "reports none") if kind is DirectLineMock else (questions("hi"), "gives none")
    mock = kind()

    with pytest.raises(nbw.TargetError, match=words):
        talk(mock, suite)
    assert mock.calls == []
    with pytest.warns(UserWarning, match=words):
        assert pd.isna(talk(kind(), questions("fly", intent="book"))["error"][0])


@pytest.mark.parametrize("kind", [OpenAIMock, RasaMock])
def test_a_mixed_suite_gets_labels_and_answers_and_a_failed_label_is_retried(kind):
    mock = kind(interfere=faults.first(faults.reply(503)))

    said = talk(mock, questions(["fly", "hello"], intent=["book", "greet"]))

    assert said[["intent", "response"]].to_numpy().tolist() == [["book", "fly"], ["greet", "fly + hello"]]


def test_rasa_gets_the_variables_and_reports_the_actions_of_each_turn():
    mock = RasaMock(token="the-token")

    said = talk(mock, questions(["a", "b"], expected_capabilities="x"), {"tier": 2}, token="the-token")

    assert list(map(list, said["capabilities"])) == [["utter_a"], ["utter_b"]]
    assert mock.calls[0].json["metadata"] == {"tier": 2}


def test_rasas_answer_stands_when_its_tracker_is_closed():
    said = talk(RasaMock(token="the-token"), questions("hi", expected_capabilities="x"))

    assert (said["response"][0], said["capabilities"][0]) == ("hi", None)
    assert "401" in said["reason"][0]


@pytest.mark.parametrize(
    ("reply", "column", "expected"),
    [
        ("One.\n\nTwo.", "response", "One.\n\nTwo."),
        ([{"custom": {"map": 1}}], "response", '{"custom":{"map":1}}'),
        ([], "error", "Rasa sent no reply"),
    ],
)
def test_rasas_messages_become_one_answer(reply, column, expected):
    assert talk(RasaMock(agent=lambda said: reply))[column][0].startswith(expected)


@pytest.mark.parametrize(
    ("variables", "prompt"), [({"region": "{{x}}"}, "Serve alice: {{x}}."), (None, "Serve : .")]
)
def test_a_system_prompt_takes_the_profiles_variables(variables, prompt):
    mock = OpenAIMock()

    talk(mock, variables=variables, instructions="Serve {{profile.name}}: {{profile.region}}.")

    assert mock.calls[0].json["messages"][0] == {"role": "system", "content": prompt}


def test_a_variable_that_the_profile_lacks_is_an_error():
    mock = OpenAIMock()

    assert "no such variable" in talk(mock, variables={}, system_prompt="{{profile.region}}")["error"][0]
    assert mock.calls == []


def weather_agent(messages):
    return f"It is {messages[-1]['content']}" if messages[-1]["role"] == "tool" else calling("weather")


def test_a_tool_call_with_no_result_ends_the_turn():
    mock = OpenAIMock(agent=lambda messages: calling("weather", "book"))

    said = talk(mock, tools=TOOLS, tool_results={"weather": "Sunny."})

    assert list(said["capabilities"][0]) == ["weather", "book"] and pd.isna(said["response"][0])
    assert 'book({"city": "Oslo"})' in said["reason"][0]
    [call] = mock.calls
    assert [tool["function"]["name"] for tool in call.json["tools"]] == ["weather", "book"]


def test_a_canned_result_lets_the_model_go_on_and_is_a_source():
    mock = OpenAIMock(agent=weather_agent, interfere=faults.first(None, faults.reply(429)))

    said = talk(mock, tools=TOOLS, tool_results={"weather": {"degrees": 7}})

    assert (said["response"][0], list(said["sources"][0])) == ('It is {"degrees":7}', ['{"degrees":7}'])
    assert [len(call.json["messages"]) for call in mock.calls] == [1, 3, 3]


def test_a_model_that_calls_no_tool_used_none_and_one_that_never_stops_is_an_error():
    looping = OpenAIMock(agent=lambda messages: calling("book"))

    assert list(talk(OpenAIMock(), tools=TOOLS)["capabilities"][0]) == []
    assert "still calling tools" in talk(looping, tools=TOOLS, tool_results={"book": "ok"})["error"][0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"tools": [{"description": "x"}]}, "each have a name"),
        ({"tools": TOOLS, "tool_results": {"wether": "x"}}, "the tools are: weather, book"),
        ({"tools": TOOLS, "tool_results": {"book": print}}, "ever executed"),
    ],
)
def test_bad_tools_are_refused(settings, words):
    with pytest.raises(nbw.TargetError, match=words):
        OpenAIChat("http://127.0.0.1:1", model="m", **settings)


def test_http_sends_the_conversation_and_the_profile():
    mock = JsonMock(reply={"said": "ok"})
    body = {"q": "{{text}}", "id": "{{conversation}}", "before": "{{turns}}", "user": "{{variables}}"}
    settings = {"body": body, "headers": {"X-Tier": "{{profile.tier}}"}, "response": {"answer": "said"}}
    variables = {"tier": 2, "since": datetime.date(2020, 1, 31)}

    talk(mock, questions(["a", "b"], "c"), variables, concurrency=1, **settings)

    first, second, other = (call.json for call in mock.calls)
    assert first["id"] == second["id"] != other["id"]
    assert (first["before"], second["before"]) == ([], [{"question": "a", "answer": "ok"}])
    assert (first["user"], mock.calls[0].headers["X-Tier"]) == ({"tier": 2, "since": "2020-01-31"}, "2")


def test_http_warns_when_the_bot_can_not_tell_conversations_apart():
    with pytest.warns(UserWarning, match="belong to one conversation"):
        talk(JsonMock(reply={"said": "ok"}), questions(["a", "b"]), response={"answer": "said"})


@pytest.mark.parametrize(
    ("tools", "used"), [({"tools": [{"id": "faq"}, "crm"]}, ["faq", "crm"]), ({"tools": []}, []), ({}, None)]
)
def test_http_reads_answers_capabilities_and_sources(tools, used):
    reply = {
        "out": [{"text": "One."}, {"image": "x"}, {"text": "Two."}],
        "docs": [{"text": "Passage."}],
        **tools,
    }
    paths = {"answer": "out", "capabilities": "tools?", "capability_name": "id", "sources": "docs"}

    [said] = talk(JsonMock(reply=reply), response=paths).itertuples()

    assert (said.response, list(said.sources)) == ("One.\n\nTwo.", ["Passage."])
    assert (None if said.capabilities is None else list(said.capabilities)) == used
