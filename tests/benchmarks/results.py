"""Times the Results page in Chromium, with 100,000 cases and 200 stored runs, beside the plain library."""

import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import nlu_batch_widgets as nbw
from tests.browser.support import chromium
from tests.browser.workbench import dashboard, go, settle, unfold_history, visiting
from tests.scoring.synthetic import random_run

CASES, RUNS, REPEATS = 100_000, 200, 5

# Milliseconds from a click to the frame that has the first change, and to the one that has the last.
TIMED_CLICK = """async ([control, first, last]) => {
  const painted = async (test) => {
    do await new Promise(requestAnimationFrame); while (!document.querySelector(test));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
  const start = performance.now();
  document.querySelector(control).click();
  return Promise.all([painted(first), painted(last)]);
}"""


def filled(folder):
    workspace, run = nbw.Workspace(folder), random_run(CASES)
    workspace.add_run(replace(run, suite=workspace.add_loaded(run.suite, None), target="bot"))
    # Copying rows spares scoring and packing the same run 200 times.
    with closing(sqlite3.connect(Path(folder, ".nlu-batch", "store.sqlite"))) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        names = ", ".join(row[1] for row in db.execute("PRAGMA table_info(runs)") if row[1] != "id")
        for number in range(2, RUNS + 1):
            db.execute(f"INSERT INTO runs ({names}) SELECT {names} FROM runs WHERE id = 1")
            db.execute("INSERT INTO snapshots SELECT ?, content FROM snapshots WHERE run = 1", [number])
    return workspace


def by_hand(workspace):
    """What a correction takes with the library's general methods."""
    start = time.perf_counter()
    run = workspace.load_run(1)
    suite = workspace.edit_suite(1, change={run.suite.cases["id"][0]: {"intent": "other"}})
    workspace.add_run(run := replace(run, suite=suite), rescored_from=1)
    nbw.Explorer(run).close()
    return (time.perf_counter() - start) * 1000


def clicks(page):
    def opening(run):
        page.evaluate("document.querySelector('.nbw-explorer').dataset.old = ''")
        row = f"tr[data-run='{run}']"
        targets = [row, f"{row}[aria-current=true]", ".nbw-explorer:not([data-old]) .nbw-row"]
        times = page.evaluate(TIMED_CLICK, targets)
        page.wait_for_timeout(1500)
        return times

    def correcting():
        case = page.locator(".nbw-row:has(.nbw-accept)").first.get_attribute("data-case")
        part = page.locator(".nbw-accept").first.get_attribute("data-part")
        control = f"[data-case='{case}'] [data-part={part}]"
        times = page.evaluate(TIMED_CLICK, [control, "[data-saving]", f".nbw-table:not(:has({control}))"])
        page.wait_for_timeout(500)
        return times

    def turning(to):
        return page.evaluate(TIMED_CLICK, ["[data-key=next]", *[f"tr[data-run='{RUNS - 5 * to}']"] * 2])

    unfold_history(page)
    yield "Opening the run before, which was read ahead", [opening(RUNS - back) for back in range(1, 5)]
    turns, cold = [], []
    for to in range(1, REPEATS + 1):
        turns.append(turning(to))
        cold.append(opening(RUNS - 5 * to - 2))
    yield "Turning a page of the history", turns
    yield "Opening a run that was not read ahead", cold
    yield "The first correction of a run", [correcting()]
    yield "Each further correction", [correcting() for _ in range(REPEATS)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        workspace = filled(folder)
        with dashboard(folder) as url, chromium() as browser, visiting(browser, url) as watched:
            go(watched.page, "results?suite=1")
            watched.page.wait_for_selector(".nbw-canvas[data-drawn]")
            settle(watched.page)
            watched.page.wait_for_timeout(2000)
            for action, times in clicks(watched.page):
                first, last = map(statistics.median, zip(*times, strict=True))
                print(f"{action:48} responds in {first:4.0f} ms, done in {last:5.0f} ms")
        print(
            f"A correction by edit_suite, add_run and Explorer, with no browser: {by_hand(workspace):.0f} ms"
        )


if __name__ == "__main__":
    main()
