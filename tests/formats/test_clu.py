import pytest

from tests.formats.support import covered, messages, refusal, rows, suite_of


def project(*utterances, **header):
    metadata = {"projectName": "Café", "description": "Orders"}
    return {
        "projectFileVersion": "2022-05-01",
        "metadata": metadata,
        "assets": {"utterances": utterances},
    } | header


def tea(text, offset, **more):
    return {
        "text": text,
        "intent": "Order",
        "entities": [{"category": "Drink", "offset": offset, "length": 3}],
    } | more


@pytest.mark.parametrize(
    ("index_type", "offset"), [("Utf16CodeUnit", 5), ("UnicodeCodePoint", 3), ("TextElements_v8", 2)]
)
def test_offsets_count_what_the_project_says(index_type, offset):
    suite = suite_of(project(tea("🇳🇴 tea now", offset), stringIndexType=index_type))
    assert (covered(suite), messages(suite)) == ([("Drink", "tea")], "")


@pytest.mark.parametrize("offset", [3, 2])
def test_an_utterance_file_names_no_unit_so_the_words_decide(offset):
    suite = suite_of([tea("🙂 tea now", offset)])
    assert covered(suite) == [("Drink", "tea")]
    assert ("code points" in messages(suite)) == (offset == 2)


def test_language_and_dataset_are_columns_and_a_mix_is_mentioned():
    train, test = tea("tea", 0, dataset="Train", language="en"), tea("Tee", 0, dataset="Test", language="de")
    suite = suite_of(project(train, test))
    assert (suite.name, suite.description) == ("Café", "Orders")
    assert rows(suite.cases, "language", "dataset") == [("en", "Train"), ("de", "Test")]
    assert "mixes Train and Test utterances (1 and 1)" in messages(suite)
    assert messages(suite_of(project(test))) == ""


def test_a_case_with_no_labels_still_tests_entities():
    suite = suite_of([{"text": "hi", "intent": "Greet", "language": "en", "entities": []}])
    assert (suite.format, suite.cases["fully_labelled"].tolist()) == ("clu-utterances", [True])


def test_other_units_and_other_kinds_of_project_are_refused():
    assert "stringIndexType 'Bytes'" in refusal(project(tea("tea", 0), stringIndexType="Bytes"))
    other = project(metadata={"projectKind": "CustomEntityRecognition"}, assets={"documents": []})
    assert "of the kind 'CustomEntityRecognition'" in refusal(other)
