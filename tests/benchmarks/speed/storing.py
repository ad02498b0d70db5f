"""Editing, the workspace's store, and the batch API over it."""

import tempfile
from pathlib import Path

import pandas as pd

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of
from tests.server.test_api import ask, polled, serving, started

LARGEST_BATCH = 1_000


def stored(workload, folder):
    run, workspace = workload.run, nbw.Workspace(folder)
    frames = run.suite.cases[["id", "text", "intent"]], run.suite.entities[["case", "name", "start", "end"]]
    paths = folder / "cases.parquet", folder / "entities.parquet"
    writing = (
        "`to_parquet` of the suite",
        seconds_of(lambda: list(map(pd.DataFrame.to_parquet, frames, paths))),
    )
    reading = "`read_parquet` of the suite", seconds_of(lambda: list(map(pd.read_parquet, paths)))
    first = run.suite.cases["id"].iat[0]
    edits = ({first: {"intent": f"intent_{number}"}} for number in range(100))
    yield Timing("`edited`, one label", "library", seconds_of(lambda: run.suite.edited(change=next(edits))))
    names = (f"suite {number}" for number in range(100))
    yield Timing(
        "`add_suite`", "library", seconds_of(lambda: workspace.add_suite(run.suite, next(names))), *writing
    )
    seconds = seconds_of(lambda: workspace.edit_suite("suite 0", change=next(edits)))
    yield Timing("`edit_suite`, one label", "library", seconds, *writing)
    yield Timing("`suite`", "library", seconds_of(lambda: nbw.Workspace(folder).suite("suite 0")), *reading)
    yield Timing("`add_run`", "library", seconds_of(lambda: workspace.add_run(run)), *writing)
    yield Timing("`load_run`", "library", seconds_of(lambda: nbw.Workspace(folder).load_run(1)), *reading)


def batch_api(workload, folder):
    body = workload.file("luis.json").read_bytes()
    with serving(folder) as url:

        def evaluate():
            operation = started(url, body)
            assert polled(url, operation)["status"] == "succeeded"
            return ask(url, f"{operation}/result")

        evaluate()
        yield Timing("A batch, from POST to result, target loaded", "API", seconds_of(evaluate, 3))


def measure(workload):
    with tempfile.TemporaryDirectory() as folder:
        yield from stored(workload, Path(folder))
    if workload.cases <= LARGEST_BATCH:
        with tempfile.TemporaryDirectory() as folder:
            yield from batch_api(workload, Path(folder))
