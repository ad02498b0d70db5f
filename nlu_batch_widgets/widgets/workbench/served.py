"""What `notebooks/app.ipynb` calls: the Workbench, in a kernel that serves one tab and does nothing else."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from ...workspace import Workspace
from .. import assets
from .actions import PAGES
from .widget import Workbench

_SECONDS_TO_WAIT_FOR_A_TAB = 4
# A click gives up the GIL at every query, and by default would wait 5 ms each time to get it back.
_SWITCH_SECONDS_WHILE_WARMING = 0.0002
_WARMED_FIRST = ("results", "runs", "cases", "imports", "compare", "threshold")
_PRINT_VEGA = f"import sys, {assets.__name__} as assets; sys.stdout.buffer.write(assets.vega_bundle())"


def workbench() -> Workbench:
    """Return the Workbench that `nlu-batch app` asks for or, under another Voila, the current folder's."""
    if order := os.environ.pop("NLU_BATCH_SERVED", None):
        widget = _as_ordered(**json.loads(order))
    else:
        widget = Workbench(Workspace())
        if widget.workspace.is_new:
            widget.workspace.add_demo()
    # This callback comes after the Workbench's own, so the first page has its reply by then.
    answered = threading.Event()
    widget.on_msg(lambda *_: answered.set())
    threading.Thread(target=_warm_up, args=[answered], daemon=True).start()
    return widget


def _as_ordered(folder: str, read_only: bool, scratch: str) -> Workbench:
    # The server removes this folder with the kernel. TMPDIR stays: runs inherit it, and outlive both.
    own_files = Path(scratch, os.environ["VOILA_KERNEL_ID"])
    own_files.mkdir(exist_ok=True)
    tempfile.tempdir = str(own_files)
    assets.vega_file = Path(scratch, "vega.js")
    # The test chat runs the user's function in this process, and it may open files by relative paths.
    os.chdir(folder)
    return Workbench(Workspace(folder), read_only=read_only)


def _warm_up(answered: threading.Event) -> None:
    """Load what the next click needs: once the first page is up, or while a spare kernel is idle."""
    answered.wait(_SECONDS_TO_WAIT_FOR_A_TAB)
    if assets.vega_file and not assets.vega_file.exists():
        threading.Thread(target=_write_vega, args=[assets.vega_file], daemon=True).start()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS_WHILE_WARMING)
    try:
        for module in ("..explorer.widget", *(f".pages.{page}" for page in (*_WARMED_FIRST, *PAGES))):
            # The click that needs the module meets the same failure, and shows it.
            with suppress(Exception):
                getattr(import_module(module, __package__), "chart_specs", bool)()
    finally:
        sys.setswitchinterval(usual)
    # Or every so often a click would wait while the collector walked through all these libraries.
    gc.collect()
    gc.freeze()


def _write_vega(shared: Path) -> None:
    """Bundling holds the GIL for a second, so another process does it, once for all of a server's kernels."""
    with tempfile.NamedTemporaryFile(delete=False) as draft:
        made = subprocess.run([sys.executable, "-P", "-c", _PRINT_VEGA], stdout=draft, check=False)
    if made.returncode == 0:
        # Windows refuses while a kernel reads the copy that another has just made.
        with suppress(PermissionError):
            Path(draft.name).replace(shared)
