import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.editing.editor import Editor

IDS, FIELDS = ["a", "b", "c"], ["text", "intent", "expected_response"]
DELETE = "delete"
FIELD_EDITS = st.dictionaries(st.sampled_from(FIELDS), st.sampled_from(["x", "y"]), min_size=1)
EDITS = st.dictionaries(st.sampled_from(IDS), st.just(DELETE) | FIELD_EDITS)


def editing(suite, edits):
    editor = Editor(suite)
    editor.add([dict.fromkeys(FIELDS, "added")])
    for case, edit in edits.items():
        if edit == DELETE:
            editor.remove([case])
        else:
            editor.change([case], edit)
    return editor


@settings(max_examples=40)
@given(EDITS, EDITS, st.sampled_from(["mine", "theirs"]))
def test_a_merge_keeps_every_edit_and_asks_about_exactly_those_that_collide(mine, theirs, keep):
    base = nbw.Suite(pd.DataFrame({"id": IDS} | dict.fromkeys(FIELDS, "old")))
    collisions, expected = set(), {}
    for case in IDS:
        ours, others = mine.get(case, {}), theirs.get(case, {})
        winner, loser = (ours, others) if keep == "mine" else (others, ours)
        if DELETE not in (ours, others):
            collisions |= {(case, name) for name in ours if others.get(name, ours[name]) != ours[name]}
            expected[case] = dict.fromkeys(FIELDS, "old") | loser | winner
        elif ours and others and ours != others:
            collisions.add((case, "case"))
            if winner != DELETE:
                expected[case] = dict.fromkeys(FIELDS, "old") | winner

    editor = editing(base, mine)
    editor.rebase(editing(base, theirs).result())
    assert {(each.case, each.part) for each in editor.conflicts} == collisions
    editor.resolve(editor.conflicts, keep)

    cases = editor.result().cases.set_index("id")[FIELDS]
    assert cases[cases["text"] != "added"].to_dict("index") == expected
    assert (cases["text"] == "added").sum() == 2


def test_my_label_follows_their_rewording(shelf, labelled):
    editor = shelf.editor("trips")
    editor.change(["c"], {"entities": [{"name": "Place", "start": 6, "end": 11}]})
    shelf.edit_suite("trips", change={"c": {"text": "well hello there"}})

    assert labelled(editor.save())[-1] == ("c", "Place", "there")


def test_a_conflict_lasts_through_later_revisions_and_edits_until_it_is_decided(shelf):
    editor = shelf.editor("trips")
    editor.change(["a"], {"intent": "Mine"})
    editor.set_methods(["exact"])
    shelf.edit_suite("trips", change={"a": {"intent": "Theirs"}}, methods=["quality"])
    editor.refresh()
    editor.change(["a"], {"traits": ["calm"]})
    shelf.edit_suite("trips", remove=["c"])

    with pytest.raises(nbw.SuiteError, match="collide with yours in 2 places"):
        editor.save()
    editor.resolve(editor.conflicts, "mine")
    editor.undo()
    editor.resolve(editor.conflicts, "theirs")

    saved = editor.save()
    assert saved.cases[["intent", "traits"]].to_numpy().tolist() == [["Theirs", ("calm",)], ["Book", ()]]
    assert saved.methods == ("general_quality",)


def test_a_case_that_they_deleted_comes_back_whole(shelf, labelled):
    editor = shelf.editor("trips")
    editor.change(["a"], {"intent": "Mine"})
    shelf.edit_suite("trips", remove=["a"])
    editor.refresh()

    editor.resolve(editor.conflicts, "mine")

    saved = editor.save()
    assert (labelled(saved)[-1], saved.cases["ticket"].tolist()) == (("a", "To", "Oslo"), [8, 9, 7])


def test_a_label_with_no_place_in_a_new_text_is_dropped_and_named(trips):
    editor = Editor(trips)

    dropped = editor.change(["a"], {"text": "fly home"})

    assert ([label["name"] for label in dropped], editor.shown.cases["fully_labelled"][0]) == (["To"], False)
    editor.undo()
    assert editor.result().tests_the_same(trips)
