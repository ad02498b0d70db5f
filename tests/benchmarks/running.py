"""A stored run against a bot that answers in 50 ms, beside pydantic-evals and bare aiohttp.

Needs `pip install pydantic-evals`. Run with `python -m tests.benchmarks.running`.
"""

import asyncio
import json
import multiprocessing
import socket
import statistics
import tempfile
import time
from contextlib import contextmanager

import aiohttp

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show
from tests.running.support import all_right, numbered, right

CASES, IN_FLIGHT, DELAY = 12_800, 64, 0.05


class Bot(asyncio.Protocol):
    """As little server as can be, so that it takes no time of its own from the 50 ms."""

    def connection_made(self, transport):
        self._transport, self._received = transport, b""

    def data_received(self, data):
        self._received += data
        if self._received.endswith(b"}"):
            text, self._received = json.loads(self._received.partition(b"\r\n\r\n")[2])["text"], b""
            body = json.dumps({"intent": {"name": right(text), "confidence": 0.9}, "entities": []})
            head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
            asyncio.get_running_loop().call_later(DELAY, self._transport.write, (head + body).encode())


def serve(listener):
    async def forever():
        await (await asyncio.get_running_loop().create_server(Bot, sock=listener)).serve_forever()

    asyncio.run(forever())


@contextmanager
def bot_in_another_process():
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        process = multiprocessing.get_context("spawn").Process(target=serve, args=[listener])
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/model/parse"
        finally:
            process.kill()


async def ask(session, url, text):
    async with session.post(url, json={"text": text}) as response:
        return (await response.json())["intent"]["name"]


async def with_bare_aiohttp(url, texts):
    async def work(session, remaining):
        for text in remaining:
            await ask(session, url, text)

    remaining = iter(texts)
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(work(session, remaining) for _ in range(IN_FLIGHT)))


async def with_pydantic_evals(url, dataset):
    async with aiohttp.ClientSession() as session:

        async def task(text):
            return await ask(session, url, text)

        await dataset.evaluate(task, max_concurrency=IN_FLIGHT, progress=False)


def main():
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import EqualsExpected

    suite = numbered(CASES)
    texts = suite.cases["text"].tolist()
    cases = [Case(name=text, inputs=text, expected_output=right(text)) for text in texts]
    dataset = Dataset(name="numbers", cases=cases, evaluators=[EqualsExpected()])
    with bot_in_another_process() as url, tempfile.TemporaryDirectory() as folder:
        workspace, bot = nbw.Workspace(folder), nbw.targets.Rasa(url, concurrency=IN_FLIGHT)
        assert all_right(workspace.run(numbered(100), bot, progress=False))
        ways = {
            "ours, saving every result": lambda: workspace.run(suite, bot, progress=False),
            "pydantic-evals": lambda: asyncio.run(with_pydantic_evals(url, dataset)),
            "bare aiohttp": lambda: asyncio.run(with_bare_aiohttp(url, texts)),
        }
        figures = {name: [] for name in ways}
        for _ in range(3):
            for name, way in ways.items():
                clock, cpu = time.perf_counter(), time.process_time()
                way()
                figures[name].append((time.perf_counter() - clock, time.process_time() - cpu))
    medians = {name: list(map(statistics.median, zip(*runs, strict=True))) for name, runs in figures.items()}
    for name, (seconds, cpu) in medians.items():
        show(f"{name}: {CASES / seconds:,.0f} cases a second", f"{1000 * cpu / CASES:.3f} ms of CPU")
    ours, peer, _ = medians.values()
    share = CASES / ours[0] / (IN_FLIGHT / DELAY)
    show("share of the ceiling", f"{share:.1%}", "90% or more", share >= 0.9)
    show("CPU against pydantic-evals", f"{ours[1] / peer[1]:.2f}", "0.5 or less", ours[1] / peer[1] <= 0.5)


if __name__ == "__main__":
    main()
