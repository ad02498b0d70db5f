"""A bot that answers in 50 ms, in a process of its own. It speaks as little HTTP as Rasa's client needs."""

import asyncio
import json
import multiprocessing
import selectors
import socket
from contextlib import contextmanager

DELAY = 0.05

_BODY = json.dumps({"intent": {"name": "intent_1", "confidence": 0.9}, "entities": []})
_REPLY = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(_BODY)}\r\n\r\n{_BODY}"


class _Bot(asyncio.Protocol):
    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        if data.endswith(b"}"):
            asyncio.get_running_loop().call_later(DELAY, self._transport.write, _REPLY.encode())


def _serve(listener):
    # epoll rounds each wait up to a whole millisecond, and select does not.
    loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
    loop.run_until_complete(loop.create_server(_Bot, sock=listener, backlog=256))
    loop.run_forever()


@contextmanager
def slow_bot():
    """Yield its address."""
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=[listener])
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/model/parse"
        finally:
            process.kill()
            process.join()
