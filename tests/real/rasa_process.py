"""Installs Rasa into a Python 3.10 environment of its own, and runs its commands."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

VERSION = "3.6.21"
_START_SECONDS = 300


def _is_listening(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class RasaProcess:
    def __init__(self, environment: Path, folder: Path):
        self._environment, self._folder = environment, folder
        self._python = environment / ("python.exe" if os.name == "nt" else "bin/python")

    def install(self):
        done = self._environment / f"rasa-{VERSION}-is-installed"
        if done.exists():
            return
        if not (micromamba := shutil.which("micromamba")):
            sys.exit("This check needs micromamba, to get the Python 3.10 that Rasa runs on.")
        print(f"Installing Rasa {VERSION} in {self._environment}", flush=True)
        channel = ["--override-channels", "--channel", "conda-forge"]
        where = ["--yes", "--quiet", "--prefix", self._environment]
        action = "install" if self._python.exists() else "create"
        subprocess.run([micromamba, action, *where, *channel, "python=3.10", "uv"], check=True)
        uv = [micromamba, "run", "--prefix", self._environment, "uv", "pip", "install", "--quiet"]
        subprocess.run([*uv, "--python", self._python, f"rasa=={VERSION}"], check=True)
        done.touch()

    def run(self, *arguments):
        print("rasa", *arguments[:2], flush=True)
        with self._started(arguments) as (process, log):
            if process.wait():
                sys.exit(log.read_text("utf-8", "replace"))

    @contextmanager
    def server(self, *arguments):
        """Yield the address of `rasa run --enable-api`, once it has loaded its model and listens."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            host, port = probe.getsockname()
        print("rasa run", flush=True)
        command = ["run", "--enable-api", "--interface", host, "--port", str(port), *arguments]
        with self._started(command) as (process, log):
            deadline = time.monotonic() + _START_SECONDS
            while not _is_listening(host, port):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit("Rasa did not start.\n" + log.read_text("utf-8", "replace"))
                time.sleep(0.5)
            yield f"http://{host}:{port}"

    @contextmanager
    def _started(self, arguments):
        log = self._folder / "rasa.log"
        variables = os.environ | {"RASA_TELEMETRY_ENABLED": "false", "PYTHONUNBUFFERED": "1"}
        with log.open("wb") as output:
            command = [self._python, "-m", "rasa", *arguments]
            process = subprocess.Popen(command, cwd=self._folder, env=variables, stdout=output, stderr=output)
        try:
            yield process, log
        finally:
            process.kill()
            process.wait()
