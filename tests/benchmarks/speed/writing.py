"""Writing files: suites with their entities, and reports."""

import json
import warnings

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of

EXCEL_UP_TO = 100_000


def dumping_seconds(workload):
    records = json.loads(workload.file("luis.json").read_bytes())
    return seconds_of(lambda: json.dumps(records, ensure_ascii=False))


def suites(workload):
    suite, folder = workload.suite, workload.folder
    dumping = "`json.dumps` of ready records", dumping_seconds(workload)

    def to_csv():
        suite.cases[["id", "text", "intent"]].to_csv(folder / "plain.csv")
        suite.entities[["case", "name", "start", "end"]].to_csv(folder / "plain.csv")

    for what, format, floor in (
        ("our JSON", "json", dumping),
        ("LUIS", "luis", dumping),
        ("Rasa YAML", "rasa", dumping),
        ("CSV", "csv", ("`to_csv` of both frames", seconds_of(to_csv))),
    ):
        seconds = seconds_of(lambda format=format: suite.save(folder / "written", format, allow_loss=True))
        yield Timing(f"Suite, {what}", "library", seconds, *floor)


def reports(workload):
    def saving(name):
        return seconds_of(lambda: nbw.score(workload.run, threshold=0.3).save(workload.folder / name))

    cases = nbw.score(workload.run, threshold=0.3).cases
    floor = "`to_csv` of the cases", seconds_of(lambda: cases.to_csv(workload.folder / "plain.csv"))
    yield Timing("Report, Kore.ai-style CSV", "library", saving("report.csv"), *floor)
    yield Timing("Report, HTML", "library", saving("report.html"), *floor)
    if workload.cases <= EXCEL_UP_TO:
        peer = seconds_of(lambda: cases.to_excel(workload.folder / "plain.xlsx", engine="xlsxwriter"))
        yield Timing("Report, Excel", "library", saving("report.xlsx"), "`to_excel` of the cases", peer)
    gates = nbw.check_gates(workload.other_run, each_intent={"recall": 0.9}, against=workload.run)
    for what, name in (("JUnit", "junit.xml"), ("Markdown", "summary.md")):
        yield Timing(
            f"Gates, {what}", "library", seconds_of(lambda name=name: gates.save(workload.folder / name))
        )


def measure(workload):
    warnings.simplefilter("ignore")
    yield from suites(workload)
    yield from reports(workload)
