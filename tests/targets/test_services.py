"""What holds for every live target."""

import pickle
import subprocess
import sys

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets import targets
from nlu_batch_widgets.targets import CLU, Http, Kore, OpenAIChat, Rasa
from tests.mocks import CLUMock, JsonMock, KoreMock, OpenAIMock, RasaMock, faults
from tests.targets.live import MOCKS, client, error_from, flights, intents, run_on, spans

URL = "http://127.0.0.1:1"


@pytest.mark.parametrize("mock", MOCKS)
def test_intents_and_no_intent_come_back_in_order(mock):
    cases = {"fly away": "book", "hello": "greet", "sing": "None"}

    run = run_on(mock(), cases, name="support", version="published", intents=["cancel"])

    assert intents(run) == ["book", "greet", None]
    assert (run.target, run.version, run.known_intents) == ("support", "published", ("cancel",))
    assert nbw.score(run).summary["accuracy"] == 1


@pytest.mark.parametrize("mock", [CLUMock, JsonMock, OpenAIMock, RasaMock])
def test_offsets_survive_leading_spaces_emoji_and_accents(mock):
    run = run_on(mock(), ["  fly to Oslo ", "👩‍👩‍👧 cafe\u0301 fly Bern"], entities=["city"])

    assert spans(run) == [("city", "Oslo"), ("city", "Bern")]


@pytest.mark.parametrize("mock", MOCKS)
@pytest.mark.parametrize(
    "body", ["{}", "[]", "null", '{"error": "busy"}', '{"intent": {"na', "", b"\xff\xfe"]
)
def test_a_200_that_is_not_an_answer_is_an_error(mock, body):
    error = error_from(mock(interfere=faults.always(faults.reply(200, body))))

    assert any(words in error for words in ("wrong shape", "not JSON", "an error: busy"))


def test_an_empty_kore_response_is_an_error():
    assert "neither result nor finalResolver" in error_from(KoreMock(lambda text: {}))


@pytest.mark.parametrize(
    ("mock", "settings", "words"),
    [
        (RasaMock(token="right"), {"token": "wrong"}, ["401", "not authenticated", "--auth-token"]),
        (RasaMock(has_model=False), {}, ["409", "No agent loaded", "--model"]),
        (KoreMock(), {"client_id": "cs-other"}, ["401", "Invalid SDK credentials", "client_id"]),
        (KoreMock(), {"bot_id": "st-other"}, ["404", "Bot not found", "bot_id"]),
        (CLUMock(), {"key": "wrong-key"}, ["401", "invalid subscription key", "belongs to the resource"]),
        (CLUMock(), {"deployment": "live"}, ["404", "can't be found", "is deployed"]),
        (CLUMock(quota=0), {}, ["403", "call volume quota", "quota is spent"]),
        (OpenAIMock(), {"key": "wrong-key"}, ["401", "Incorrect API key", "key_env"]),
        (OpenAIMock(), {"model": "huge"}, ["404", "does not exist", "Check model"]),
        (OpenAIMock(reasoning=True), {}, ["400", "temperature", "parameters"]),
        (
            OpenAIMock(interfere=faults.always(faults.reply(429, {"error": {"type": "insufficient_quota"}}))),
            {},
            ["429", "billing"],
        ),
        (
            JsonMock(interfere=faults.always(faults.reply(404, "<style>p{}</style><p>No such <b>page</b>"))),
            {},
            ["404 Not Found: No such page. To fix: Check url"],
        ),
    ],
)
def test_a_fault_in_the_settings_stops_the_run_with_its_cause_and_fix(mock, settings, words):
    with pytest.raises(nbw.TargetError) as raised:
        run_on(mock, flights(200), **settings)

    assert [word for word in words if word not in str(raised.value)] == []
    assert len(mock.calls) < 30
    assert len({call.body for call in mock.calls}) == len(mock.calls)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Rasa(), "url is missing"),
        (lambda: Rasa("localhost:5005"), "whole http"),
        (lambda: Rasa("ftp://127.0.0.1"), "whole http"),
        (lambda: Rasa("http://127.0.0.1:port"), "whole http"),
        (lambda: Rasa(URL, tokenenv="A"), "Did you mean token_env?"),
        (lambda: Rasa(URL, token_env="NO_SUCH_VARIABLE"), "NO_SUCH_VARIABLE is not set"),
        (lambda: Rasa(URL, token="a", token_env="A"), "not both"),
        (lambda: Rasa(URL, token="two\nlines"), "line break"),
        (lambda: Rasa(URL, version="draft"), '"development" or "published"'),
        (lambda: Rasa(URL, concurrency=0), "from 1 to 1,000"),
        (lambda: Rasa(URL, concurrency=True), "from 1 to 1,000"),
        (lambda: Rasa(URL, rate="fast"), "calls a second"),
        (lambda: Rasa(URL, rate=float("nan")), "calls a second"),
        (lambda: Rasa(URL, timeout=-1), "seconds"),
        (lambda: Rasa(URL, intents="greet"), "list of names"),
        (lambda: Kore(URL, bot_name="b", token="t"), "bot_id is missing"),
        (lambda: Kore(URL, bot_id="a", bot_name="b"), "client_id and secret_env"),
        (lambda: Kore(URL, bot_id="a", bot_name="b", secret="s"), "client_id is missing"),
        (lambda: Rasa(URL, secret="ssh-rsa AAAAB3"), "shared one"),
        (lambda: CLU(URL, project="p", deployment="d"), "key_env"),
        (lambda: OpenAIChat(URL), "model is missing"),
        (lambda: OpenAIChat(URL, model="m", parameters={"stream": True}), "can't set stream"),
        (lambda: Http(URL, method="DELETE"), "GET, POST or PUT"),
        (lambda: Http(URL, method="GET"), "never sends the utterance"),
        (lambda: Http(URL, body={"q": "{text}"}), "never sends the utterance"),
        (lambda: Http(URL, body={"q": "{{txt}}"}), "placeholder 'txt'"),
        (lambda: Http(URL + "/{{text}}"), "only {{session}}"),
        (lambda: Http(URL, headers={"X-Key": "{{key}}"}), "key_env"),
        (lambda: Http(URL, key="k"), "never sent"),
        (lambda: Http(URL, headers={"X Key": "a"}), "doesn't allow"),
        (lambda: Http(URL, response={"intnet": "a"}), "Did you mean intent?"),
        (lambda: Http(URL, response={"intent": "a..b"}), "must be a path"),
        (lambda: Http(URL, response={"intent": "a", "unit": "bytes"}), "utf-16"),
        (lambda: Http("http://me:pw@127.0.0.1:1", token="t"), "Keep one"),
    ],
)
def test_bad_settings_are_refused_before_any_call(make, words):
    with pytest.raises(nbw.TargetError) as raised:
        make()

    assert words in str(raised.value)


def test_only_kore_has_a_published_version_of_its_own():
    assert [kind for kind, service in targets.SERVICES.items() if service.has_published_version] == ["kore"]


@pytest.mark.parametrize("mock", MOCKS)
def test_a_target_can_be_sent_to_another_process(mock):
    with mock() as server:
        copy = pickle.loads(pickle.dumps(client(server)))

        assert intents(nbw.run_suite(flights(1), copy)) == ["book"]


def test_running_a_function_loads_no_http_library():
    script = (
        "import sys, nlu_batch_widgets as nbw\n"
        "assert 'rasa' in list(nbw.targets.SERVICES)\n"
        "nbw.run_suite(nbw.demo.suite(), str.strip)\n"
        "print('aiohttp' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
