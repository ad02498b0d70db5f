"""Serves the app notebook with Voila on an open socket, until told to stop."""

import asyncio
import logging
import shutil
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from traitlets.config import Config
from voila.app import Voila
from voila.configuration import VoilaConfiguration

from .access import MOST_TABS, Access
from .channel import WidgetsOnly
from .guard import HEADERS, GuardedApplication
from .kernels import TabKernels, ThisPython
from .routes import routes

_HERE = Path(__file__).parent
# Files arrive over the websocket. The largest body is the login form's.
_LARGEST_BODY = 64 * 1024
_SECONDS_TO_SEND = 30
_MOST_CONNECTIONS = 200
_WIDGET_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
]
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGBREAK")]


class _LimitedServer(HTTPServer):
    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        """A tab's websocket does not count, so stalled requests can't cut off those who are at work."""
        if len(self._connections) < _MOST_CONNECTIONS:
            super().handle_stream(stream, address)
        else:
            stream.close()


def serve(
    listener: socket.socket,
    folder: Path,
    access: Access,
    *,
    read_only: bool = False,
    most_tabs: int = MOST_TABS,
    on_ready: Callable[[], None],
    open_url: str | None = None,
    abandoned_after: int = 90,
) -> None:
    """Serve a workspace until Ctrl-C or SIGTERM, then end every kernel.

    A tab that closes properly frees its kernel; any other loses it `abandoned_after` seconds later.
    """
    # Voila reports a failure of the notebook to a logger that has no handler.
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    # Voila's root and where kernels start. Being private, it has nothing to fetch or to import.
    with tempfile.TemporaryDirectory(prefix="nlu-batch-", ignore_cleanup_errors=True) as scratch:
        voila = _configured_voila(Path(scratch).resolve(), folder, read_only, access, abandoned_after)
        # Windows' default loop can't watch ZeroMQ sockets.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_run(voila, listener, access, most_tabs, on_ready, open_url))


def _app_notebook() -> Path:
    """A wheel carries the notebook beside this module; an editable install has it in the checkout."""
    shipped = _HERE / "app.ipynb"
    return shipped if shipped.exists() else _HERE.parents[2] / "notebooks" / "app.ipynb"


def _configured_voila(
    scratch: Path, folder: Path, read_only: bool, access: Access, abandoned_after: int
) -> Voila:
    """Set Voila up without `initialize()`, which runs any `voila.py` in the current folder."""
    config = Config()
    config.VoilaConfiguration = Config(
        allow_template_override="NO",
        allow_theme_override="NO",
        extension_allowlist=_WIDGET_EXTENSIONS,
        kernel_spec_manager_class=ThisPython,
        multi_kernel_manager_class=TabKernels,
        preheat_kernel=True,
    )
    config.ThisPython = Config(scratch=str(scratch), folder=str(folder), read_only=read_only)
    config.NotebookNotary.data_dir = str(scratch)
    config.TabKernels.cull_idle_timeout = abandoned_after
    config.TabKernels.cull_interval = max(1, abandoned_after // 6)
    # The next kernel starts at once: a reload would have to sit out any delay.
    config.VoilaKernelManager.fill_delay = 0
    # Past its limit Jupyter drops messages, and widgets would be left half updated.
    config.ZMQChannelsWebsocketConnection.limit_rate = False
    voila = Voila(
        config=config,
        base_url=access.base_url,
        # The guard takes the base off each path.
        server_url="/",
        kernel_websocket_connection_class=WidgetsOnly,
        connection_dir=str(scratch),
        log_level=logging.ERROR,
        notebook_path=str(shutil.copyfile(_app_notebook(), scratch / "app.ipynb")),
        root_dir=str(scratch),
    )
    voila.voila_configuration = VoilaConfiguration(parent=voila)
    voila.setup_template_dirs()
    voila.template_paths.insert(0, str(_HERE / "template"))
    return voila


async def _run(
    voila: Voila,
    listener: socket.socket,
    access: Access,
    most_tabs: int,
    on_ready: Callable[[], None],
    open_url: str | None,
) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))

    settings = voila.init_settings() | {"headers": HEADERS, "most_tabs": most_tabs}
    voila.app = GuardedApplication(access, routes(voila), **settings)
    server = _LimitedServer(
        voila.app,
        max_body_size=_LARGEST_BODY,
        idle_connection_timeout=_SECONDS_TO_SEND,
        body_timeout=_SECONDS_TO_SEND,
    )
    listener.setblocking(False)
    server.add_socket(listener)
    try:
        on_ready()
        if open_url:
            # Some browsers don't return until they are closed.
            threading.Thread(target=webbrowser.open, args=[open_url], daemon=True).start()
        await stopping.wait()
    finally:
        # Pages that are cut off halfway would each log a traceback.
        logging.disable(logging.CRITICAL)
        server.stop()
        await voila.kernel_manager.shutdown_all(now=True)
