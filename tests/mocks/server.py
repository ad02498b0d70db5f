"""A server on a thread of its own, which records its calls and can be told to misbehave."""

import asyncio
import json
import threading
import time
from collections import deque
from typing import NamedTuple

from aiohttp import web


class Span(NamedTuple):
    """An entity in code points. Each mock converts it as its service would."""

    name: str
    start: int
    end: int


class Reading(NamedTuple):
    """What the bot behind a mock makes of a text."""

    intent: str | None
    confidence: float = 0.9
    entities: tuple[Span, ...] = ()


def travel_bot(text):
    cities = tuple(Span("city", text.index(c), text.index(c) + len(c)) for c in ("Oslo", "Bern") if c in text)
    intent = "book" if "fly" in text else "greet" if "hello" in text else None
    return Reading(intent, 0.9, cities)


def repeater(said):
    """An agent whose answer shows all that it has heard in this conversation."""
    return " + ".join(said)


class Call(NamedTuple):
    time: float
    method: str
    url: object
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Window:
    """A rolling limit on calls."""

    def __init__(self, calls, seconds):
        self._starts, self._seconds = deque(maxlen=calls), seconds

    def wait(self):
        """Count a call and return 0, or return the seconds until there is room for it."""
        now = time.monotonic()
        if len(self._starts) == self._starts.maxlen and now - self._starts[0] < self._seconds:
            return self._starts[0] + self._seconds - now
        self._starts.append(now)
        return 0


class Mock:
    """Use as `with Mock() as mock`. `interfere(call)` may return a fault from `faults` to answer instead."""

    def __init__(self, bot=travel_bot, *, interfere=None):
        self.bot, self.interfere = bot, interfere
        self.calls = []
        self.most_in_flight = self._in_flight = 0

    def answer(self, call):
        raise NotImplementedError

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await self._listen(0)
        self.url = f"http://127.0.0.1:{self._port}"

    async def _listen(self, port, after=0.0):
        await asyncio.sleep(after)
        self._site = web.TCPSite(self._runner, "127.0.0.1", port)
        await self._site.start()
        self._port = self._runner.addresses[0][1]

    async def restart(self, request):
        """A fault: answer this call, and then refuse connections for a moment."""
        await self._site.stop()
        self._restarting = asyncio.create_task(self._listen(self._port, after=0.2))
        response = self.answer(self.calls[-1])
        response.force_close()
        return response

    async def _handle(self, request):
        call = Call(time.monotonic(), request.method, request.url, request.headers, await request.read())
        self.calls.append(call)
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            fault = self.interfere and self.interfere(call)
            response = await fault(request) if fault else None
            return self.answer(call) if response is None else response
        finally:
            self._in_flight -= 1


class JsonMock(Mock):
    """A home-made service that takes `{"text": …}`. `reply` is other JSON, or a function of the call."""

    def __init__(self, bot=travel_bot, *, reply=None, **options):
        super().__init__(bot, **options)
        self._reply = reply

    def answer(self, call):
        if self._reply is not None:
            return web.json_response(self._reply(call) if callable(self._reply) else self._reply)
        intent, confidence, spans = self.bot(call.json["text"])
        entities = [span._asdict() for span in spans]
        return web.json_response({"intent": intent, "confidence": confidence, "entities": entities})
