"""Starts a parser's process, and ends it if it takes more than a file of that size could need."""

import json
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...phrasing import quoted
from .. import limits
from ..source import Source

_SECONDS_BETWEEN_LOOKS = 0.1
_WORKER = Path(__file__).with_name("worker.py")


def parsed_apart(source: Source, parser: str, *arguments: Any, advice: Mapping[str, str]) -> Any:
    """Return what `read(content, *arguments)` gives, in the module of this folder that `parser` names.

    `advice` has the messages for a file that is `damaged`, with `{}` for the cause, and that is too `heavy`.
    """
    content = source.raw
    request = json.dumps([list(map(str, sys.path)), str(_WORKER.with_name(f"{parser}.py")), arguments])
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(
            [sys.executable, "-P", "-S", _WORKER], stdin=pipe, stdout=pipe, stderr=pipe
        ) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        exchange = pool.submit(process.communicate, b"%s\n%s" % (request.encode(), content))
        try:
            while wait([exchange], _SECONDS_BETWEEN_LOOKS).not_done:
                if excess := _excess(process.pid, len(content)):
                    raise source.error(f"takes more than {excess} to read. {advice['heavy']}")
        finally:
            process.kill()
    output, complaints = exchange.result()
    if process.returncode == 1:
        raise RuntimeError(
            f"The parser of {source.name} did not start: {complaints.decode(errors='replace')}"
        )
    # A parser that is refused memory aborts, with no reply.
    reply = {"failure": "MemoryError"} if process.returncode else json.loads(output)
    if "found" in reply:
        return reply["found"]
    if reply["failure"] == "MemoryError":
        raise source.error(f"takes more memory to read than there is. {advice['heavy']}")
    raise source.error(advice["damaged"].format(quoted(reply["cause"] or reply["failure"], 100)))


def _excess(process_id: int, size: int) -> str:
    """Return the limit that the process has passed, if any."""
    import psutil

    memory = limits.PARSER_BYTES + limits.PARSER_BYTES_A_BYTE * size
    seconds = limits.PARSER_SECONDS + limits.PARSER_SECONDS_A_MEGABYTE * size / 2**20
    with suppress(psutil.NoSuchProcess):
        started = psutil.Process(process_id)
        # In a virtual environment on Windows, what we started only launches the interpreter.
        for process in (started, *started.children()) if psutil.WINDOWS else (started,):
            if process.memory_info().rss > memory:
                return f"{memory / 2**30:.1f} GB of memory"
            if sum(process.cpu_times()[:2]) > seconds:
                return f"{seconds:,.0f} seconds"
    return ""
