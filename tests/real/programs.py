"""Installs programs from conda-forge, and runs them for as long as a check needs them."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

HOST = "127.0.0.1"
_START_SECONDS = 300


def micromamba():
    return shutil.which("micromamba") or sys.exit("This check needs micromamba, to install from conda-forge.")


def install(environment, *packages):
    action = "install" if (environment / "conda-meta").exists() else "create"
    where = ["--prefix", environment, "--override-channels", "--channel", "conda-forge"]
    subprocess.run([micromamba(), action, "--yes", "--quiet", *where, *packages], check=True)


def python_of(environment):
    return environment / ("python.exe" if os.name == "nt" else "bin/python")


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def started(command, log, **options):
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(is_ready, process, log):
    deadline = time.monotonic() + _START_SECONDS
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            sys.exit("The server did not start.\n" + log.read_text("utf-8", "replace"))
        time.sleep(0.5)
