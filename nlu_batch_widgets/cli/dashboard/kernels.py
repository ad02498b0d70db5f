"""The kernels behind the page: which Python they run, and when they end."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import Unicode


class ThisPython(KernelSpecManager):
    """Offers one kernel, the Python that runs the command, whatever kernelspecs are installed."""

    scratch = Unicode(help="A private folder that stands in for the user's IPython profile.").tag(config=True)

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": ""}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(
            argv=[
                *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
                "--HistoryManager.enabled=False",
                "--IPKernelApp.log_level=ERROR",
            ],
            # A kernel that is ended in mid-work can't remove its temporary files.
            env={"IPYTHONDIR": str(Path(self.scratch, "ipython")), "TMPDIR": self.scratch},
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
        self._pages_loading = 0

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
            del self._alone_since[kernel_id]
            await self.shutdown_kernel(kernel_id, now=True)  # type: ignore[no-untyped-call]
