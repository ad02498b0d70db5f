"""A running `nlu-batch app`, and a tab on it that needs no browser."""

import contextlib
import http.client
import json
import re
import subprocess
import sysconfig
import time
import uuid
from pathlib import Path

import pandas as pd
from websockets.sync.client import connect

import nlu_batch_widgets as nbw

COMMAND = [Path(sysconfig.get_path("scripts"), "nlu-batch"), "app", "--no-browser", "--port", "0"]
PATIENCE_SECONDS = 120


def with_a_suite(folder):
    """Return a workspace that is not new, so that no demo is run in it."""
    workspace = nbw.Workspace(folder)
    workspace.add_suite(pd.DataFrame({"text": ["hello", "wait", "bye"], "intent": "greet"}), "Greetings")
    return workspace


class Dashboard:
    def __init__(self, process):
        self.process = process
        self.greeting = process.stdout.readline()
        found = re.search(r":(\d+)(/[^?\s]*)", self.greeting)
        assert found, self.greeting + process.stdout.read()
        self.port, self.base = int(found[1]), found[2]

    def request(self, path, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def open_page(self, **headers):
        """Fetch the page, and return the ids of its kernel and its widget."""
        html = self.request(self.base, **headers).text
        assert "widget-view" in html, html
        return [re.search(rf'"{name}": "([\w-]+)"', html)[1] for name in ("kernelId", "model_id")]

    def connect(self, kernel, **headers):
        url = f"ws://127.0.0.1:{self.port}{self.base}api/kernels/{kernel}/channels"
        options = {"proxy": None, "open_timeout": PATIENCE_SECONDS, "max_size": None, "max_queue": None}
        return connect(url, additional_headers=headers, **options)

    @contextlib.contextmanager
    def tab(self, **headers):
        kernel, widget = self.open_page(**headers)
        with self.connect(kernel, **headers) as socket:
            yield Tab(socket, kernel, widget)

    def has(self, kernel):
        return self.request(f"/api/kernels/{kernel}").status == 200


class Tab:
    def __init__(self, socket, kernel, widget):
        self.socket, self.kernel, self.widget = socket, kernel, widget

    def send(self, kind, channel="shell", **content):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": "tab", "version": "5.3"}
        message = {"channel": channel, "header": header, "content": content, "parent_header": {}}
        self.socket.send(json.dumps(message | {"metadata": {"version": "2.1.0"}}))

    def receive(self):
        return json.loads(self.socket.recv(PATIENCE_SECONDS))

    def ask(self, action, **arguments):
        """Return the Workbench's reply. `heard` then has all that came from the kernel meanwhile."""
        request = {"id": uuid.uuid4().hex, "action": action, "arguments": arguments}
        self.send("comm_msg", comm_id=self.widget, data={"method": "custom", "content": request})
        self.heard = []
        while True:
            self.heard.append(self.receive())
            reply = self.heard[-1]["content"].get("data", {}).get("content", {})
            if reply.get("id") == request["id"] and "progress" not in reply:
                return json.loads(reply.get("json") or reply["failure"])


@contextlib.contextmanager
def started(command, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, encoding="utf-8", **pipes, **options) as process:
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
