"""Times the Run page in the kernel, and a small run from its start to its end."""

import tempfile
import time
from pathlib import Path

import pandas as pd

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import median_seconds, show
from tests.widgets.workbench import Visitor

CASES, RUNS, CLICK_SECONDS, WARMING_SECONDS = 100_000, 200, 0.2, 8
SETTINGS = (
    '[targets.quick]\nfunction = "bot:quick"\n[targets.slow]\nfunction = "bot:slow"\n'
    "[profiles.guest]\ndashboard = true"
)
BOT = "import time\ndef quick(text): return 'i1'\ndef slow(text): time.sleep(0.001); return 'i1'"


def click(what, action):
    seconds = median_seconds(action)
    show(what, f"{seconds * 1000:.0f} ms", "200 ms", seconds < CLICK_SECONDS)


def small_runs(workspace):
    workspace.add_suite(nbw.demo.suite(), "demo")
    workspace.add_suite(nbw.demo.train(), "lessons")
    for target, train in (("quick", None), ("built-in", "lessons")):
        for warm in (False, True):
            if warm:
                workspace.warm_up(target)
                time.sleep(WARMING_SECONDS)
            began = time.perf_counter()
            workspace.wait(workspace.start("demo", target, train=train))
            show(
                f"The demo on {target}, {'warmed up' if warm else 'cold'}",
                f"{time.perf_counter() - began:.2f} s",
            )


def large_workspace(workspace):
    numbers = pd.Series(range(CASES))
    cases = {"text": "utterance number " + numbers.astype(str), "intent": "i" + (numbers % 50).astype(str)}
    big = workspace.add_suite(pd.DataFrame(cases), "big")
    few = nbw.run_suite(big.take(numbers[:3].to_numpy()), workspace.target("quick", profile="guest"))
    for _ in range(RUNS):
        workspace.add_run(few)
    suite, visitors, visitor = workspace.suite_id("big"), workspace.for_visitors(), Visitor(workspace)
    click("runs()", visitors.runs)
    click("suites()", visitors.suites)
    click("The choices", lambda: visitor.ask("runs.offer", suite=suite))
    click("The warnings", lambda: visitor.ask("runs.outlook", suite=suite, train=2))
    began = time.perf_counter()
    [run] = visitor.ask("runs.start", suite=suite, target="slow")
    seconds = time.perf_counter() - began
    show("Starting a run", f"{seconds * 1000:.0f} ms", "200 ms", seconds < CLICK_SECONDS)
    while workspace.progress(run)["pass_rate"] is None:
        time.sleep(0.2)
    click("The cards, during the run", lambda: visitor.ask("runs.latest", suite=suite))
    click("Saving notes, during the run", lambda: visitor.ask("runs.note", run=run, notes="Noted"))
    workspace.cancel(run)
    workspace.wait(run)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nlu-batch.toml").write_text(SETTINGS)
        Path(folder, "bot.py").write_text(BOT)
        small_runs(nbw.Workspace(folder))
        large_workspace(nbw.Workspace(folder))
