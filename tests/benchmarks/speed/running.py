"""Running: what asking costs beyond the bot's own time."""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

import aiohttp

import nlu_batch_widgets as nbw
from tests.benchmarks.slow_bot import DELAY, slow_bot
from tests.benchmarks.timing import Timing, command_seconds, process_seconds, seconds_of

CALLS, IN_FLIGHT = 6_400, 64

SETTINGS = '[targets.bot]\nfunction = "bot:classify"\n'
BOT = """
def classify(text):
    return f"intent_{len(text) % INTENTS}", 0.9
"""
PLAIN_SCRIPT = """
import sys, pandas, bot
cases = pandas.read_csv(sys.argv[1], keep_default_na=False)
print((cases["intent"] == [bot.classify(text)[0] for text in cases["text"]]).mean())
"""


class Batches:
    def __init__(self, classify):
        self._classify = classify

    def predict(self, texts):
        return list(map(self._classify, texts))


def answered(run):
    assert run.status == "success", run.predictions["error"].dropna().head()


def local(workload):
    suite, texts = workload.suite, workload.suite.cases["text"].tolist()

    def classify(text):
        return f"intent_{len(text) % workload.intents}", 0.9

    def stored():
        with tempfile.TemporaryDirectory(dir=workload.folder.parent) as folder:
            answered(nbw.Workspace(folder).run(suite, classify, progress=False))

    model, loop = Batches(classify), seconds_of(lambda: [classify(text) for text in texts])
    ours = seconds_of(lambda: answered(nbw.run_suite(suite, classify, progress=False)))
    yield Timing("A function", "library", ours, "a plain loop", loop)
    ours = seconds_of(lambda: answered(nbw.run_suite(suite, model, progress=False)))
    yield Timing("A batch model", "library", ours, "one call", seconds_of(lambda: model.predict(texts)))
    yield Timing("A function, stored and scored", "library", seconds_of(stored), "a plain loop", loop)


def command(workload):
    tests = workload.file("tests.csv").resolve()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nlu-batch.toml").write_text(SETTINGS)
        Path(folder, "bot.py").write_text(f"INTENTS = {workload.intents}\n{BOT}")
        ours = command_seconds("run", tests, "--target", "bot", cwd=folder)
        script = process_seconds(sys.executable, "-c", PLAIN_SCRIPT, tests, cwd=folder)
    yield Timing("nlu-batch run, of a function", "command", ours, "a pandas script", script)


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


def clock_and_cpu(action):
    clock, cpu = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - clock, time.process_time() - cpu


def over_http(workload):
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import EqualsExpected

    suite = nbw.Suite(workload.suite_of(CALLS, "calls").cases[["text", "intent"]])
    texts = suite.cases["text"].tolist()
    cases = [Case(inputs=case.text, expected_output=case.intent) for case in suite.cases.itertuples()]
    dataset = Dataset(name="calls", cases=cases, evaluators=[EqualsExpected()])
    with slow_bot() as url, tempfile.TemporaryDirectory() as folder:
        workspace, bot = nbw.Workspace(folder), nbw.targets.Rasa(url, concurrency=IN_FLIGHT)
        answered(workspace.run(suite.take(range(IN_FLIGHT)), bot, progress=False))
        ours, our_cpu = clock_and_cpu(lambda: answered(workspace.run(suite, bot, progress=False)))
        bare, _ = clock_and_cpu(lambda: asyncio.run(with_bare_aiohttp(url, texts)))
        peer, peers_cpu = clock_and_cpu(lambda: asyncio.run(with_pydantic_evals(url, dataset)))
    what, ceiling = f"{CALLS:,} stored calls of 50 ms, {IN_FLIGHT} at once", CALLS / IN_FLIGHT * DELAY
    yield Timing(what, "library", ours, "the bot's own time", ceiling, ceiling / ours >= 0.9)
    yield Timing("The same calls", "library", ours, "aiohttp alone", bare)
    yield Timing("The same calls, scored", "library", ours, "pydantic-evals", peer)
    yield Timing("Their CPU time", "library", our_cpu, "pydantic-evals", peers_cpu, our_cpu <= peers_cpu / 2)


def measure(workload):
    yield from local(workload)
    yield from command(workload)
    # These calls are the same at every size.
    if (workload.cases, workload.intents) == (1_000, 10):
        yield from over_http(workload)
