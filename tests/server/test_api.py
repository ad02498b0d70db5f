"""The batch API, as its clients meet it: a real `nlu-batch serve`, over HTTP."""

import gzip
import http.client
import io
import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.widgets.workbench import Visitor

KEY = "a-key-for-these-tests"
ROOT = "/luis/v3.0-preview/apps/support/slots/staging/evaluations"
SETTINGS = """
[targets.support]
function = "bot:classify"
alias = "AB-12"
[targets.other]
function = "bot:classify"
"""
BOT = """
import os, time
from pathlib import Path

INTENT = Path("intent.txt").read_text() if os.path.exists("intent.txt") else "Book"

def classify(text):
    while text == "hold" and os.path.exists("hold"):
        time.sleep(0.01)
    if text == "fail":
        open("/no/such folder/model.bin")
    start = text.find("to ")
    return {"intent": INTENT, "entities": [{"name": "City", "start": start, "end": len(text)}] * (start >= 0)}
"""


@contextmanager
def serving(folder, *options):
    (folder / "nlu-batch.toml").write_text(SETTINGS)
    (folder / "bot.py").write_text(BOT)
    command = [Path(sys.executable).with_name("nlu-batch"), "serve", folder, "--port=0", "--json", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"NLU_BATCH_API_KEY": KEY}
    ) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("api")


@pytest.fixture(scope="module")
def url(home):
    with serving(home, "--queue=100") as url:
        yield url


def ask(url, path, body=None, headers=()):
    with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as connection:
        headers = {"Apim-Subscription-Id": KEY} | dict(headers)
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def label(name, first, last, **more):
    return {"entity": name, "startPos": first, "endPos": last, **more}


def case(text, *labels, intent="Book"):
    return {"text": text, "intent": intent, "entities": labels}


def batch(*cases):
    return json.dumps({"LabeledTestSetUtterances": cases}).encode()


def started(url, body, root=ROOT):
    status, state = ask(url, root, body)
    assert status == 202, state
    return f"{root}/{state['operationId']}"


def polled(url, operation, until=("succeeded", "failed")):
    while (state := ask(url, f"{operation}/status")[1])["status"] not in until:
        time.sleep(0.02)
    return state


def test_the_manuals_curl_commands_give_a_result(url):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    script = re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1]
    environment = {"PATH": os.environ["PATH"], "ENDPOINT": url, "NLU_BATCH_API_KEY": KEY}
    result = json.loads(subprocess.check_output(["sh", "-c", script], env=environment))
    assert [list(row.values()) for row in result["entityModelsStats"]] == [
        ["City", "Entity Extractor", 0.5, 0.5, 0.5, 0, 1]
    ]
    assert list(result["intentModelsStats"][-1].values()) == ["None", "Intent Classifier", *["NaN"] * 3]


def test_a_result_has_half_credit_reads_back_and_is_an_ordinary_run(url, home):
    body = batch(
        case("😀 to Oslo", label("City", 6, 9)),
        case("to Rome", label("City", 0, 6)),
        case("Bern", label("City", 0, 3), label("Trip", 0, 3, children=[label("Goal", 0, 3, children=None)])),
        *[case(" to Bed ", intent="None")] * 2,
    )
    operation = started(url, body, "//api/v3.0/apps/ab-12/slots/Staging/evaluations")
    assert polled(url, operation)["status"] == "succeeded"
    result = ask(url, f"{operation}/result")[1]

    # T = 2 and X = 1, of 2 predictions and 3 labels.
    figures = {row["modelName"]: list(row.values())[2:] for row in result["entityModelsStats"]}
    assert figures == {"City": [0.75, 0.5, 0.6], "Trip": ["NaN", 0, 0], "Trip::Goal": ["NaN", 0, 0]}
    first, *_, last = result["utterancesStats"]
    assert first["falsePositiveEntities"] == [{"entityName": "City", "startCharIndex": 3, "endCharIndex": 9}]
    assert list(last.values()) == [" to Bed ", "Book", "None", [], []]
    run = nbw.load_run(io.StringIO(json.dumps(result)), suite=io.BytesIO(body))
    assert [nbw.score(run).summary[f"entity_{count}"] for count in ("tp", "fp", "fn")] == [1, 1, 4]
    suite = int(nbw.Workspace(home).runs()["suite_id"].iloc[0])
    assert [run["status"] for run in Visitor(nbw.Workspace(home)).ask("runs.latest", suite=suite)] == [
        "success"
    ]
    assert ask(url, f"{operation}/status".replace("ab-12", "other"))[0] == 404


def test_an_entity_spelled_in_two_ways_has_one_row(url):
    cases = case("to Oslo", label("city", 0, 6)), case("Bern", label("CITY", 0, 3))
    polled(url, operation := started(url, batch(*cases)))
    rows = ask(url, f"{operation}/result")[1]["entityModelsStats"]
    # T = X = 1, of 1 prediction and 2 labels.
    assert [list(row.values()) for row in rows] == [["city", "Entity Extractor", 1, 0.5, 0.67]]


def test_an_errored_case_fails_the_operation_and_shows_no_path(url):
    operation = started(url, batch(case("hi"), case("fail")))
    details = polled(url, operation)["errorDetails"]
    assert "Case 2 ('fail')" in details and "model.bin" in details and "/" not in details
    assert ask(url, f"{operation}/result")[0] == 409


def test_refusals(url):
    assert ask(url, ROOT, b"", {"Apim-Subscription-Id": "é", "Content-Length": "99"})[0] == 401
    assert "no published" in ask(url, ROOT.replace("staging", "Production"), b"")[1]["error"]["message"]
    assert ask(url, ROOT, gzip.compress(b" " * 5_000_000), {"Content-Encoding": "gzip"})[0] == 413
    bodies = [b"", b"[" * 100_000, b"text,intent\nhi,a", b"\xff", b"9" * 5000, batch(), batch(case("\ud83d"))]
    bodies += [batch(case("hi", label("a", *span))) for span in ((5, 9), (0, 10**30), (1e300, 1), (-1, 0))]
    bodies += [
        batch(case("hi"))[:-5],
        batch(*[case("hi")] * 1001),
        batch({"text": "hi", "intent": "a"}),
        batch(case("hi", intent="")),
    ]
    assert [ask(url, ROOT, body)[0] for body in bodies] == [400] * len(bodies)


def test_stalled_connections_make_room_for_a_client(url):
    host, port = url.removeprefix("http://").split(":")
    with ExitStack() as held:
        stalled = [held.enter_context(socket.create_connection((host, int(port)))) for _ in range(101)]

        assert ask(url, f"{ROOT}/unknown/status")[0] == 404
        assert stalled[0].recv(1) == b""


WORDS = st.sampled_from(["to Oslo", "", " ", "\ud83d", "😀", "\0", "a::b"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)
OFFSETS = st.integers(-1, 8) | JUNK
LABELS = st.builds(label, WORDS | JUNK, OFFSETS, OFFSETS, children=JUNK, role=JUNK)


@given(st.builds(case, WORDS | JUNK, LABELS | JUNK, intent=WORDS | JUNK) | JUNK, st.booleans())
def test_no_body_makes_the_server_fail(url, utterance, with_a_good_one):
    status, reply = ask(url, ROOT, batch(utterance, *[case("hi")] * with_a_good_one))
    assert status == 202 or (status == 400 and reply["error"]["message"])


def test_a_full_queue_refuses_and_after_a_kill_only_the_new_bot_answers(tmp_path):
    (tmp_path / "hold").touch()
    with serving(tmp_path, "--queue=2") as url:
        operations = [started(url, batch(case("hi"), case(text))) for text in ("hold", "bye")]
        polled(url, operations[0], until=["running"])
        while not nbw.Workspace(tmp_path).runs()["asked"].sum():
            time.sleep(0.05)
        assert ask(url, ROOT, batch(case("hi")))[0] == 429
    (tmp_path / "intent.txt").write_text("New")
    with serving(tmp_path) as url:
        (tmp_path / "hold").unlink()
        assert [polled(url, operation)["status"] for operation in operations] == ["succeeded"] * 2
        rows = ask(url, f"{operations[0]}/result")[1]["utterancesStats"]
        assert [row["predictedIntentName"] for row in rows] == ["New"] * 2
    assert nbw.Workspace(tmp_path).runs()["status"].tolist() == ["success"] * 2


def test_edited_code_is_tested_and_production_is_the_published_version(tmp_path):
    with serving(tmp_path) as url:

        def intent_in(slot):
            operation = started(url, batch(case("hi")), ROOT.replace("slots/staging", slot))
            polled(url, operation)
            return ask(url, f"{operation}/result")[1]["utterancesStats"][0]["predictedIntentName"]

        (tmp_path / "intent.txt").write_text("Book")
        assert intent_in("versions/0.1") == "Book"
        (tmp_path / "intent.txt").write_text("Retrained")
        assert intent_in("versions/0.1") == "Retrained"
        (tmp_path / "bot.py").write_text("def classify(text): return 'New'\ndef old(text): return 'Old'")
        assert intent_in("versions/0.1") == "New"
        (tmp_path / "nlu-batch.toml").write_text(
            f'{SETTINGS}[targets.support.published]\nfunction = "bot:old"'
        )
        assert intent_in("slots/Production") == "Old"


def test_the_limits_of_time_and_of_disk_space(tmp_path):
    (tmp_path / "hold").touch()
    with serving(tmp_path, "--time-limit=1", "--disk-limit=1") as url:
        for operation in [started(url, batch(case("hold"))) for _ in range(2)]:
            assert "--time-limit" in polled(url, operation)["errorDetails"]

        workspace = nbw.Workspace(tmp_path)
        workspace.add_suite(io.StringIO("text,intent\nhi,greet" + "\n" * 1024**2), "Large")
        assert ask(url, ROOT, batch(case("hi")))[0] == 507
        workspace.erase_suite(workspace.delete_suite("Large"))
        started(url, batch(case("hi")))


def test_old_batches_leave_the_list_of_suites_and_come_back_when_sent_again(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    with serving(tmp_path) as url:

        def sent(number):
            operation = started(url, batch(case(f"hi {number}")))
            polled(url, operation)
            return operation

        sent("edited")
        (name,) = workspace.suites()["name"]
        workspace.rename_suite(name, "Mine")
        oldest, *_ = map(sent, range(21))
        (aside,) = workspace.deleted_suites()["name"]
        assert len(workspace.suites()) == 21 and "Mine" in set(workspace.suites()["name"])
        assert ask(url, f"{oldest}/result")[1]["utterancesStats"][0]["text"] == "hi 0"
        sent(0)
        assert aside in set(workspace.suites()["name"]) and len(workspace.deleted_suites()) == 1
