"""Processes for background runs. Most of a small run's time goes on imports, so one can be started early."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_SECONDS_KEPT = 120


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
    process.communicate()


def given(folder: Path, job: str) -> subprocess.Popen[bytes]:
    """Return the process that has been handed this job."""
    with _changing:
        spare = _spares.pop(folder, None)
    # One that began before a key was set would not have that key.
    if spare and (spare.process.poll() is not None or spare.environment != dict(os.environ)):
        _end(spare.process)
        spare = None
    process = spare.process if spare else _spawned(folder)
    if process.stdin:
        with suppress(OSError), process.stdin:  # If it has died, whoever waits for it says so.
            process.stdin.write(f"{job}\n".encode())
    return process


def _spawned(folder: Path, *modules: str) -> subprocess.Popen[bytes]:
    """Start a process that no terminal, notebook or signal of ours reaches. It reads its job from a pipe."""
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP}
    command = [sys.executable, "-P", "-m", f"{__package__}.background", *modules]
    # What a user's function prints might hold a key, so it is kept nowhere.
    silent: dict[str, Any] = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, **silent, **apart)
