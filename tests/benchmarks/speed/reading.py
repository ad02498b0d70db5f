"""Reading files: suites, results and logs."""

import json
import warnings
from importlib.resources import files

import pandas as pd
import yaml
from jsonschema import Draft202012Validator

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of

SLOW_PEERS_UP_TO = 100_000


def beside(what, read, peer_name, peer, path, target=None):
    ours, theirs = seconds_of(lambda: read(path)), seconds_of(lambda: peer(path))
    return Timing(what, "library", ours, peer_name, theirs, target and target(ours, theirs))


def parsed(path):
    return json.loads(path.read_bytes())


def validated(path):
    schema = parsed(files("nlu_batch_widgets.formats") / "schemas" / "luis-batch.json")
    # The bare list alone, since trying both of the schema's forms would slow the peer.
    Draft202012Validator({"$defs": schema["$defs"], "$ref": "#/$defs/cases"}).validate(parsed(path))


def saved(workload, name):
    path = workload.folder / name
    with warnings.catch_warnings(action="ignore"):
        workload.suite.save(path, allow_loss=True)
    return path


def measure(workload):
    file, size = workload.file, workload.cases
    under_three = (lambda ours, theirs: ours < 3 * theirs) if size == 1_000_000 else None
    yield beside("Suite, CSV", nbw.load_suite, "`read_csv`", pd.read_csv, file("tests.csv"), under_three)
    yield beside("Suite, our JSON", nbw.load_suite, "`json.loads`", parsed, file("suite.json"))
    yield beside("Suite, LUIS", nbw.load_suite, "`json.loads`", parsed, file("luis.json"))
    if size <= SLOW_PEERS_UP_TO:
        a_fifth = (lambda ours, theirs: 5 * ours <= theirs) if size == 100_000 else None
        yield beside(
            "Suite, LUIS, validated", nbw.load_suite, "jsonschema", validated, file("luis.json"), a_fifth
        )
        yield beside(
            "Suite, Rasa YAML",
            nbw.load_suite,
            "PyYAML in C, markup unread",
            lambda path: yaml.load(path.read_bytes(), yaml.CSafeLoader),
            saved(workload, "nlu.yml"),
        )
        yield beside(
            "Suite, Excel",
            nbw.load_suite,
            "`read_excel` by calamine",
            lambda path: pd.read_excel(path, engine="calamine"),
            saved(workload, "tests.xlsx"),
        )
    yield beside("Results, CSV", nbw.load_run, "`read_csv`", pd.read_csv, file("results.csv"))
    yield beside("Log, CSV, masked", nbw.load_log, "`read_csv`", pd.read_csv, file("log.csv"))
