"""Installs Rasa into a Python 3.10 environment of its own, and runs its commands."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from .programs import HOST, free_port, install, micromamba, python_of, started, wait_until

VERSION = "3.6.21"


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class RasaProcess:
    def __init__(self, environment: Path, folder: Path):
        self._environment, self._folder = environment, folder
        self._python, self._log = python_of(environment), folder / "rasa.log"

    def install(self):
        done = self._environment / f"rasa-{VERSION}-is-installed"
        if done.exists():
            return
        print(f"Installing Rasa {VERSION} in {self._environment}", flush=True)
        install(self._environment, "python=3.10", "uv")
        uv = [micromamba(), "run", "--prefix", self._environment, "uv", "pip", "install", "--quiet"]
        subprocess.run([*uv, "--python", self._python, f"rasa=={VERSION}"], check=True)
        done.touch()

    def run(self, *arguments):
        print("rasa", *arguments[:2], flush=True)
        with self._started(arguments) as process:
            if process.wait():
                sys.exit(self._log.read_text("utf-8", "replace"))

    @contextmanager
    def server(self, *arguments):
        """Yield the address of `rasa run --enable-api`, once it has loaded its model and listens."""
        port = free_port()
        print("rasa run", flush=True)
        command = ["run", "--enable-api", "--interface", HOST, "--port", str(port), *arguments]
        with self._started(command) as process:
            wait_until(lambda: _is_listening(port), process, self._log)
            yield f"http://{HOST}:{port}"

    def _started(self, arguments):
        variables = os.environ | {"RASA_TELEMETRY_ENABLED": "false", "PYTHONUNBUFFERED": "1"}
        return started([self._python, "-m", "rasa", *arguments], self._log, cwd=self._folder, env=variables)
