"""The kernel's processor time for each click of the case editor, on 100,000 cases with a label each."""

import gc
import itertools
import statistics
import tempfile
import time
import timeit

import pandas as pd

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show
from tests.widgets.workbench import Visitor

CASES = 100_000


def large_suite():
    cases = {
        "text": [f"I would like to fly to Paris with booking {number}" for number in range(CASES)],
        "intent": [f"intent {number % 150}" for number in range(CASES)],
    }
    labels = {"case": range(CASES), "name": "City", "start": 23, "end": 28}
    return nbw.Suite(pd.DataFrame(cases), pd.DataFrame(labels))


def main(folder):
    workspace = nbw.Workspace(folder)
    ids = workspace.add_suite(large_suite()).cases["id"].tolist()
    visitor, numbers = Visitor(workspace), itertools.count()
    visit = visitor.ask("cases.begin", suite=1)["visit"]

    def ask(action, **arguments):
        return visitor.ask(f"cases.{action}", visit=visit, **arguments)

    def relabel(cases):
        ask("change", cases=cases, fields={"intent": f"new {next(numbers)}"})

    clicks = {
        "Open the editor": lambda: visitor.ask("cases.begin", suite=1),
        "Turn a page": lambda: None,
        "Change a case": lambda: relabel(ids[:1]),
        "Add 20 cases": lambda: ask("add", texts=["hello"] * 20, fields={}),
        "Delete a case": lambda: ask("remove", cases=[ids[next(numbers)]]),
        "Undo": lambda: ask("undo"),
        "Relabel 1,000 cases": lambda: relabel(ids[-1000:]),
        "Change a case and save": lambda: (relabel(ids[-1:]), ask("save")),
    }
    work = {
        title: lambda click=click: (click(), ask("view", filters={}, page=9, case=ids[-1]))
        for title, click in clicks.items()
    }
    work["Search"] = lambda: ask("view", filters={"search": "BOOKING 77"})
    for title, action in work.items():
        seconds = statistics.median(timeit.repeat(action, "gc.enable()", time.process_time, 5, 1, {"gc": gc}))
        show(title, f"{seconds * 1000:.0f} ms", "200 ms", seconds <= 0.2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
