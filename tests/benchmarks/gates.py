"""Gates and their reports at scale: `python -m tests.benchmarks.gates`."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw
from tests.widgets.workbench import Visitor

GATES = {"minimum": {"accuracy": 0.9}, "each_intent": {"recall": 0.9}}


def run_of(size, wrong, seed):
    random, numbers = np.random.default_rng(seed), np.arange(size)
    intents = np.array([f"intent {number}" for number in range(150)])
    said = intents[(numbers + (random.random(size) < wrong)) % 150]
    table = {"text": [f"case {number}" for number in numbers], "intent": intents[numbers % 150]}
    return nbw.load_run(pd.DataFrame(table | {"predicted": said, "confidence": random.random(size)}))


def timed(title, work, *given, **named):
    start = time.perf_counter()
    result = work(*given, **named)
    print(f"{title}: {time.perf_counter() - start:.2f} s")
    return result


def main(folder):
    before, after = run_of(1_000_000, 0.1, 0), run_of(1_000_000, 0.15, 1)
    timed("Minimums, 1,000,000 cases", nbw.check_gates, after, **GATES)
    result = timed("With a baseline", nbw.check_gates, after, against=before, **GATES)
    for path in (folder / "junit.xml", folder / "summary.md"):
        timed(path.name, result.save, path)
        print(f"  {path.stat().st_size:,} bytes")

    workspace = nbw.Workspace(folder)
    baseline, run = (workspace.add_run(run_of(100_000, 0.1, seed)) for seed in (0, 1))
    visitor = Visitor(workspace)
    visitor.ask("results.explore", run=run)
    timed("Workbench, 100,000 cases, no gates", visitor.ask, "gates.verdict", run=run)
    for title, more in (("minimums", ""), ("with a baseline", f"against = {baseline}")):
        (folder / "nlu-batch.toml").write_text(f"[gates]\neach_intent = {{ recall = 0.9 }}\n{more}")
        timed(f"Workbench, {title}", visitor.ask, "gates.verdict", run=run)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
