"""Chromium, and servers on loopback, for the browser tests and the benchmarks."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
# Long enough for a kernel to start on a loaded machine. A passing test never waits it out.
PATIENCE_SECONDS = 90


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "The browser tests need `chromium` on PATH (Debian: apt-get install chromium)."
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 3)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


def leaves_loopback(url):
    address = urlsplit(url)
    return address.scheme in ("http", "https", "ws", "wss") and address.hostname not in (
        "127.0.0.1",
        "localhost",
    )


class WatchedPage:
    """A page that notes console errors and dialogs, and stops and notes requests that leave loopback."""

    def __init__(self, browser, **options):
        self.faults = []
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 1100}} | options)
        self.context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.context.route(leaves_loopback, self._refuse)
        self.page = self.context.new_page()
        self.page.on("console", self._note_console)
        self.page.on("pageerror", lambda error: self.faults.append(f"uncaught: {error}"))
        self.page.on("dialog", self._note_dialog)

    def _refuse(self, route):
        self.faults.append(f"request left loopback: {route.request.url}")
        route.abort()

    def _note_console(self, message):
        if message.type == "error":
            self.faults.append(f"console: {message.text} ({message.location.get('url', '')})")

    def _note_dialog(self, dialog):
        if dialog.type != "beforeunload":
            self.faults.append(f"dialog: {dialog.message}")
        dialog.accept()

    def take_faults(self):
        faults, self.faults = self.faults, []
        return faults

    def close(self):
        self.context.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, *, cwd=None, env=None):
    """Run a command until the block ends. Yield its address, once it listens on this loopback port."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "server.log")
        # The developer's own Jupyter settings must neither steer a test nor be changed by one.
        private = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"), scratch)
        with log.open("w") as output:
            server = subprocess.Popen(
                [str(part) for part in command],
                cwd=cwd,
                env=os.environ | private | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            _wait_until_listening(server, port, log)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()


def _wait_until_listening(server, port, log):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{log.read_text()}")


def write_notebook(path, *cells):
    """Write a notebook of these code cells."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells], metadata={"kernelspec": kernel}
    )
    nbformat.write(notebook, path)


def voila(folder, *options):
    """Serve a folder's notebooks, each at /voila/render/NAME.ipynb. They can import `tests`."""
    port = free_port()
    command = [sys.executable, "-m", "voila", "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    return serving([*command, *options], port, cwd=folder, env={"PYTHONPATH": str(ROOT)})


def jupyterlab(folder):
    """Serve a folder's notebooks, each at /lab/tree/NAME.ipynb. `window.jupyterapp` runs commands."""
    port = free_port()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"),
        *("--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token="),
        # Left alone, JupyterLab's server asks the internet for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    return serving(command, port, cwd=folder, env={"PYTHONPATH": str(ROOT)})


def besides_a_second_start(faults):
    """Leave out one lost widget. Voila can lose it on a slow first start, and the page then loads again."""
    lost = [fault for fault in faults if fault.startswith("console: Error: widget model not found")][:1]
    return [fault for fault in faults if not any(fault is each for each in lost)]
