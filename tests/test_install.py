"""The package as users get it: built, and installed where the checkout can't be imported."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.support import ROOT, WatchedPage, besides_a_second_start, chromium, free_port, serving

PIP_OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
# Voila's scripts and the widgets' extensions are borrowed along with their packages.
BORROWED = {"JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")), "PYTHONPATH": ""}


def output_of(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=os.environ | BORROWED, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_the_demo_was_run(folder):
    workspace = nbw.Workspace(folder)
    assert [workspace.wait(run).status for run in workspace.runs()["id"]] == ["success", "success"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the sources as they are now, committed or not, less what git is told to ignore."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("nlu_batch_widgets", "notebooks"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "-m", "Sources"]):
        output_of("git", *identity, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def scripts(request, repository, tmp_path_factory):
    """The scripts folder of a new environment that has the package, and borrows its dependencies."""
    prefix = tmp_path_factory.mktemp(request.param)
    venv.create(prefix, with_pip=True, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": prefix, "platbase": prefix})
    # A folder named in a .pth file is searched last, and its own .pth files (editable installs) are not read.
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    pip = (Path(paths["scripts"], "python"), "-m", "pip")
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        output_of(*pip, "wheel", *PIP_OFFLINE, repository, cwd=prefix)
        (source,) = prefix.glob("*.whl")
    output_of(*pip, "install", *PIP_OFFLINE, "--ignore-installed", source, cwd=prefix)
    return Path(paths["scripts"])


def test_the_installed_command_runs_the_installed_demo(scripts, tmp_path):
    code = "from nlu_batch_widgets import demo; print(demo.SUITE_FILE, demo.TRAIN_FILE, sep='\\n')"
    suite, train = output_of(scripts / "python", "-c", code, cwd=tmp_path).splitlines()
    assert Path(suite).is_relative_to(scripts.parent)

    printed = output_of(scripts / "nlu-batch", "run", suite, "--train", train, "--json", cwd=tmp_path)

    summary = json.loads(printed)
    assert summary["errors"] == 0
    assert summary["accuracy"] > 0.5
    assert list(tmp_path.iterdir()) == []


def test_the_installed_app_serves_the_demo(scripts, tmp_path):
    port = free_port()
    command = [scripts / "nlu-batch", "app", "--no-browser", "--port", port]
    with (
        serving(command, port, cwd=tmp_path, env=BORROWED),
        closing(HTTPConnection("127.0.0.1", port)) as tab,
    ):
        tab.request("GET", "/")

        assert "widget-view" in tab.getresponse().read().decode()
    assert_the_demo_was_run(tmp_path)


@pytest.mark.parametrize("scripts", ["wheel"], indirect=True)
def test_binders_settings_open_the_app_under_jupyter(scripts, tmp_path):
    port = free_port()
    command = [
        *(scripts / "python", "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token="),
        *(
            "--ServerApp.base_url=/user/someone/",
            "--ServerApp.jpserver_extensions=voila.server_extension=True",
        ),
        "--LabApp.extension_manager=readonly",
    ]
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    # The new environment comes first, for its template.
    data = os.pathsep.join([str(scripts.parent / "share" / "jupyter"), BORROWED["JUPYTER_PATH"]])
    env = BORROWED | {"JUPYTER_PATH": data, "JUPYTER_CONFIG_PATH": str(ROOT / "binder")}
    with serving(command, port, cwd=tmp_path, env=env) as url, chromium() as browser:
        watched = WatchedPage(browser)
        watched.page.goto(f"{url}/user/someone/")

        watched.page.get_by_text("Rail demo (model-written)").wait_for()
        links = watched.page.get_by_role("navigation", name="Tutorials").get_by_role("link")
        expect(links).to_have_count(3)
        for link in links.all():
            expect(link).to_be_visible()
            assert (tmp_path / link.get_attribute("href").removeprefix("/user/someone/lab/tree/")).is_file()
        assert besides_a_second_start(watched.take_faults()) == []
        watched.close()
    assert_the_demo_was_run(tmp_path / "notebooks")
