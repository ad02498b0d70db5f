import pandas as pd
import pytest

import nlu_batch_widgets as nbw


def test_changes_additions_and_removals_keep_ids_labels_and_own_columns(trips, labelled):
    trips.revision = "r1"
    new = {"text": "to Bern", "intent": "Book", "entities": [{"name": "To", "start": 2, "end": 7}]}

    edited = trips.edited(change={"c": {"intent": None, "ticket": 1}}, add=[new, new], remove=["a"])

    b, c, first, second = edited.cases["id"]
    assert (b, c, edited.revision) == ("b", "c", "r1")
    assert first != second
    assert labelled(edited) == [("b", "From", "Rome"), (first, "To", "Bern"), (second, "To", "Bern")]
    assert edited.cases["intent"].isna().tolist() == [False, True, False, False]
    assert edited.cases["ticket"].dropna().tolist() == [8, 1]
    assert trips.cases["intent"].tolist() == ["Book", "Book", "Greet"]


def test_a_new_case_gets_the_id_of_a_file_unless_that_is_taken():
    suite = nbw.load_suite(pd.DataFrame({"text": ["hi", "bye", "hi"], "intent": "A"}))

    again = suite.edited(remove=suite.cases["id"][1:]).edited(add=[{"text": "bye"}, {"text": "hi"}])

    assert again.cases["id"].tolist() == suite.cases["id"].tolist()


def test_an_answer_field_makes_a_suite_test_answers_and_spares_a_column_of_that_name(trips):
    trips.cases["keywords"] = "mine"

    edited = trips.edited(change={"a": {"keywords": "gate, seat", "methods": ["Text similarity (80)"]}})

    assert edited.tests_answers
    assert edited.cases["keywords"].tolist() == [("gate", "seat"), (), ()]
    assert edited.cases["methods"][0] == ("text_similarity:80",)
    assert edited.cases["keywords (2)"].tolist() == ["mine"] * 3
    assert trips.edited(methods=["exact"]).methods == ("exact_match",)


@pytest.mark.parametrize(
    ("text", "start", "words"),
    [
        ("😀 fly to Oslo", 9, "Oslo"),
        ("fly to Oslo, as Oslo is nice", 7, "Oslo"),
        ("Oslo is where I go", 0, "Oslo"),
        ("FLY TO OSLO", 7, "OSLO"),
        ("fly to Osllo", 7, "Osllo"),
    ],
)
def test_a_label_follows_its_words(trips, labelled, text, start, words):
    edited = trips.edited(change={"a": {"text": text}})

    assert (edited.entities["start"][0], labelled(edited)[0]) == (start, ("a", "To", words))


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"change": {"a": {"text": "fly to Bern"}}}, "no one place for the label 'To'"),
        ({"change": {"a": {"text": "fly to Oslofjord"}}}, "no one place"),
        ({"change": {"a": {"text": "Oslo, yes Oslo!"}}}, "no one place"),
        ({"change": {"a": {"text": " "}}}, "utterance is empty"),
        ({"change": {"a": {"id": "z"}}}, "keeps its id"),
        ({"change": {"a": {"intnet": "A"}}}, "no field 'intnet'"),
        ({"change": {"a": {"intent": 3}}}, "'fly to Oslo': The field 'intent' must be text"),
        ({"change": {"a": {"methods": ["similarity:101"]}}}, "from 0 to 100"),
        ({"change": {"a": {"entities": [{"name": "X", "start": 7, "end": 12}]}}}, "covers no words"),
        ({"change": {"a": {"entities": [{"name": "X"}]}}}, "neither words nor a value"),
        ({"change": {"a": {"entities": [{"name": "X", "value": "{", "syntax": "json"}]}}}, "must be JSON"),
        ({"remove": ["z"]}, "no case with the id 'z'"),
        ({"add": [{"id": "a", "text": "hi"}]}, "'a' is taken"),
    ],
)
def test_a_bad_edit_is_refused(trips, edit, said):
    with pytest.raises(nbw.SuiteError, match=said):
        trips.edited(**edit)


def test_edit_suite_builds_on_the_latest_revision_and_adds_none_for_nothing(shelf):
    shelf.edit_suite("trips", change={"a": {"intent": "Fly"}})
    shelf.edit_suite("trips", remove=["b"])
    shelf.edit_suite("trips", change={"a": {"intent": "Fly"}})

    assert shelf.suite("trips").cases["intent"].tolist() == ["Fly", "Greet"]
    assert len(shelf.history("trips")) == 3


NEW_ROW = pd.DataFrame({"text": ["a new one here"], "intent": ["Greet"]})
OSLO, ROME = ("a", "To", "Oslo"), ("b", "From", "Rome")


@pytest.mark.parametrize(
    ("by_hand", "expected"),
    [
        (lambda cases: cases.iloc[1:], [ROME]),
        (lambda cases: cases.iloc[1:].reset_index(drop=True), [ROME]),
        (lambda cases: cases.iloc[::-1].reset_index(drop=True), [ROME, OSLO]),
        (lambda cases: pd.concat([NEW_ROW, cases]), [OSLO, ROME]),
        (lambda cases: pd.concat([cases.iloc[:1], NEW_ROW], ignore_index=True), [OSLO]),
        (lambda cases: cases.iloc[::-1].assign(id=["a", "b", "c"]), [ROME, ("c", "To", "Oslo")]),
    ],
)
def test_labels_stay_on_their_cases_when_rows_are_moved_by_hand(shelf, labelled, by_hand, expected):
    suite = shelf.suite("trips")
    suite.cases = by_hand(suite.cases)

    assert labelled(shelf.save_suite(suite)) == expected


def test_rows_and_labels_that_were_both_renumbered_are_refused(shelf):
    suite = shelf.suite("trips")
    suite.cases = suite.cases.iloc[1:].reset_index(drop=True)
    suite.entities = suite.entities.iloc[1:]

    with pytest.raises(nbw.SuiteError, match="unclear which case"):
        shelf.save_suite(suite)


def test_rows_that_were_left_out_of_the_file_stay_on_record(shelf):
    table = pd.DataFrame({"text": ["hi", " "], "intent": "Greet"})
    suite = shelf.add_suite(table, "short", skip_invalid=True)
    suite.cases = pd.concat([suite.cases, NEW_ROW], ignore_index=True)

    shelf.save_suite(suite)

    assert shelf.edit_suite("short", add=[{"text": "yo"}]).skipped_rows == 1
