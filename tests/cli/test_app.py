"""`nlu-batch app` as a server. The page itself is tested in tests/browser/test_app.py."""

import contextlib
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nlu_batch_widgets.cli.app import app

COMMAND = [Path(sysconfig.get_path("scripts"), "nlu-batch"), "app", "--no-browser", "--port", "0"]
PATIENCE_SECONDS = 120
# Each would be run by Voila, IPython or the page's imports if the folder were searched for code.
CODE_FILES = ["voila.py", "ipython_config.py", "ipykernel_launcher.py", "pandas.py", "nlu_batch_widgets.py"]


class Dashboard:
    def __init__(self, process):
        self.process = process
        self.greeting = process.stdout.readline()
        self.port = int(re.search(r":(\d+)/", self.greeting)[1])

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        with contextlib.closing(connection):
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def open_page(self):
        """Fetch the page, and return the id of its kernel."""
        _, html = self.get("/")
        assert "widget-view" in html, html
        return re.search(r'"kernelId": "([\w-]+)"', html)[1]

    def connect(self, kernel, **options):
        url = f"ws://127.0.0.1:{self.port}/api/kernels/{kernel}/channels"
        return connect(url, proxy=None, open_timeout=PATIENCE_SECONDS, **options)

    def has(self, kernel):
        return self.get(f"/api/kernels/{kernel}")[0] == 200


@contextlib.contextmanager
def started(command, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield Dashboard(process)
        finally:
            process.terminate()
            process.wait(PATIENCE_SECONDS)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def send(channel, kind, **content):
    header = {"msg_id": kind, "msg_type": kind, "session": "test", "username": "", "version": "5.3"}
    empty = {"parent_header": {}, "metadata": {}}
    channel.send(json.dumps({"channel": "shell", "header": header, "content": content, **empty}))


def replies_up_to_a_ping(channel):
    send(channel, "comm_info_request")
    kinds = []
    while "comm_info_reply" not in kinds:
        kinds.append(json.loads(channel.recv(PATIENCE_SECONDS))["header"]["msg_type"])
    return kinds


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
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
def kernel(dashboard):
    kernel = dashboard.open_page()
    with dashboard.connect(kernel):
        yield kernel


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.com", "192.0.2.1", "127.0.0.1.example.com"])
def test_a_host_that_is_not_loopback_is_refused(host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("a socket was opened"))

    result = CliRunner().invoke(app, ["--no-browser", "--host", host])

    assert result.exit_code == 2
    assert f"{host!r} is not a loopback address" in result.output


def test_a_missing_folder_is_refused(tmp_path):
    result = CliRunner().invoke(app, [str(tmp_path / "nowhere")])

    assert result.exit_code == 2
    assert "does not exist" in result.output


def test_a_busy_port_is_named_with_the_way_out():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(app, ["--port", str(port)])

    assert result.exit_code == 2
    assert f"Port {port} of 127.0.0.1 can't be used" in result.output
    assert "Choose another with --port" in result.output


def test_with_no_port_given_a_busy_one_is_passed_over(monkeypatch):
    served = []
    monkeypatch.setattr(
        "nlu_batch_widgets.cli.dashboard.server.serve",
        lambda listener, *, on_ready, open_url: served.append((listener.getsockname(), open_url)),
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        monkeypatch.setattr(sys.modules[app.callback.__module__], "USUAL_PORT", busy)
        CliRunner().invoke(app, ["--host", "localhost"])

    [((address, port), opened)] = served
    assert (address, opened) == ("127.0.0.1", f"http://127.0.0.1:{port}/")
    assert port != busy


def test_importing_the_command_loads_no_server():
    code = "import sys, nlu_batch_widgets.cli.app; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert {"voila", "tornado", "traitlets", "pandas"}.isdisjoint(loaded)


def test_the_address_is_the_first_thing_printed(dashboard):
    assert dashboard.greeting == f"The dashboard is at http://127.0.0.1:{dashboard.port}/\n"


def test_the_folder_is_neither_run_nor_written_to(folder, kernel):
    assert sorted(path.name for path in folder.iterdir()) == sorted([*CODE_FILES, "photo.png"])


@pytest.mark.parametrize("route", ["/", "/files/", "/voila/files/", "/voila/static/", "/voila/render/"])
@pytest.mark.parametrize("name", ["photo.png", "app.ipynb"])
def test_no_file_is_served(dashboard, route, name):
    assert dashboard.get(route + name)[0] in (403, 404)


@pytest.mark.parametrize("path", ["/", "/voila/static/voila.js"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Origin": "https://example.com"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_requests_from_other_sites_are_refused(dashboard, path, headers):
    assert dashboard.get(path, **headers)[0] == 403


@pytest.mark.parametrize("name", ["localhost", "[::1]"])
def test_other_names_for_loopback_are_served(dashboard, name):
    assert dashboard.get("/voila/static/voila.js", Host=f"{name}:{dashboard.port}")[0] == 200


def test_a_websocket_from_another_site_is_refused(dashboard, kernel):
    with pytest.raises(InvalidStatus, match="403"), dashboard.connect(kernel, origin="https://example.com"):
        pass


def test_a_visitor_cannot_run_code(dashboard, kernel, tmp_path):
    with dashboard.connect(kernel) as channel:
        send(channel, "execute_request", code=f"open({str(tmp_path / 'ran')!r}, 'w')", silent=False)

        assert "execute_reply" not in replies_up_to_a_ping(channel)
    assert not (tmp_path / "ran").exists()


def stop_quietly(dashboard, how):
    """Send the signal, and return all that is printed from then on."""
    server = psutil.Process(dashboard.process.pid)
    wait_until(server.children)
    kernels = server.children(recursive=True)

    dashboard.process.send_signal(how)

    assert dashboard.process.wait(PATIENCE_SECONDS) == 0
    assert [kernel for kernel in kernels if kernel.is_running()] == []
    return dashboard.process.stdout.read()


def test_a_kernel_ends_without_its_tab_lives_with_an_idle_one_and_ctrl_c_ends_all(tmp_path):
    code = """if True:
        import socket
        from nlu_batch_widgets.cli.dashboard.server import serve
        listener = socket.create_server(("127.0.0.1", 0))
        address = f":{listener.getsockname()[1]}/"
        serve(listener, on_ready=lambda: print(address, flush=True), abandoned_after=2)
    """
    with started([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)}) as dashboard:
        kernel = dashboard.open_page()
        with dashboard.connect(kernel) as channel:
            time.sleep(4.5)
            assert "comm_info_reply" in replies_up_to_a_ping(channel)

        wait_until(lambda: not dashboard.has(kernel))

        assert stop_quietly(dashboard, signal.SIGINT) == ""
    assert list(tmp_path.iterdir()) == []


def test_stopping_while_it_starts_is_quiet_and_leaves_nothing_behind(tmp_path):
    with started(COMMAND, env=os.environ | {"TMPDIR": str(tmp_path)}) as dashboard:
        assert stop_quietly(dashboard, signal.SIGTERM) == "Press Ctrl-C to stop it.\n"
    assert list(tmp_path.iterdir()) == []


def test_a_page_that_cannot_start_says_so_and_the_terminal_says_why(tmp_path):
    (tmp_path / "ipywidgets.py").write_text("raise ImportError('a broken installation')")
    with started(COMMAND, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as dashboard:
        assert "The dashboard could not start" in dashboard.get("/")[1]
        assert "a broken installation" in stop_quietly(dashboard, signal.SIGTERM)
