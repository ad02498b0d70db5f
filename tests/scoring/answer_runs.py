"""Short ways to make a run of answers, with or without judgements."""

from dataclasses import replace

import pandas as pd

import nlu_batch_widgets as nbw
from nlu_batch_widgets.exhibits import exhibit_keys, exhibits


def answers(responses, expected=None, *, said=None, methods=(), **cases):
    """`said` has more columns of the predictions, and the other arguments are columns of the cases."""
    questions = [f"question {number}" for number in range(len(responses))]
    frame = pd.DataFrame({"text": questions, "expected_response": expected, **cases})
    return nbw.Run(nbw.Suite(frame, methods=methods), pd.DataFrame({"response": responses, **(said or {})}))


def with_judgements(run, method, judge="judge-1", **columns):
    """Return the run with a current judgement for each of its first cases."""
    judgements = pd.DataFrame(columns).rename_axis("case").reset_index().assign(method=method, judge=judge)
    return replace(run, judgements=judgements.assign(key=exhibit_keys(exhibits(run, judgements))))


def states(report):
    return report.answers["state"].tolist()
