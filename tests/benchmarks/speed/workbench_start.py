"""The time until the dashboard's suite list is visible, which no suite's size changes."""

import statistics
import sys
import tempfile
import time
import urllib.request
from dataclasses import replace
from pathlib import Path

import nlu_batch_widgets as nbw
from tests.benchmarks.clicking import WARMING_SECONDS, wait_for_rest
from tests.benchmarks.timing import Timing
from tests.browser.support import chromium, free_port, serving, write_notebook
from tests.browser.workbench import dashboard

ROUNDS, CASES = {"preheated": 3, "cold": 1}, 1_000
# The template keeps its loading screen up, and all else hidden, until it sees this class.
BUTTON = "import ipywidgets\nipywidgets.Button(description='Ready').add_class('nbw-workbench')"
SERVE_NOTEBOOK = """
import pathlib, socket, sys
from nlu_batch_widgets.cli.dashboard import server
server._app_notebook = lambda: sys.argv[1]
listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
server.serve(listener, pathlib.Path.cwd(), server.Access(), on_ready=bool)
"""


def button_page(folder):
    write_notebook(notebook := Path(folder, "button.ipynb"), BUTTON)
    port = free_port()
    return serving([sys.executable, "-c", SERVE_NOTEBOOK, notebook, port], port, cwd=folder)


def seconds_until(browser, url, text, *, cold):
    with browser.new_context() as context:
        page = context.new_page()
        if cold:
            # Another visitor takes the spare kernel, so this one waits for the whole start of the next.
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).read()
        start = time.perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_function("text => document.body?.innerText.includes(text)", arg=text, timeout=120_000)
        return time.perf_counter() - start


def measure(workload):
    if workload.cases > CASES:
        return
    with tempfile.TemporaryDirectory() as folder:
        workspace = nbw.Workspace(folder)
        workspace.add_run(replace(workload.run, suite=workspace.add_suite(workload.suite, "Listed suite")))
        with dashboard(folder) as workbench, button_page(folder) as button, chromium() as browser:
            pages = {"Listed suite": workbench, "Ready": button}
            for kernel, rounds in ROUNDS.items():
                times = {text: [] for text in pages}
                for text, url in [*pages.items()] * rounds:
                    wait_for_rest(WARMING_SECONDS)
                    times[text].append(seconds_until(browser, url, text, cold=kernel == "cold"))
                ours, theirs = map(statistics.median, times.values())
                what = f"First paint, {kernel} kernel"
                yield Timing(what, "widget", ours, "a Voila page of one button", theirs, ours <= 1.5 * theirs)
