"""The command line, from the start of the process to its exit."""

import sys

from tests.benchmarks.timing import Timing, command_seconds, process_seconds

# Past this the library's figure is nearly all of the command's, and takes minutes.
LEARNING_UP_TO = 1_000


def measure(workload):
    file, small = workload.file, workload.cases == 1_000
    floor = process_seconds(sys.executable, "-c", "import pandas", patience=3)

    def timing(what, *arguments, target=None):
        seconds = command_seconds(*arguments, cwd=workload.folder, patience=3 if target else 1)
        return Timing(f"`{what}`", "command", seconds, "`import pandas`", floor, target and seconds <= target)

    if small:
        yield timing("--help", "--help", target=0.2)
    within = 1.5 * floor if small else None
    yield timing("score results.csv", "score", file("results.csv"), target=within)
    yield timing("score run.nlurun", "score", file("run.nlurun"), target=within)
    yield timing("check tests.csv", "check", file("tests.csv"))
    yield timing("check luis.json", "check", file("luis.json"))
    yield timing("convert tests.csv nlu.yml", "convert", file("tests.csv"), "converted.yml", "--allow-loss")
    yield timing("compare", "compare", file("run.nlurun"), file("other.nlurun"))
    yield timing("threshold", "threshold", file("run.nlurun"))
    yield timing("from-log", "from-log", file("log.csv"), "--out", "successes.json")
    if workload.cases <= LEARNING_UP_TO:
        yield timing("from-training", "from-training", file("train.csv"), "--out", "recall.json")
        yield timing("run --train", "run", file("tests.csv"), "--train", file("train.csv"))
        yield timing("cross-validate", "cross-validate", file("tests.csv"))
        yield timing("audit", "audit", file("tests.csv"), "--train", file("train.csv"), "--no-semantic")
        yield timing("themes", "themes", file("log.csv"))
