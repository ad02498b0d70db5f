"""Adds the cases of one suite to another, so that they test there what they tested before."""

import itertools
from dataclasses import replace

import numpy as np

from ..frames import TEXT, filled
from ..suite import Suite, columns_of
from .records import BLANK, positions_of, records_at, rows_of


def with_cases_of(suite: Suite, more: Suite) -> Suite:
    """A case whose id is taken gets another, and so does a conversation."""
    positions = np.arange(len(more))
    extras = [name for name in more.extra_columns if name not in BLANK]
    lacking = {name: filled(TEXT, len(suite)) for name in extras if name not in suite.cases}
    suite = replace(suite, cases=suite.cases.assign(**lacking))
    fields = [*columns_of(more.cases), "entities"]
    ids = set(suite.cases["id"].take(positions_of(suite, more.cases["id"])))
    conversations = _free_conversations(suite, more)
    nones = {
        name: suite.none_intents[0]
        for name in more.intent_names
        if suite.none_intents and more.means_no_intent(name) and not suite.means_no_intent(name)
    }
    added = []
    for record, own in zip(records_at(more, positions), rows_of(more.cases, extras, positions), strict=True):
        record |= {
            "id": None if record["id"] in ids else record["id"],
            "intent": nones.get(record["intent"], record["intent"]),
            "other_intents": tuple(nones.get(name, name) for name in record["other_intents"]),
            "methods": record["methods"] or more.methods,
            "conversation": conversations.get(record["conversation"]),
        }
        added.append({name: record[name] for name in fields} | own)
    return suite.edited(add=added)


def _free_conversations(suite: Suite, more: Suite) -> dict[str, str]:
    theirs, ours = (
        each.cases["conversation"].dropna().unique() if each.tests_answers else () for each in (suite, more)
    )
    taken, renamed = set(theirs), {}
    for name in ours:
        names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        renamed[name] = next(free for free in names if free not in taken)
        taken.add(renamed[name])
    return renamed
