"""`nlu-batch app` as a server on loopback. What a browser adds is in tests/browser/test_hosting.py."""

import json
import os
import signal
import sys
import time

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.cli.hosting import COMMAND, PATIENCE_SECONDS, started, wait_until, with_a_suite

# Each would be run by Voila, IPython or the page's imports if the folder were searched for code.
CODE_FILES = ["voila.py", "ipython_config.py", "ipykernel_launcher.py", "pandas.py", "altair.py"]
WAITING_BOT = """
import pathlib, tempfile, time
from helper_on_the_path import INTENT

def classify(text):
    with tempfile.TemporaryFile(), open("asked.txt", "a") as asked:
        asked.write(text + " ")
    deadline = time.monotonic() + 200
    while text == "wait" and not pathlib.Path("go").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return INTENT
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = with_a_suite(tmp_path_factory.mktemp("project") / "$HOME é").folder
    (folder / "photo.png").write_text("private")
    for name in CODE_FILES:
        (folder / name).write_text("open(__file__ + '.ran', 'w'); raise SystemExit")
    return folder


@pytest.fixture(scope="module")
def dashboard(folder, tmp_path_factory):
    """The command, for a user whose `python3` kernel is some other program."""
    data = tmp_path_factory.mktemp("jupyter")
    (data / "kernels" / "python3").mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (data / "kernels" / "python3" / "kernel.json").write_text(json.dumps(spec))
    # pytest-xdist leaves an empty entry in PYTHONPATH, which Python takes for the current folder.
    environment = os.environ | {"JUPYTER_PATH": str(data), "PYTHONPATH": ""}
    with started(COMMAND, cwd=folder, env=environment) as running:
        yield running


@pytest.fixture(scope="module")
def tab(dashboard):
    with dashboard.tab() as opened:
        yield opened


def test_the_address_is_the_first_thing_printed(dashboard):
    assert dashboard.greeting == f"The dashboard is at http://127.0.0.1:{dashboard.port}/\n"


def test_a_kernel_works_in_the_folder_and_runs_none_of_its_files(dashboard, folder, tab):
    assert [suite["name"] for suite in tab.ask("suites.listing")["suites"]] == ["Greetings"]
    assert tab.ask("results.no_such_action")["message"].startswith("The Workbench has no action")

    assert str(folder) in [kernel.cwd() for kernel in psutil.Process(dashboard.process.pid).children()]
    assert {path.name for path in folder.iterdir()} == {*CODE_FILES, "photo.png", ".nlu-batch"}


@pytest.mark.parametrize("route", ["/", "/files/", "/voila/files/", "/voila/static/", "/voila/render/"])
def test_no_file_is_served(dashboard, folder, route):
    for name in ("photo.png", "app.ipynb", ".nlu-batch/store.sqlite", f"{folder.parent.as_posix()}/"):
        assert dashboard.request(route + name).status in (403, 404)


def test_kernels_cannot_be_listed_started_restarted_or_deleted(dashboard, tab):
    own = f"/api/kernels/{tab.kernel}"
    requests = [("/api/kernels", "GET"), ("/api/kernels/", "GET"), ("/api/kernels", "POST")]
    requests += [("/api/sessions", "GET"), (f"{own}/restart", "POST"), (own, "DELETE")]

    assert {dashboard.request(*request).status for request in requests} <= {403, 404, 405}
    assert dashboard.has(tab.kernel)


@pytest.mark.parametrize("path", ["/", "/voila/static/voila.js"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Host": "example.com", "X-Forwarded-Host": "localhost"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"Origin": "https://example.com"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_requests_from_other_sites_or_an_unannounced_proxy_are_refused(dashboard, path, headers):
    assert dashboard.request(path, **headers).status == 403


@pytest.mark.parametrize("name", ["localhost", "[::1]"])
def test_other_names_for_loopback_are_served(dashboard, name):
    assert dashboard.request("/voila/static/voila.js", Host=f"{name}:{dashboard.port}").status == 200


def test_a_websocket_from_another_site_is_refused(dashboard, tab):
    with (
        pytest.raises(InvalidStatus, match="403"),
        dashboard.connect(tab.kernel, Origin="http://example.com"),
    ):
        pass


def test_only_widget_messages_reach_a_kernel(tab, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for channel in ("shell", "control", "stdin", "iopub"):
        for kind in ("execute", "inspect", "complete", "history", "debug", "create_subshell", "shutdown"):
            tab.send(f"{kind}_request", channel, code=code, silent=False, cursor_pos=4, restart=False)
    tab.send("comm_open", comm_id="new", target_name="jupyter.widget", data={"state": {}})
    for malformed in ("", "[]", '{"channel": "shell", "header": 1, "content": 1}', b"\0"):
        tab.socket.send(malformed)

    assert tab.ask("suites.listing")["suites"]
    # A kernel reports that it is busy with each message that it gets.
    taken_up = {message["parent_header"].get("msg_type") for message in tab.heard}
    assert taken_up <= {"comm_msg", "kernel_info_request", None}
    assert not (tmp_path / "ran").exists()


def test_no_traceback_reaches_a_visitor(tab):
    tab.send("comm_msg", comm_id=tab.widget, data={"method": "update", "state": {"_hides_controls": "?"}})

    assert tab.ask("suites.listing")["suites"]
    assert {message["header"]["msg_type"] for message in tab.heard} == {"status", "comm_msg"}


def stop_quietly(dashboard, how):
    """Send the signal, and return all that is printed after the greeting."""
    server = psutil.Process(dashboard.process.pid)
    wait_until(server.children)
    kernels = server.children()

    dashboard.process.send_signal(how)

    assert dashboard.process.wait(PATIENCE_SECONDS) == 0
    assert [kernel for kernel in kernels if kernel.is_running()] == []
    return dashboard.process.stdout.read().split("Press Ctrl-C to stop it.\n")[-1]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The temporary folder of the servers that a test starts, in a workspace that is their current folder."""
    monkeypatch.chdir(with_a_suite(tmp_path).folder)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.mark.posix
def test_a_run_outlives_its_tab_and_the_app_and_the_next_start_shows_it_finished(tmp_path, scratch):
    (tmp_path / "nlu-batch.toml").write_text("[targets.bot]\nfunction = 'bot:classify'\nconcurrency = 1")
    (tmp_path / "bot.py").write_text(WAITING_BOT)
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "helper_on_the_path.py").write_text("INTENT = 'greet'")
    asked = tmp_path / "asked.txt"

    with started(COMMAND, env=os.environ | {"PYTHONPATH": "src"}) as dashboard:
        with dashboard.tab() as tab:
            [run] = tab.ask("runs.start", suite=1, target="bot")
        assert list(scratch.glob(f"*/{tab.kernel}"))
        dashboard.request(f"/voila/api/shutdown/{tab.kernel}", "POST")
        wait_until(lambda: not dashboard.has(tab.kernel) and not list(scratch.glob(f"*/{tab.kernel}")))
        wait_until(lambda: asked.exists() and "wait" in asked.read_text())
        assert stop_quietly(dashboard, signal.SIGINT) == ""

    with started(COMMAND) as dashboard, dashboard.tab() as tab:
        assert tab.ask("runs.one", run=run)["status"] == "running"
        (tmp_path / "go").touch()
        wait_until(lambda: tab.ask("runs.one", run=run)["status"] != "running")
        [suite] = tab.ask("suites.listing")["suites"]

    assert (suite["state"], suite["last_result"]) == ("success", 1)
    assert asked.read_text() == "hello wait bye "


@pytest.mark.posix
def test_a_kernel_keeps_its_place_with_an_idle_tab_and_ends_when_its_tab_vanishes(scratch):
    code = """if True:
        import pathlib, socket
        from nlu_batch_widgets.cli.dashboard.server import Access, serve
        listener = socket.create_server(("127.0.0.1", 0))
        ready = lambda: print(f":{listener.getsockname()[1]}/", flush=True)
        serve(listener, pathlib.Path.cwd(), Access(), on_ready=ready, most_tabs=1, abandoned_after=2)
    """
    with started([sys.executable, "-c", code]) as dashboard:
        with dashboard.tab() as tab:
            time.sleep(4.5)
            assert tab.ask("suites.listing")["suites"]
            assert "This dashboard is full" in dashboard.request("/").text

        wait_until(lambda: not dashboard.has(tab.kernel))

        (logged,) = stop_quietly(dashboard, signal.SIGINT).splitlines()
        assert logged.startswith("503 GET /")
    assert list(scratch.iterdir()) == []


@pytest.mark.posix
def test_stopping_while_it_starts_is_quiet_and_leaves_nothing_behind(scratch):
    with started(COMMAND) as dashboard:
        assert stop_quietly(dashboard, signal.SIGTERM) == ""
    assert list(scratch.iterdir()) == []


@pytest.mark.posix
def test_a_page_that_cannot_start_says_so_and_the_terminal_says_why(tmp_path, scratch):
    (tmp_path / "ipywidgets.py").write_text("raise ImportError('a broken installation')")
    with started(COMMAND, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as dashboard:
        assert "The dashboard could not start" in dashboard.request("/").text
        assert "a broken installation" in stop_quietly(dashboard, signal.SIGTERM)
