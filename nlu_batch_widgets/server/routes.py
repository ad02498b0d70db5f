"""Answers requests: start a batch, ask how it is going, and fetch its result."""

import asyncio
import hashlib
import hmac
import json
import logging
import re
from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from aiohttp import web

from ..errors import SuiteError, TargetError
from ..phrasing import quoted
from ..workspace import StoreError, operations
from ..workspace.operations import FAILED, SUCCEEDED, Operation
from ..workspace.settings import DEVELOPMENT, FILE, PUBLISHED, Settings
from ..workspace.store import Store
from .batches import read_batch
from .bodies import body_of
from .refusals import RefusedError, discreet, in_words
from .results import brief

_KEY_HEADERS = ("Ocp-Apim-Subscription-Key", "Apim-Subscription-Id")
_SLOTS = {"production": PUBLISHED, "staging": DEVELOPMENT}
_ROUTE = re.compile(
    r"/(?:luis/v3\.0-preview|api/v3\.0)/apps/(?P<app>[^/]+)/(?:slots/(?P<slot>[^/]+)|versions/[^/]+)"
    r"/evaluations(?:/(?P<id>[\w-]+)/(?P<part>status|result))?/?",
    re.IGNORECASE | re.ASCII,
)
_USUAL_ROUTE = "/luis/v3.0-preview/apps/APP/slots/SLOT/evaluations"
_SOON, _LATER = {"Retry-After": "1"}, {"Retry-After": "5"}


class Routes:
    """The handler of every request. `wake` is told the target of each new operation."""

    def __init__(
        self, store: Store, key: str, wake: Callable[[str], None], *, queue: int, disk_limit: int
    ) -> None:
        self._store, self._folder = store, store.folder.parent
        self._key, self._wake = _digest(key), wake
        self._queue, self._disk_limit = queue, disk_limit
        self._arriving = 0
        self._storing = asyncio.Lock()

    async def __call__(self, request: web.BaseRequest) -> web.Response:
        try:
            if not self.has_key(request):
                raise RefusedError(HTTPStatus.UNAUTHORIZED, f"Send the server's key as {_KEY_HEADERS[0]}.")
            return await self._answer(request)
        except RefusedError as error:
            return _refusal(error.status, str(error), error.headers)
        except SuiteError as error:
            return _refusal(HTTPStatus.BAD_REQUEST, in_words(error))
        except TargetError as error:
            return _refusal(HTTPStatus.CONFLICT, discreet(str(error), self._folder))
        except StoreError as error:
            return _refusal(HTTPStatus.SERVICE_UNAVAILABLE, discreet(str(error), self._folder), _LATER)
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
            return _refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed. Its terminal says why.")

    def has_key(self, request: web.BaseRequest) -> bool:
        given = (_digest(request.headers.get(name, "").strip()) for name in _KEY_HEADERS)
        return any(hmac.compare_digest(key, self._key) for key in given)

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        route = _ROUTE.fullmatch(re.sub("/+", "/", request.rel_url.raw_path))
        if route is None:
            raise RefusedError(
                HTTPStatus.NOT_FOUND, f"There is no such route. Post a batch to {_USUAL_ROUTE}."
            )
        if request.method != (method := "GET" if route["id"] else "POST"):
            raise RefusedError(
                HTTPStatus.METHOD_NOT_ALLOWED, f"This route takes {method}.", {"Allow": method}
            )
        app, version = unquote(route["app"]), _version_in(route["slot"])
        if not route["id"]:
            return _state(await self._start(request, app, version), HTTPStatus.ACCEPTED)
        operation = await asyncio.to_thread(self._found, route["id"].lower(), app, version)
        if route["part"].lower() == "status":
            return _state(operation, HTTPStatus.OK)
        return _result(operation, verbose=request.query.get("verbose", "").lower() in ("true", "1"))

    async def _start(self, request: web.BaseRequest, app: str, version: str) -> Operation:
        target = await asyncio.to_thread(self._target, app, version)
        # Bodies on their way count too, or many at once could all find the same room.
        ahead, self._arriving = self._arriving, self._arriving + 1
        try:
            if ahead + len(await asyncio.to_thread(operations.unfinished, self._store)) >= self._queue:
                message = f"The queue is full: its limit is {self._queue}. Send this batch again shortly."
                raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, message, _LATER)
            body = await body_of(request)
            async with self._storing:
                return await asyncio.to_thread(self._queued, body, app, target, version)
        finally:
            self._arriving -= 1

    def _target(self, app: str, version: str) -> str:
        settings = Settings(self._folder)
        if (target := settings.named(app)) is None:
            message = f"There is no app {quoted(app)}. Use the name or the alias of a target in {FILE}."
            raise RefusedError(HTTPStatus.NOT_FOUND, message)
        if version not in settings.versions()[target]:
            raise RefusedError(
                HTTPStatus.NOT_FOUND,
                f"The app {quoted(app)} has no published version, so no production slot. Use the staging "
                f"slot, or add [targets.{target}.{PUBLISHED}] to {FILE}.",
            )
        settings.outline(target, version)
        return target

    def _queued(self, body: bytes, app: str, target: str, version: str) -> Operation:
        if self._store.bytes_used() >= self._disk_limit * 1024**2:
            raise RefusedError(
                HTTPStatus.INSUFFICIENT_STORAGE,
                f"The workspace's store has reached the limit of {self._disk_limit:,} MB. Erase deleted "
                "suites in the Workbench, or raise the server's --disk-limit.",
            )
        operation = operations.add(self._store, *read_batch(body), app=app, target=target, version=version)
        self._wake(target)
        return operation

    def _found(self, operation_id: str, app: str, version: str) -> Operation:
        operation = operations.find(self._store, operation_id)
        # The name that it was started under holds even when the settings have changed since.
        if (
            operation
            and operation.version == version
            and (app == operation.app or Settings(self._folder).named(app) == operation.target)
        ):
            return operation
        raise RefusedError(
            HTTPStatus.NOT_FOUND,
            "There is no such operation here. Ask under the route that started it. If its suite has been "
            "erased, send the batch again.",
        )


def _digest(key: str) -> bytes:
    """Digests are all of one length, so comparing them doesn't give the key's length away."""
    return hashlib.sha256(key.encode("utf-8", "surrogatepass")).digest()


def _version_in(slot: str | None) -> str:
    if slot is None:
        return DEVELOPMENT
    if slot.lower() not in _SLOTS:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"The slot is production or staging, not {quoted(slot)}.")
    return _SLOTS[slot.lower()]


def _state(operation: Operation, status: HTTPStatus) -> web.Response:
    state = {
        "operationId": operation.id,
        "status": operation.status,
        "createdDateTime": _time(operation.created),
        "lastActionDateTime": _time(operation.changed),
    }
    if operation.status == FAILED:
        state["errorDetails"] = operation.outcome
    return _reply(state, status, {} if operation.status in (SUCCEEDED, FAILED) else _SOON)


def _time(stored: str) -> str:
    return f"{datetime.fromisoformat(stored):%Y-%m-%dT%H:%M:%SZ}"


def _result(operation: Operation, *, verbose: bool) -> web.Response:
    if operation.status == FAILED:
        raise RefusedError(HTTPStatus.CONFLICT, f"The operation failed. {operation.outcome}")
    if operation.status != SUCCEEDED:
        raise RefusedError(HTTPStatus.CONFLICT, "There is no result yet. Poll the status first.", _SOON)
    result = json.loads(operation.outcome)
    return _reply(result if verbose else brief(result), HTTPStatus.OK, {})


def _refusal(status: HTTPStatus, message: str, headers: dict[str, str] | None = None) -> web.Response:
    return _reply({"error": {"code": str(status.value), "message": message}}, status, headers or {})


def _reply(content: Any, status: HTTPStatus, headers: dict[str, str]) -> web.Response:
    headers = headers | {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return web.json_response(content, status=status, headers=headers)
