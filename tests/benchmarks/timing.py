"""What every benchmark shares: the timers, and a row of the table."""

import gc
import os
import statistics
import subprocess
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = Path(sysconfig.get_path("scripts"), "nlu-batch")


class Timing(NamedTuple):
    """One cell of the table. Keep `what` and `beside` the same at every size, as they name the row."""

    what: str
    interface: str
    """`library`, `command`, `widget` or `API`."""
    seconds: float
    beside: str = ""
    """The peer that does the same job, or the floor that no tool can beat."""
    beside_seconds: float | None = None
    met: bool | None = None
    """Whether its target holds, if it has one at this size."""
    unit: str = "s"
    """`GB` for a row of memory."""
    in_kernel: float | None = None
    """For a click, the kernel's processor time meanwhile. The rest is the browser's, and messages'."""


def seconds_of(action, patience=1.0, most=9):
    """Return the median of as many calls as fit in `patience` seconds. A slow action runs once."""
    times = []
    while not times or (sum(times) < patience and len(times) < most):
        gc.collect()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def process_seconds(*arguments, cwd=None, patience=1.5):
    """Time a whole process, from its start to its exit, which must be 0."""

    # An installed package has its bytecode, and a checkout gets it on first use unless this is set.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}

    def call():
        done = subprocess.run(list(map(str, arguments)), cwd=cwd, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode("utf-8", "replace")

    return seconds_of(call, patience)


def command_seconds(*arguments, **options):
    return process_seconds(COMMAND, *arguments, **options)


def timed(action, *arguments):
    start = time.perf_counter()
    return action(*arguments), time.perf_counter() - start


def median_seconds(action, repeats=5):
    return seconds_of(action, float("inf"), repeats)


def show(what, figure, target="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{what:<66} {figure:>14}  {target:<22} {verdict}".rstrip(), flush=True)
