"""Starts the server on a workspace, with whatever the last one left unfinished."""

import asyncio
import socket
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from aiohttp import web

from ..errors import SuiteError, TargetError
from ..workspace import locks, operations
from ..workspace.settings import FILE, Settings
from ..workspace.store import Store
from .connections import ACCEPTED_AT_ONCE, LimitedServer
from .lanes import Lanes
from .routes import Routes

# No run has this number, so its lock can be the server's.
_SERVER_LOCK = 0


def serve(
    listener: socket.socket,
    folder: Path,
    key: str,
    *,
    queue: int,
    time_limit: int,
    disk_limit: int,
    on_ready: Callable[[], None],
) -> None:
    """Answer requests until Ctrl-C."""
    _check_settings(folder)
    store = Store(folder)
    with ExitStack() as held, suppress(KeyboardInterrupt):
        with store.writing():
            try:
                held.enter_context(locks.holding(store.folder, _SERVER_LOCK))
            except SuiteError:
                raise SuiteError(f"{folder} is being served already. Stop that server first.") from None
        lanes = held.enter_context(closing(Lanes(store, time_limit)))
        for operation in operations.unfinished(store):
            lanes.wake(operation.target)
        asyncio.run(
            _listen(listener, Routes(store, key, lanes.wake, queue=queue, disk_limit=disk_limit), on_ready)
        )


def _check_settings(folder: Path) -> None:
    settings = Settings(folder)
    if not settings.versions():
        raise TargetError(f"There is no target to serve. Add [targets.NAME] to {folder / FILE}.")
    for name, versions in settings.versions().items():
        for alias in settings.aliases(name):
            if (other := settings.named(alias)) != name:
                raise TargetError(f"{FILE}, [targets.{name}]: the alias {other} is another target's name.")
        try:
            for version in versions:
                settings.outline(name, version)
        except TargetError as error:
            # The other targets are still of use.
            warnings.warn(str(error), stacklevel=1)


async def _listen(listener: socket.socket, routes: Routes, on_ready: Callable[[], None]) -> None:
    runner = web.ServerRunner(LimitedServer(routes, routes.has_key), shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=ACCEPTED_AT_ONCE).start()
        on_ready()
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()
