"""Processes for background runs. Most of a small run's time goes on imports, so one can be started early."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, NamedTuple

_SECONDS_KEPT = 120
# On Windows a notebook's kernel ends all its descendants when it stops. This go-between exits at once, so
# that the run is nobody's. A hidden console, unlike none, keeps a venv's launcher from opening a window.
_GO_BETWEEN = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=sys.stdin)"


class _Spare(NamedTuple):
    process: subprocess.Popen[bytes]
    environment: dict[str, str]


_spares: dict[Path, _Spare] = {}
_changing = threading.Lock()


def keep_one_ready(folder: Path, *modules: str) -> None:
    """Start a process that imports these modules too, and waits for a job."""
    with _changing:
        if folder in _spares:
            return
        spare = _spares[folder] = _Spare(_spawned(folder, *modules), dict(os.environ))
    timer = threading.Timer(_SECONDS_KEPT, _dismiss, [folder, spare])
    timer.daemon = True
    timer.start()


def _dismiss(folder: Path, spare: _Spare) -> None:
    with _changing:
        if _spares.get(folder) is not spare:
            return
        del _spares[folder]
    _end(spare.process)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    _hand(process, "")
    process.wait()


def _hand(process: subprocess.Popen[bytes], job: str) -> bool:
    """Say whether it was alive to take the job. An empty one sends it away."""
    assert process.stdin
    try:
        with process.stdin:
            process.stdin.write(f"{job}\n".encode())
    except OSError:
        return False
    return True


def given(folder: Path, job: str) -> subprocess.Popen[bytes]:
    """Return the process that has been handed this job."""
    with _changing:
        spare = _spares.pop(folder, None)
    if spare:
        # One that began before a key was set would not have that key.
        if spare.environment != dict(os.environ):
            _end(spare.process)
        elif _hand(spare.process, job):
            return spare.process
        spare.process.wait()
    process = _spawned(folder)
    _hand(process, job)  # If it has died, whoever waits for it says so.
    return process


def _spawned(folder: Path, *modules: str) -> subprocess.Popen[bytes]:
    """Start a process that no terminal, notebook or signal of ours reaches. It reads its job from a pipe."""
    command = [sys.executable, "-P", "-m", f"{__package__}.background", *modules]
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        command = [sys.executable, "-P", "-c", _GO_BETWEEN, *command]
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    # What a user's function prints might hold a key, so it is kept nowhere.
    silent: dict[str, Any] = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, **silent, **apart)
