"""All that the page asks the server for. Voila's other routes serve files and settings, and are left out."""

import asyncio
from http import HTTPStatus
from typing import Any

from jupyter_server.services.kernels.handlers import KernelHandler
from tornado import web
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from .door import FULL

_KEPT_AS_THEY_ARE = ("/api/kernels/", "/voila/static/", "/voila/labextensions/")
# A tab can close straight after a click on Save or Run.
_SECONDS_TO_FINISH = 3


class _Page(TornadoVoilaHandler):  # type: ignore[misc]
    async def get(self) -> None:
        if self.kernel_manager.tabs >= self.settings["most_tabs"]:
            self.set_status(HTTPStatus.SERVICE_UNAVAILABLE)
            self.set_header("Retry-After", "5")
            self.finish(FULL)
            return
        # Voila would act on these, and copy them into a kernel's environment.
        self.request.arguments, self.request.query, self.request.uri = {}, "", "/"
        # Otherwise nginx holds the loading screen back until the kernel is ready.
        self.set_header("X-Accel-Buffering", "no")
        with self.kernel_manager.page_loading():
            await super().get()


class _KernelState(KernelHandler):
    SUPPORTED_METHODS = ("GET",)


class _TabClosed(web.RequestHandler):
    async def post(self, kernel_id: str) -> None:
        self.set_status(204)
        self.finish()
        await asyncio.sleep(_SECONDS_TO_FINISH)
        await self.settings["kernel_manager"].end(kernel_id)


def routes(voila: Voila) -> list[Any]:
    kept: list[Any] = [(r"/voila/api/shutdown/([\w-]+)", _TabClosed)]
    for pattern, handler, *options in voila.init_handlers():
        if handler is TornadoVoilaHandler:
            kept.append(("/", _Page, *options))
        elif pattern.startswith(_KEPT_AS_THEY_ARE):
            kept.append((pattern, _KernelState if handler is KernelHandler else handler, *options))
    return kept
