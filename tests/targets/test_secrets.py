import base64
import html
import json
import logging
import string
import traceback
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import Http, Rasa
from nlu_batch_widgets.targets.secrets import Secrets, without_secrets
from tests.mocks import CLUMock, JsonMock, KoreMock, OpenAIMock, RasaMock, faults
from tests.targets.live import client, error_from, flights, run_on

KEY = 'Zq7Wx9/Yv3+Kp5"Rt1<Mn8=Hj4Gd6Fs2Lb0'
SPELLINGS = [
    str,
    repr,
    html.escape,
    quote,
    quote_plus,
    lambda key: quote(quote(key, safe=""), safe=""),
    json.dumps,
    lambda key: json.dumps(key).replace("/", "\\/").replace("+", "\\u002B"),
    lambda key: json.dumps(json.dumps(key)),
]


def leaks(text):
    return [part for part in ("Zq7W", "Yv3", "Kp5", "Mn8", "2Lb0") if part in text]


def everything_in(run):
    return "".join(frame.to_csv() for frame in (run.predictions, run.entities, run.rankings)) + repr(run)


@given(st.text(string.printable[:95] + "é🔑", min_size=2), st.sampled_from(SPELLINGS))
def test_any_key_is_hidden_in_any_spelling(middle, spell):
    key = f"Zq7W{middle}2Lb0"
    secrets, said = Secrets([key]), f"bad key {spell(key)}!"

    assert secrets.may_be_in(said.encode())
    assert secrets.hide(said).replace("\\", "").replace('"', "").replace("'", "") == "bad key [hidden]!"


@pytest.mark.parametrize(
    ("mock", "setting"),
    [(CLUMock, "key"), (JsonMock, "token"), (KoreMock, "secret"), (OpenAIMock, "key"), (RasaMock, "token")],
)
def test_an_echoed_key_is_in_no_error_log_repr_or_traceback(mock, setting, monkeypatch, caplog):
    monkeypatch.setenv("BOT_LOGIN", KEY)
    caplog.set_level(logging.DEBUG)
    tokens = []

    def echo(call):
        tokens.append(call.headers.get("auth", KEY))
        return faults.reply(401, {"message": f"{tokens[-1]} {call.url} {KEY}"})

    with mock(interfere=echo) as server, pytest.raises(nbw.TargetError) as raised:
        target = client(server, **{setting: None, f"{setting}_env": "BOT_LOGIN"})
        nbw.run_suite(flights(30), target)

    shown = [
        *traceback.format_exception(raised.value),
        everything_in(raised.value.run),
        repr(target),
        caplog.text,
    ]
    assert leaks("".join(shown)) == []
    assert "[hidden]" in str(raised.value) and "eyJ" not in "".join(shown)


@pytest.mark.parametrize("status", [200, 400])
def test_shortening_a_message_never_leaves_half_a_key(status):
    cuts = [faults.reply(status, "x" * length + KEY) for length in range(270, 300, 5)]

    run = run_on(JsonMock(interfere=faults.first(*cuts)), flights(len(cuts)), token=KEY)

    assert run.status == "failed"
    assert leaks(everything_in(run)) == []


def test_a_key_in_a_broken_http_reply_is_not_shown():
    mock = RasaMock(interfere=faults.always(faults.raw(f"{KEY} {'x' * 9_000}\r\n\r\n".encode())))

    assert leaks(error_from(mock, token=KEY)) == []


def test_a_key_in_a_redirect_is_not_shown():
    with JsonMock() as other:
        there = f"{other.url}/{quote(KEY)}?token={quote(KEY)}"
        mock = RasaMock(interfere=faults.always(faults.reply(302, "", {"Location": there})))

        assert leaks(error_from(mock, token=KEY)) == []


@pytest.mark.parametrize("escape_everything", [False, True])
def test_a_key_in_a_good_reply_is_hidden(escape_everything):
    body = json.dumps({"a": "KEY", "b": {"KEY": 0.5}, "c": {"city": {"deep": ["KEY"]}}, "d": quote(KEY)})
    spelled = "".join(f"\\u{ord(each):04x}" for each in KEY) if escape_everything else json.dumps(KEY)[1:-1]
    mock = JsonMock(interfere=faults.always(faults.reply(200, body.replace("KEY", spelled))))

    run = run_on(mock, token=KEY, response={"intent": "a", "ranking": "b", "entities": "c", "answer": "d"})

    assert run.predictions["intent"][0] == "[hidden]"
    assert leaks(everything_in(run)) == []


def test_a_short_key_spoils_no_word_that_contains_it():
    assert (
        run_on(JsonMock(reply={"intent": "latest_test"}), token="test").predictions["intent"][0]
        == "latest_test"
    )


def test_secrets_that_are_written_into_the_settings_are_hidden_too():
    def echo(call):
        return faults.reply(
            400, f"{call.url} {call.headers['Authorization']} {call.headers['X-Api-Key']} open-sesame"
        )

    with JsonMock(interfere=echo) as mock:
        url = mock.url.replace("://", "://me:open-sesame@") + "/?api_key=in-the-query"
        target = Http(url, headers={"X-Api-Key": "in-a-header"})
        shown = everything_in(nbw.run_suite(flights(1), target)) + repr(target)

    login = base64.b64encode(b"me:open-sesame").decode()
    assert mock.calls[0].headers["Authorization"] == f"Basic {login}"
    assert [
        secret for secret in ("open-sesame", login, "in-the-query", "in-a-header") if secret in shown
    ] == []


@pytest.mark.parametrize("key", ["sk-Zq7Wx9", "0123456789ABCDEF0123456789ABCDEF", "AB23456789ABCDEF0123"])
def test_a_key_given_as_a_variables_name_is_not_shown(key):
    with pytest.raises(nbw.TargetError, match="never the token itself") as raised:
        Rasa("http://127.0.0.1:1", token_env=key)

    assert key not in str(raised.value)


def test_variables_are_hidden_only_if_named_like_secrets(monkeypatch):
    variables = {"MY_API_KEY": KEY, "db_password": "hunter22", "KEYBOARD": "swedish", "MAX_TOKENS": "100"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    hidden = without_secrets(f"{quote(KEY)} hunter22 swedish 100 postgres://me:p@ss@db/x")

    assert hidden == "[hidden] [hidden] swedish 100 postgres://me:[hidden]@db/x"


def test_only_the_owner_is_told_a_bots_address_and_settings(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    refusal = faults.reply(401, "127.0.0.1 does not know you")
    with RasaMock(interfere=faults.always(refusal)) as mock, pytest.raises(nbw.TargetError) as raised:
        workspace.run(flights(20), nbw.targets.Rasa(mock.url))

    own, seen = (view.load_run(raised.value.run.id) for view in (workspace, workspace.for_visitors()))

    for message in (own.stop_reason, own.predictions["error"][0]):
        assert mock.url in message and "--auth-token" in message
    for message in (seen.stop_reason, *seen.predictions["error"].dropna()):
        assert "401" in message and "127.0.0.1" not in message and "--auth-token" not in message
