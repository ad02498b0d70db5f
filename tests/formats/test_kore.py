import nlu_batch_widgets as nbw
from tests.formats.support import messages, pairs, refusal, rows, suite_of

HEADER = "input,intent,parentIntent,entityName,entityValue,entityOrder\n"


def test_the_csv_and_the_json_sample_are_the_same_nine_cases(samples):
    from_csv, from_json = (nbw.load_suite(samples / f"kore_suite.{ending}") for ending in ("csv", "json"))
    assert (from_csv.format, from_json.format, len(from_csv)) == ("kore-csv", "kore-json", 9)
    assert from_csv.cases.equals(from_json.cases)
    assert from_csv.entities.equals(from_json.entities)
    assert (from_csv.entities["case"] == 0).sum() == len(from_csv.cases["entity_order"][0]) == 2
    assert from_csv.means_no_intent(from_csv.cases["intent"].iat[-1])


def test_a_row_with_no_input_continues_the_case_above():
    suite = suite_of(HEADER + "two teas to room 9, Order,,Count,2,,\n,,,Room,9, Count>Room\nhi,Greet\n")
    assert pairs(suite) == [("two teas to room 9", "Order"), ("hi", "Greet")]
    assert rows(suite.entities, "case", "name", "value") == [(0, "Count", "2"), (0, "Room", "9")]
    assert suite.cases["entity_order"][0] == ("Count", "Room")
    assert not suite.cases["fully_labelled"].any()


def test_acceptable_intents_traits_and_parent_chains():
    cases = [
        {"input": "a", "intent": "A | B|C", "parentIntent": "P||Q"},
        {"input": "b", "intent": "Trait: Angry||Urgent", "parentIntent": "P >> Q"},
    ]
    suite = suite_of({"testCases": cases})
    assert rows(suite.cases, "intent", "other_intents", "traits", "parent_intents") == [
        ("A", ("B", "C"), (), ("P", "Q")),
        (None, (), ("Angry", "Urgent"), ("P", "Q")),
    ]
    assert messages(suite) == ""


def test_rows_merge_only_when_consecutive_and_their_values_differ():
    lines = ["w,Ask,,City,NYC", "w,Ask,,CITY,New York", "x,Ask,,City,Oslo", "x,Ask,,City,Oslo"]
    suite = suite_of(HEADER + "\n".join([*lines, "w,Ask,,City,NY", "w,Ask,Trip,City,Gotham"]))
    assert suite.cases["text"].tolist() == ["w", "x", "x", "w", "w"]
    assert rows(suite.entities, "value", "other_values")[0] == ("NYC", ("New York",))


def test_kores_syntax_means_nothing_in_a_plain_table():
    assert pairs(suite_of("text,intent\na,A | B\nb,trait: x\n")) == [("a", "A | B"), ("b", "trait: x")]


def test_half_an_entity_is_an_error_that_names_its_row():
    message = refusal(HEADER + "tea,Order,,Drink,tea\n,,,Size,\n")
    assert "in row 3 below it, entityName is 'Size' but entityValue is empty" in message


def test_schema_errors_name_the_case_the_field_and_the_fix_all_at_once():
    cases = [{"intent": "A"}, {"input": "ok", "intent": "A"}, {"input": "tea", "intent": 5, "entities": [{}]}]
    message = refusal({"testCases": cases})
    assert 'Case 1: it has no "input". Add the utterance.' in message
    assert "Case 3 ('tea'): intent is 5, but must be text in quotes" in message
    assert 'entities[0] has no "entityValue"' in message
    assert "Case 2" not in message
