"""Short ways to make a run through the public loaders."""

import io
import json

import pandas as pd

import nlu_batch_widgets as nbw


def recorded(rows, columns=("expected", "predicted", "confidence", "error"), **options):
    """Return the run of a table of results. Each row may stop short of the last columns."""
    frame = pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows], dtype=object)
    frame.insert(0, "text", [f"utterance {number}" for number in range(len(rows))])
    return nbw.load_run(io.BytesIO(frame.to_csv(index=False).encode()), **options)


def from_json(document):
    return nbw.load_suite(io.BytesIO(json.dumps(document).encode()))


def kore(*cases):
    return from_json({"testCases": [{"input": f"case {number}"} | case for number, case in enumerate(cases)]})


def answered(suite, *replies):
    """Return the run of a bot that gives these replies in turn, and raises those that are exceptions."""
    waiting = iter(replies)

    def bot(text):
        if isinstance(reply := next(waiting), BaseException):
            raise reply
        return reply

    return nbw.run_suite(suite, bot, concurrency=1, progress=False)


def spans(text, labels, found, *, fully_labelled=True):
    """Return the report on one utterance. Entities are (name, start, end), or dicts of columns."""

    def frame(entities):
        keys = ("name", "start", "end")
        rows = (row if isinstance(row, dict) else dict(zip(keys, row, strict=True)) for row in entities)
        return pd.DataFrame([{"case": 0, "syntax": "text"} | row for row in rows])

    suite = nbw.Suite(
        pd.DataFrame({"text": [text], "intent": "A", "fully_labelled": fully_labelled}), frame(labels)
    )
    return nbw.score(nbw.Run(suite, pd.DataFrame({"intent": ["A"]}), frame(found)))


def outcomes(report):
    return report.entity_results["outcome"].tolist()


def pick(summary, names):
    return tuple(summary[name] for name in names.split())
