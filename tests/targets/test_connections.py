"""The runner and the HTTP layer together, against servers that misbehave."""

import base64
import random
import socket
import threading
import time
from collections import Counter
from email.utils import formatdate

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.running import pacing
from nlu_batch_widgets.targets import Http, Rasa
from tests.mocks import CLUMock, JsonMock, KoreMock, RasaMock, Reading, faults
from tests.targets.live import client, error_from, flights, intents, run_on, suite_of


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "0.7"},
        {"Retry-After-Ms": "700", "Retry-After": "3000"},
        # The server's clock is decades off.
        {"Retry-After": formatdate(1_001, usegmt=True), "Date": formatdate(1_000, usegmt=True)},
    ],
)
def test_nothing_is_sent_until_retry_after_has_passed(headers):
    mock = JsonMock(interfere=faults.first(faults.reply(429, "Slow down", headers)))

    run = run_on(mock, flights(3), concurrency=1, retries=0)

    assert intents(run) == ["book"] * 3
    assert mock.calls[1].time - mock.calls[0].time >= 0.69


def test_a_wait_of_hours_stops_the_run_and_says_when_to_resume():
    mock = RasaMock(interfere=faults.first(faults.reply(429, "", {"Retry-After": "7200"})))

    with pytest.raises(nbw.TargetError, match=r"2\.0 hours: resume then"):
        run_on(mock)


def test_a_service_that_refuses_from_the_start_is_given_up_on_sooner(monkeypatch):
    monkeypatch.setattr(pacing, "_FIRST_PAUSE", 0.001)
    too_many = faults.reply(429)
    never = RasaMock(interfere=faults.always(too_many))
    once = RasaMock(interfere=faults.first(None, *[too_many] * 9))

    with pytest.raises(nbw.TargetError, match="429"):
        run_on(never, flights(9), concurrency=1)

    assert len(never.calls) == 6
    assert intents(run_on(once, flights(3), concurrency=1)) == ["book"] * 3


def test_headers_without_end_are_an_error():
    endless = faults.raw(b"HTTP/1.1 200 OK\r\n" + b"X-More: yes\r\n" * 20_000)

    assert "not HTTP" in error_from(JsonMock(interfere=faults.always(endless)))


@pytest.mark.parametrize("value", ["soon", "nan", "inf", "-5"])
def test_a_senseless_retry_after_is_an_ordinary_429(value):
    mock = RasaMock(interfere=faults.first(faults.reply(429, "", {"Retry-After": value})))

    assert intents(run_on(mock)) == ["book"]


@pytest.mark.parametrize(("mock", "count", "gap"), [(KoreMock, 2, 1.0), (CLUMock, 8, 0.06)])
def test_the_usual_rate_is_the_services_limit(mock, count, gap):
    server, suite, start = mock(), flights(count), time.monotonic()

    run_on(server, suite, rate=None)

    # A lower bound, which a slow machine can't break.
    assert server.calls[-1].time - start >= (count - 1) * gap - 0.01


def test_kore_also_keeps_to_its_hourly_limit():
    with KoreMock() as mock:
        assert client(mock, rate=None).pace.rates == ((60, 60), (1_800, 3_600))


def test_kores_limit_message_pauses_the_run_whatever_its_status():
    cancel = threading.Event()
    refusal = faults.reply(400, {"errors": [{"msg": "You have exceeded the hourly rate limit."}]})
    with KoreMock(interfere=faults.always(refusal)) as mock:
        threading.Timer(0.8, cancel.set).start()

        run = nbw.run_suite(flights(5), client(mock, concurrency=1), cancel=cancel)

    assert len(mock.calls) <= 1
    assert not run.predictions["asked"].any()


def test_no_more_calls_are_under_way_than_concurrency_allows():
    mock = JsonMock(interfere=faults.always(faults.delay(0.05)))

    run_on(mock, flights(12), concurrency=3)

    assert mock.most_in_flight == 3


def test_a_wrong_address_stops_the_run():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"

        with pytest.raises(
            nbw.TargetError, match=r"can't be reached.*Check url, and that the service is running"
        ):
            nbw.run_suite(flights(100), Rasa(url, timeout=2))


def test_a_restart_of_the_server_is_waited_out_even_where_retrying_is_not_safe():
    mock = JsonMock()
    mock.interfere = faults.first(mock.restart)

    assert intents(run_on(mock, flights(3), concurrency=1)) == ["book"] * 3
    assert len(mock.calls) == 3


def test_https_to_a_plain_server_says_so():
    with RasaMock() as mock, pytest.raises(nbw.TargetError, match="whether url should be http://"):
        nbw.run_suite(flights(20), Rasa(mock.url.replace("http", "https")))


def test_a_fifth_of_calls_failing_loses_no_case_and_retrying_gives_the_clean_figures():
    suite = suite_of({f"text {number}": f"i{number % 7}" for number in range(400)})
    too_many = faults.reply(429, "Slow down", {"Retry-After": "0.01"})
    choices = [too_many, faults.reply(500, "Oops"), faults.reset, faults.stall, faults.broken_json]
    chance = random.Random(4)

    def bot(text):
        return Reading(f"i{int(text.split()[1]) % 21 % 8}")

    with RasaMock(bot) as mock:
        target = client(mock, concurrency=32, timeout=0.6, retries=1)
        clean = nbw.run_suite(suite, target, timeout=30)
        mock.interfere = lambda call: chance.choice(choices) if chance.random() < 0.2 else None
        rough = nbw.run_suite(suite, target)
        mock.interfere, mock.calls = None, []
        mended = nbw.run_suite(suite, target, resume=rough, retry_errors=True, timeout=30)

    said, failed = rough.predictions, rough.predictions["error"].notna()
    assert said["asked"].all() and 0 < failed.sum() == len(mock.calls)
    assert said["intent"][~failed].equals(clean.predictions["intent"][~failed])
    assert said["intent"][failed].isna().all()
    assert intents(mended) == intents(clean)
    assert nbw.score(mended).summary == nbw.score(clean).summary


MISHAPS = {
    "500 Internal Server Error: Oops": faults.reply(500, {"detail": "Oops"}),
    "dropped the connection": faults.reset,
    "before its reply was complete": faults.raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"),
    "not HTTP": faults.raw(b"220 mail ready\r\n\r\n"),
    "no answer within 0.4 s": faults.stall,
    "not JSON": faults.broken_json,
}


@pytest.mark.parametrize(("words", "fault"), MISHAPS.items())
def test_http_never_repeats_what_the_bot_may_have_acted_on(words, fault):
    mock = JsonMock(interfere=faults.first(fault))

    error = error_from(mock, retries=3, timeout=0.4 if fault is faults.stall else 30)

    assert words in error and "safe_to_retry" in error
    assert len(mock.calls) == 1


@pytest.mark.parametrize("method", ["GET", "PUT"])
def test_nor_does_the_http_library_repeat_it_behind_our_back(method):
    mock = JsonMock(reply={"intent": "book"}, interfere=faults.first(None, faults.reset))

    run = run_on(mock, flights(3), method=method, query={"q": "{{text}}"}, concurrency=1)

    assert run.predictions["error"].notna().tolist() == [False, True, False]
    assert set(Counter(str(call.url) for call in mock.calls).values()) == {1}


def test_http_repeats_a_call_when_that_is_said_to_be_safe():
    mock = JsonMock(interfere=faults.first(faults.reset, faults.broken_json, faults.reply(503)))

    assert intents(run_on(mock, flights(3), safe_to_retry=True)) == ["book"] * 3


def test_a_service_can_forbid_a_retry():
    mock = RasaMock(interfere=faults.first(faults.reply(500, "", {"x-should-retry": "false"})))

    assert "500" in error_from(mock, retries=3)


@pytest.mark.parametrize(
    "fault", [faults.stream(b" " * 2**18), faults.compressed(64)], ids=["endless", "gzip"]
)
def test_a_huge_reply_is_an_error_and_the_next_case_is_fine(fault):
    run = run_on(JsonMock(interfere=faults.first(fault)), flights(2), concurrency=1)

    assert "more than 8 MB" in run.predictions["error"][0]
    assert run.predictions["intent"][1] == "book"


def test_a_reply_that_trickles_for_ever_times_out():
    mock = RasaMock(interfere=faults.always(faults.stream(b" ", pause=0.02)))

    assert "raise timeout" in error_from(mock, timeout=0.3)


def test_a_reply_nested_without_end_is_an_error():
    assert "not JSON" in error_from(JsonMock(interfere=faults.always(faults.reply(200, "[" * 100_000))))


def test_a_services_message_is_short_and_safe_to_print():
    error = error_from(RasaMock(interfere=faults.always(faults.reply(400, "\x1b[2J\nbad " + "x" * 9_000))))

    assert error.isprintable() and "bad" in error and len(error) < 500


def test_no_cookie_passes_from_one_case_to_the_next(monkeypatch):
    with_cookie = faults.reply(200, {"intent": "book"}, {"Set-Cookie": "user=1"})
    with JsonMock(interfere=faults.always(with_cookie)) as mock:
        # aiohttp keeps no cookie for an IP address anyway, so the mock stands in for a named host.
        monkeypatch.setenv("http_proxy", mock.url)
        monkeypatch.setenv("no_proxy", "other.invalid")
        nbw.run_suite(flights(2), Http("http://bot.invalid", concurrency=1))

    assert [call.headers.get("Cookie") for call in mock.calls] == [None, None]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_to_another_server_is_not_followed(status):
    with JsonMock() as other:
        mock = CLUMock(interfere=faults.always(faults.reply(status, "", {"Location": f"{other.url}/new"})))

        assert f"a redirect to {other.url}/new" in error_from(mock)
        assert other.calls == []


def test_a_redirect_within_the_server_is_followed_but_not_for_ever():
    moved = faults.reply(307, "", {"Location": "/parse/"})
    mock = JsonMock(interfere=faults.first(moved))

    assert intents(run_on(mock, token="a-long-token")) == ["book"]
    assert (mock.calls[1].url.path, mock.calls[1].headers["Authorization"]) == (
        "/parse/",
        "Bearer a-long-token",
    )
    assert "circle" in error_from(JsonMock(interfere=faults.always(moved)))


def test_the_environments_proxy_is_used_except_for_this_machine(monkeypatch):
    with JsonMock() as proxy, JsonMock() as local:
        monkeypatch.setenv("http_proxy", proxy.url.replace("://", "://me:open-sesame@"))
        monkeypatch.setenv("no_proxy", "other.invalid")

        for url in ("http://bot.invalid/parse", local.url):
            assert intents(nbw.run_suite(flights(1), Http(url))) == ["book"]

    [call] = proxy.calls
    assert call.headers["Host"] == "bot.invalid"
    assert call.headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"me:open-sesame").decode()
