"""One process loads a suite with entities, and scores, explores, saves and reopens a run of it."""

import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import psutil

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of

MOST_GROWTH, MOST_GIGABYTES = 12, 3


def steps(suite_file, run_file):
    """Return the seconds of each step, and the process's peak memory. What a step makes stays in memory."""
    peak, done, held = [0], threading.Event(), {}

    def watch():
        process = psutil.Process()
        while not done.wait(0.01):
            peak[0] = max(peak[0], process.memory_info().rss)

    def timed(name, action):
        # Once only: repeats find their memory ready, and only small sizes have time for them.
        return seconds_of(lambda: held.update({name: action()}), most=1)

    def score():
        report = nbw.score(held["run"], threshold=0.3)
        return report, report.summary, report.intents, report.entities, report.confusions, report.cases

    def explore():
        explorer = nbw.Explorer(held["run"])
        explorer.threshold = 0.4
        explorer.close()
        return explorer

    # Imports would otherwise count towards the smaller size, and flatter the growth.
    nbw.Explorer(nbw.run_suite(nbw.demo.suite(), lambda text: ("greet", 0.5), progress=False)).close()
    threading.Thread(target=watch, daemon=True).start()
    copy = run_file.with_name("copy.nlurun")
    seconds = {"Load the suite from JSON": timed("suite", lambda: nbw.load_suite(suite_file))}
    held["run"] = replace(nbw.load_run(run_file), suite=held["suite"])
    seconds["Score"] = timed("report", score)
    seconds["Open the Explorer, and move the threshold"] = timed("explorer", explore)
    seconds["Save the run"] = timed("saved", lambda: held["run"].save(copy))
    seconds["Reopen the run"] = timed("reopened", lambda: nbw.load_run(copy))
    done.set()
    return seconds, peak[0] / 1e9


def in_a_fresh_process(workload):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(steps, workload.file("suite.json"), workload.file("run.nlurun")).result()


def measure(workload):
    seconds, gigabytes = in_a_fresh_process(workload)
    if workload.cases < 1_000_000:
        yield from (Timing(step, "library", seconds[step]) for step in seconds)
    else:
        tenth = replace(workload, cases=workload.cases // 10, folder=workload.folder / "tenth")
        for step, less in in_a_fresh_process(tenth)[0].items():
            met = seconds[step] <= MOST_GROWTH * less
            yield Timing(step, "library", seconds[step], "a tenth of the cases", less, met)
    yield Timing("Peak memory", "library", gigabytes, met=gigabytes < MOST_GIGABYTES, unit="GB")
