"""Ties a vendor's verdicts to the answers that they are about, as our own judge's are."""

from dataclasses import replace

import pandas as pd

from ..exhibits import exhibit_keys, exhibits
from ..frames import Column, objects
from ..run import Run


def with_verdicts_keyed(run: Run, judged_against: Column, methods: Column) -> Run:
    """`judged_against` and `methods` are the vendor's expected response and methods for each case.

    A suite that expects something else makes a verdict stale. One that names no method takes the vendor's.
    """
    suite = judged = run.suite
    if suite.tests_answers:
        cases = suite.cases
        if not suite.methods:
            stated = objects(own or theirs for own, theirs in zip(cases["methods"], methods, strict=True))
            suite = replace(suite, cases=cases.assign(methods=stated))
        expected, theirs = cases["expected_response"], judged_against.reset_index(drop=True)
        differs = (_words(theirs) != "") & (_words(theirs) != _words(expected))
        judged = replace(suite, cases=cases.assign(expected_response=expected.mask(differs, theirs)))
    keys = exhibit_keys(exhibits(replace(run, suite=judged), run.judgements))
    return replace(run, suite=suite, judgements=run.judgements.assign(key=keys))


def _words(cells: Column) -> "pd.Series[str]":
    return cells.fillna("").str.replace(r"(\s|\\[rn])+", " ", regex=True).str.strip()
