"""Time until the suite list is visible, beside a page holding one button on the same server code."""

import contextlib
import statistics
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show
from tests.browser.support import chromium, free_port, serving, write_notebook
from tests.browser.workbench import dashboard

ROUNDS = 5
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


def wait_for_rest():
    """Wait until the servers' spare kernels have started and warmed up."""

    def seconds_worked():
        total = 0
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                total += sum(process.cpu_times()[:2])
        return total

    quiet_seconds = 0
    while quiet_seconds < 5:
        before = seconds_worked()
        time.sleep(1)
        quiet_seconds = quiet_seconds + 1 if abs(seconds_worked() - before) < 0.15 else 0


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


def main(rounds):
    with tempfile.TemporaryDirectory() as folder:
        workspace = nbw.Workspace(folder)
        for run in workspace.add_demo():
            workspace.wait(run)
        with dashboard(folder) as workbench, button_page(folder) as button, chromium() as browser:
            pages = {"Rail demo": workbench, "Ready": button}
            for kernel in ("preheated", "cold"):
                times = {text: [] for text in pages}
                for _ in range(rounds):
                    for text, url in pages.items():
                        wait_for_rest()
                        times[text].append(seconds_until(browser, url, text, cold=kernel == "cold"))
                ours, theirs = map(statistics.median, times.values())
                show(f"The suite list, {kernel} kernel", f"{ours:.2f} s")
                show(f"One button, {kernel} kernel", f"{theirs:.2f} s")
                show("  ratio", f"{ours / theirs:.2f}", "at most 1.5", ours <= 1.5 * theirs)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
