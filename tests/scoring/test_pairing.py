"""Checks the pairing against a slow statement of the rules that tries every way to pair."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw

TEXT = "aAbab"
BEST_FIRST = ("correct", "wrong value in place", "wrong boundary", "wrong value", "wrong type")


@st.composite
def entity(draw):
    start = draw(st.none() | st.integers(0, 2))
    values = ["a", "A ", "b", "ab"] + ([] if start is None else [None] * 4)
    return {
        "name": draw(st.sampled_from("xxy")),
        "start": start,
        "end": None if start is None else start + draw(st.integers(1, 2)),
        "value": draw(st.sampled_from(values)),
        "role": draw(st.sampled_from([None, None, None, "r"])),
    }


def relation(label, found, judged):
    def value(row):
        return (row["value"] or TEXT[row["start"] : row["end"]]).strip().lower()

    placed = label["start"] is not None and found["start"] is not None
    same_span = placed and (label["start"], label["end"]) == (found["start"], found["end"])
    if label["name"] != found["name"]:
        return "wrong type" if same_span and judged else None
    if placed and not same_span:
        shared = set(range(label["start"], label["end"])) & set(range(found["start"], found["end"]))
        return "wrong boundary" if shared else None
    value_agrees = (placed and label["value"] is None) or value(label) == value(found)
    if value_agrees and label["role"] in (None, found["role"]):
        return "correct"
    return "wrong value in place" if placed else "wrong value"


def most_pairs(edges):
    if not edges:
        return 0
    (left, right), rest = edges[0], edges[1:]
    return max(
        most_pairs(rest), 1 + most_pairs([edge for edge in rest if edge[0] != left and edge[1] != right])
    )


entities = st.lists(entity(), max_size=4)


@settings(max_examples=150)
@given(st.lists(st.tuples(entities, entities, st.booleans()), min_size=1, max_size=4))
def test_each_kind_of_pair_is_as_many_as_the_better_kinds_leave_room_for(cases):
    labels, found = (
        [row | {"case": number} for number, case in enumerate(cases) for row in case[side]] for side in (0, 1)
    )
    frame = pd.DataFrame({"text": TEXT, "intent": "A", "fully_labelled": [case[2] for case in cases]})
    run = nbw.Run(nbw.Suite(frame, pd.DataFrame(labels)), frame[["intent"]], pd.DataFrame(found))
    judged = [cases[row["case"]][2] and row["name"] in {label["name"] for label in labels} for row in found]
    relations = {
        (left, right): relation(label, row, judged[right])
        for left, label in enumerate(labels)
        for right, row in enumerate(found)
        if label["case"] == row["case"]
    }

    results = nbw.score(run).entity_results[["label", "prediction", "outcome"]].to_numpy().tolist()

    assert sorted(left for left, _, _ in results if left >= 0) == list(range(len(labels)))
    assert sorted(right for _, right, _ in results if right >= 0) == list(range(len(found)))
    for left, right, outcome in results:
        if left < 0:
            assert outcome == ("spurious" if judged[right] else "unjudged")
        else:
            assert outcome == ("missed" if right < 0 else relations[left, right].removesuffix(" in place"))
    for kind in BEST_FIRST:
        ours = [(left, right) for left, right, _ in results if relations.get((left, right)) == kind]
        for case, _ in enumerate(cases):
            possible = [
                pair for pair, how in relations.items() if how == kind and labels[pair[0]]["case"] == case
            ]
            assert Counter(labels[left]["case"] for left, _ in ours)[case] == most_pairs(possible)
        lefts, rights = {left for left, _ in ours}, {right for _, right in ours}
        relations = {
            pair: how for pair, how in relations.items() if pair[0] not in lefts and pair[1] not in rights
        }


def alike(labels):
    frame = pd.DataFrame({"case": 1, "name": "word", "value": ["yes"] * labels})
    suite = nbw.Suite(pd.DataFrame({"text": ["no", "yes yes"]}), frame)
    return nbw.Run(suite, pd.DataFrame({"intent": [None, None]}), frame)


def test_hundreds_of_alike_labels_are_paired_and_thousands_are_refused_with_their_case():
    assert nbw.score(alike(500)).summary["entity_tp"] == 500
    with pytest.raises(nbw.SuiteError, match="Case 2, 'yes yes', has 50,000 labels and 50,000 predictions"):
        nbw.score(alike(50_000))
