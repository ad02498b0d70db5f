"""What `nlu-batch app` does before it serves. Here the server is a stand-in that notes how it was called."""

import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import nlu_batch_widgets as nbw
from nlu_batch_widgets.cli import main
from tests.cli.hosting import with_a_suite

TOKEN = "a token of some length"


@pytest.fixture
def app(tmp_path, monkeypatch):
    served = SimpleNamespace(access=None, demos=0)

    def serve(listener, folder, access, *, on_ready, **options):
        vars(served).update(
            options, access=access, address=listener.getsockname(), environment={**os.environ}
        )
        on_ready()

    def add_demo(workspace):
        served.demos += 1
        with_a_suite(workspace.folder)

    def invoke(*options, token=None):
        result = CliRunner().invoke(main, ["app", *options], env={"NLU_BATCH_TOKEN": token})
        return SimpleNamespace(**vars(served), output=result.output, exit_code=result.exit_code)

    monkeypatch.setattr("nlu_batch_widgets.cli.dashboard.server.serve", serve)
    monkeypatch.setattr(nbw.Workspace, "add_demo", add_demo)
    monkeypatch.chdir(tmp_path)
    return invoke


def test_by_default_it_is_on_loopback_with_no_token_and_passes_over_a_busy_port(app, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        monkeypatch.setattr(sys.modules["nlu_batch_widgets.cli.app"], "USUAL_PORT", busy)
        served = app()

    host, port = served.address
    assert (host, served.open_url, served.access.token) == ("127.0.0.1", f"http://127.0.0.1:{port}/", None)
    assert port != busy


def test_another_address_gets_a_new_token_each_time_which_no_browser_is_started_with(app):
    first, second = app("--host", "0.0.0.0", "--port", "0"), app("--host", "0.0.0.0", "--port", "0")

    assert f"/?token={first.access.token}\n" in first.output
    assert first.access.token != second.access.token
    assert len(first.access.token) == 32
    assert first.open_url is None


@pytest.mark.parametrize("options", [[], ["--host", "0.0.0.0"], ["--proxy-authenticates"]])
def test_a_supplied_token_is_always_required_and_is_neither_printed_nor_handed_down(app, options):
    served = app("--port", "0", *options, token=TOKEN)

    assert served.access.token == TOKEN
    assert TOKEN not in served.output + repr(served.access) + repr(served.environment)


def test_a_proxy_that_authenticates_stands_in_for_the_token(app):
    served = app("--host", "0.0.0.0", "--port", "0", "--proxy-authenticates", "--base-url", "team/nlu")

    assert (served.access.token, served.access.base_url) == (None, "/team/nlu/")
    assert "let nothing but the proxy reach this port" in served.output


@pytest.mark.parametrize(
    ("options", "token", "sentence"),
    [
        (["--host", "example.com"], None, "'example.com' is not an IP address"),
        (["--host", ""], None, "'' is not an IP address"),
        (["nowhere"], None, "does not exist"),
        (["--base-url", "https://example.com/nlu"], None, "only what follows the host"),
        (["--base-url", "/nlu/../"], None, "not a plain path"),
        ([], "secret", "16 characters or more"),
        (["--proxy-authenticates"], "", "16 characters or more"),
    ],
)
def test_bad_options_are_refused(app, options, token, sentence):
    refused = app(*options, token=token)

    assert (refused.exit_code, refused.access, refused.demos) == (2, None, 0)
    assert sentence in refused.output


def test_a_busy_port_is_named_with_the_way_out(app):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = app("--port", str(port))

    assert refused.exit_code == 2
    assert f"Port {port} of 127.0.0.1 can't be used" in refused.output
    assert "Choose another with --port" in refused.output


@pytest.mark.parametrize(
    ("file", "sentence"),
    [
        ("nlu-batch.toml", "nlu-batch.toml is not valid TOML"),
        (".nlu-batch/store.sqlite", "It is damaged"),
        (".nlu-batch", "Name a folder that you may write to"),
    ],
)
def test_a_workspace_that_cannot_be_used_gives_a_sentence(app, tmp_path, file, sentence):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("neither settings nor a store " * 10)

    refused = app("--port", "0")

    assert (refused.exit_code, refused.access) == (2, None)
    assert sentence in refused.output


@pytest.mark.filterwarnings("always")
def test_one_bad_target_is_a_warning(app, tmp_path):
    (tmp_path / "nlu-batch.toml").write_text("[targets.bot]\ntype = 'oracle'")

    served = app("--port", "0")

    assert served.exit_code == 0
    assert "Warning: nlu-batch.toml, [targets.bot]: type must be one of" in served.output


def test_the_demo_is_added_once_and_never_when_read_only(app, tmp_path):
    assert app("--port", "0", "--read-only").demos == 0
    assert list(tmp_path.iterdir()) == []
    assert [app("--port", "0").demos for _ in range(2)] == [1, 1]


def test_importing_the_command_loads_no_server():
    code = "import sys, nlu_batch_widgets.cli.app; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert {"voila", "tornado", "traitlets", "pandas"}.isdisjoint(loaded)
