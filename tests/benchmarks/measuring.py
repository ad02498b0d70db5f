"""Runs one benchmark at one size, printing and keeping each figure as it comes."""

import json
from importlib import import_module

from tests.benchmarks import table
from tests.benchmarks.workload import Workload


def measured(name, cases, intents, seed, folder, results):
    workload = Workload(cases, intents, seed, folder / f"{cases}-{intents}-{seed}")
    for timing in import_module(f"tests.benchmarks.speed.{name}").measure(workload):
        row = timing._asdict() | {"part": name, "cases": cases, "intents": intents, "seed": seed}
        row["met"] = None if timing.met is None else bool(timing.met)
        print(table.line(row), flush=True)
        with results.open("a", encoding="utf-8") as file:
            print(json.dumps(row), file=file)
