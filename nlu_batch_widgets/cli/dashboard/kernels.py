"""The kernels behind the page: which Python they run, and when they end."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import Bool, Unicode


class ThisPython(KernelSpecManager):
    """Offers one kernel, the Python that runs the command, whatever kernelspecs are installed."""

    scratch = Unicode(help="A private folder that stands in for the user's IPython profile.").tag(config=True)
    folder = Unicode(help="The workspace.").tag(config=True)
    read_only = Bool().tag(config=True)

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": ""}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        order = {"folder": self.folder, "read_only": self.read_only, "scratch": self.scratch}
        # A kernel starts in the scratch folder, where a relative entry would mean something else.
        entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        environment = {
            "IPYTHONDIR": str(Path(self.scratch, "ipython")),
            "NLU_BATCH_SERVED": json.dumps(order),
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in entries),
        }
        return KernelSpec(
            argv=[
                *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
                "--HistoryManager.enabled=False",
                "--IPKernelApp.log_level=ERROR",
                # It then works in the user's folder, where no file may stand in for a library.
                "--InteractiveShellApp.ignore_cwd=True",
            ],
            # Jupyter fills in $NAME.
            env={name: value.replace("$", "$$") for name, value in environment.items()},
            display_name="Python 3",
            language="python",
        )


class TabKernels(AsyncMappingKernelManager):
    """Ends a kernel once no tab has been connected to it for `cull_idle_timeout` seconds.

    Jupyter counts from the last message instead. That would end a kernel that was preheated an hour ago just
    as its tab is loading, and an idle tab's kernel the moment its connection drops.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self._alone_since: dict[str, float] = {}
        self._ending: set[str] = set()
        self._pages_loading = 0

    @property
    def tabs(self) -> int:
        """One kernel is the spare. A page counts as it is asked for, or a burst would find the same room."""
        return max(0, len(self.list_kernel_ids()) - 1) + self._pages_loading

    @contextmanager
    def page_loading(self) -> Iterator[None]:
        """Hold off ending kernels: a tab can't connect to its own until its page has arrived."""
        self._pages_loading += 1
        try:
            yield
        finally:
            self._pages_loading -= 1

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        if self._pages_loading or self._kernel_connections.get(kernel_id):
            self._alone_since.pop(kernel_id, None)
            return
        now = time.monotonic()
        if now - self._alone_since.setdefault(kernel_id, now) > self.cull_idle_timeout:
            await self.end(kernel_id)

    async def end(self, kernel_id: str) -> None:
        """Kill a kernel. Asked to end itself, on Windows it would take its background runs along."""
        if kernel_id in self and kernel_id not in self._ending:
            self._ending.add(kernel_id)
            await self.shutdown_kernel(kernel_id, now=True)  # type: ignore[no-untyped-call]
            self._ending.remove(kernel_id)
            self._alone_since.pop(kernel_id, None)
            shutil.rmtree(Path(self.root_dir, kernel_id), ignore_errors=True)
