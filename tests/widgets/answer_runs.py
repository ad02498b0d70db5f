"""Runs of answers, for the Explorer's tests and benchmark. Notebooks import them too."""

from dataclasses import replace

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw
from nlu_batch_widgets.exhibits import exhibit_keys, exhibits
from nlu_batch_widgets.methods import checks_of
from tests.widgets.explorer_runs import MARKUP, shop

MARKDOWN = f"**Bold** [link](x) {MARKUP} $5 or $6"
SIMILAR, MEANING, TOOLS = "text_similarity", "compare_meaning", "capability_use"

# By hand, the similarities are 100, 75 (three words of four) and 0, and the judge gives 90 and 20.
# So 2 of 7 pass, 3 fail, 1 is invalid and 1 is an error.
_DESK = [
    ("when do you open", "We open at nine", "We open at nine", (SIMILAR,), (), None, "visit", "web"),
    ("and on Sunday", "We open at ten", "We open at nine", (SIMILAR, MEANING), (), None, "visit", "web"),
    ("can I park", "Parking is free", MARKDOWN, (SIMILAR,), (), None, None, "app"),
    ("is there a lift", "Yes, by the door", "There is one", (MEANING,), (), None, None, "app"),
    ("book a table", None, "Done", (TOOLS,), ("Book", "Diary"), ("Diary", "Search"), None, "web"),
    ("cancel my table", None, "Cancelled", (TOOLS,), ("Cancel",), None, None, "web"),
    ("any offers", "Not today", None, (SIMILAR,), (), None, None, "app"),
]


def judged(run, scores, reasons):
    """Return the run with these judgements of its Compare meaning checks."""
    checks = checks_of(run.suite).query("method == 'compare_meaning'").reset_index(drop=True)
    keys = exhibit_keys(exhibits(run, checks))
    return replace(
        run,
        judgements=checks[["case", "method"]].assign(key=keys, judge="Solomon", score=scores, reason=reasons),
    )


def desk():
    stated = ["text", "expected_response", "methods", "expected_capabilities", "conversation", "channel"]
    rows = pd.DataFrame(_DESK, columns=[*stated[:2], "response", *stated[2:4], "capabilities", *stated[4:]])
    said = rows[["response", "capabilities"]].assign(
        error=[*[None] * 6, "TimeoutError: no reply"], latency=0.25
    )
    run = nbw.Run(
        nbw.Suite(rows[stated], name="Desk"), said, target="agent", version="published", profile="guest"
    )
    return judged(run, [20, 90], [f"Nine is not ten. {MARKUP}", "Both say yes."])


def mixed():
    """The shop's intents, with an exact answer expected of each case. Only the first answer is wrong."""
    run = shop()
    suite = replace(
        run.suite, cases=run.suite.cases.assign(expected_response="Fine"), methods=("exact_match",)
    )
    return replace(run, suite=suite, predictions=run.predictions.assign(response=["fine", *["Fine"] * 7]))


def stopped(status, reason=""):
    run = desk()
    said = run.predictions.assign(asked=[True] * 4 + [False] * 3, error=None)
    return replace(run, predictions=said, stopped=status, stop_reason=reason, notes=f"New prompt {MARKUP}")


def many_answers(size):
    """Answers of 40 words, each with up to half of them changed, and four methods."""
    random = np.random.default_rng(0)
    words = np.array([f"word{number}" for number in range(2_000)], object)
    expected = random.choice(words, (size, 40))
    changed = random.random((size, 40)) < random.random((size, 1)) / 2
    actual = np.where(changed, random.choice(words, (size, 40)), expected)
    cases = pd.DataFrame(
        {
            "text": [f"question {number}" for number in range(size)],
            "expected_response": list(map(" ".join, expected)),
            "keywords": list(map(tuple, expected[:, :2])),
            "conversation": [f"conversation {number // 4}" for number in range(size)],
            "channel": random.choice(["web", "app", "phone"], size),
        }
    )
    suite = nbw.Suite(cases, name="Generated", methods=(SIMILAR, MEANING, "keyword_match", "exact_match"))
    run = nbw.Run(suite, pd.DataFrame({"response": list(map(" ".join, actual))}))
    return judged(run, 100 * random.beta(4, 1.5, size), "Close enough.")
