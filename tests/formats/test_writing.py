"""What each destination is given, and what is said of the rest."""

import json
import os
import warnings

import openpyxl
import pytest
import yaml

import nlu_batch_widgets as nbw
from tests.formats.random_suites import suite_with
from tests.formats.support import covered, pairs, rows

pytestmark = pytest.mark.filterwarnings("ignore:Saving")


def case(text="two teas", *labels, **fields):
    return {"text": text, "intent": "Order", "entities": labels, "fully_labelled": bool(labels)} | fields


def span(name, start, end, **fields):
    return {"name": name, "start": start, "end": end} | fields


def value(name, value, **fields):
    return {"name": name, "value": value, "syntax": "kore"} | fields


@pytest.fixture
def written(tmp_path):
    def write(cases, format, allow_loss=False, **head):
        suite_with(cases, **head).save(tmp_path / "out", format, allow_loss=allow_loss)
        return (tmp_path / "out").read_bytes().decode()

    return write


def test_luis_gets_inclusive_utf16_ends_and_nested_children(written):
    labels = span("Drink", 6, 9, parent="Item"), span("Item", 2, 11)

    assert json.loads(written([case("🙂 hot tea 🍵", *labels), case("hi", intent="oos")], "luis")) == [
        {
            "text": "🙂 hot tea 🍵",
            "intent": "Order",
            "entities": [
                {
                    "entity": "Item",
                    "startPos": 3,
                    "endPos": 12,
                    "children": [{"entity": "Drink", "startPos": 7, "endPos": 9}],
                }
            ],
        },
        {"text": "hi", "intent": "None", "entities": []},
    ]


def test_a_clu_project_declares_its_names_and_keeps_language_and_dataset(written):
    cases = [case("🙂 Tee", span("Drink", 2, 5), language="de", dataset="Test")]

    project = json.loads(written(cases, "clu", name="Tea & cake", description="Orders"))

    assert project["stringIndexType"] == "Utf16CodeUnit"
    metadata = project["metadata"]
    assert (metadata["projectName"], metadata["language"], metadata["description"]) == (
        "Tea_cake",
        "de",
        "Orders",
    )
    label = {"category": "Drink", "offset": 3, "length": 3}
    utterance = {
        "text": "🙂 Tee",
        "intent": "Order",
        "entities": [label],
        "language": "de",
        "dataset": "Test",
    }
    assert project["assets"] == {
        "projectKind": "Conversation",
        "intents": [{"category": "Order"}, {"category": "None"}],
        "entities": [{"category": "Drink"}],
        "utterances": [utterance],
    }
    assert json.loads(written(cases, "clu-utterances")) == [utterance]


def test_rasa_gets_marked_examples_in_the_suites_order(written):
    cases = [
        case("a tea to room 9", span("drink", 2, 5), span("place", 9, 15, role="to", group="1", value="9")),
        case("[sic] no", intent="no"),
        case("tea", span("drink", 0, 3), span("plant", 0, 3)),
        case("two\nlines", intent="None"),
    ]

    assert yaml.safe_load(written(cases, "rasa"))["nlu"] == [
        {
            "intent": "Order",
            "examples": '- a [tea](drink) to [room 9]{"entity": "place", "role": "to", "group": "1", '
            '"value": "9"}\n',
        },
        {"intent": "no", "examples": "- [sic] no\n"},
        {"intent": "Order", "examples": '- [tea][{"entity": "drink"}, {"entity": "plant"}]\n'},
        {"intent": "out_of_scope", "examples": [{"text": "two\nlines"}]},
    ]


def test_rasa_is_kept_from_undoing_backslashes_in_an_ascii_file(written):
    assert written([case("open C:\\temp")], "rasa").isascii()
    assert not written([case("open C:\\users")], "rasa").isascii()


def test_kore_gets_its_own_syntax(written):
    labels = value("Count", "2"), value("Drink", "tea||milk")
    context = {"other_intents": ["Pay"], "parent_intents": ["A", "B"], "entity_order": ["Count", "Drink"]}
    cases = [case("two, please", *labels, **context), {"text": "ugh", "traits": ["Angry", "Late"]}]

    assert written(cases, "kore-csv").splitlines() == [
        "input,intent,parentIntent,entityName,entityValue,entityOrder",
        '"two, please",Order | Pay,A||B,Count,2,',
        ",,,Drink,tea||milk,Count>Drink",
        "ugh,trait: Angry||Late,,,,",
    ]
    assert json.loads(written(cases, "kore-json"))["testCases"] == [
        {
            "input": "two, please",
            "intent": "Order | Pay",
            "parentIntent": "A||B",
            "entities": [
                {"entityName": "Count", "entityValue": "2"},
                {"entityName": "Drink", "entityValue": "tea||milk"},
            ],
            "entityOrder": ["Count", "Drink"],
        },
        {"input": "ugh", "intent": "trait: Angry||Late"},
    ]


def test_a_kore_entity_named_total_is_not_taken_for_a_row_of_totals(tmp_path):
    suite_with([case("pay 5", value("Payee", "Ann"), value("Total", "5"))]).save(tmp_path / "k.csv", "kore")

    assert rows(nbw.load_suite(tmp_path / "k.csv").entities, "name", "value") == [
        ("Payee", "Ann"),
        ("Total", "5"),
    ]


@pytest.mark.parametrize(
    ("format", "lossy", "said"),
    [
        ("luis", case(other_intents=["Pay"]), "LUIS has no place for also accepting the intent 'Pay'"),
        ("clu", case(traits=["Angry"]), "CLU has no place for the trait 'Angry'"),
        ("rasa", case(parent_intents=["Shop"]), "Rasa has no place for the parent intent 'Shop'"),
        ("luis", case(entity_order=["A", "B"]), "the entity order 'A', 'B'"),
        ("kore", {"text": "two teas"}, "needs an intent, and it has none"),
        ("kore", case(other_intents=["A", "B", "C"]), "takes 3 intents, so has no place for 'C'"),
        ("kore", case(traits=["Angry"]), "the trait 'Angry' beside an intent"),
        ("kore", case(intent="A|B"), "'A|B' can't be a name"),
        ("kore", case("two teas", span("Drink", 4, 8)), "the span of 'Drink', only for the value 'teas'"),
        ("kore", case("two teas", value("N", "1|2", syntax="text")), "'1|2' of 'N' as a list or a pattern"),
        ("kore", case("hi", value("Drink", "milk")), "only its entities differ from case 1's"),
        ("kore", case("a" * 3_001), "3,001 characters, and Kore.ai takes 3,000"),
        ("luis", case("a" * 501), "501 characters, and LUIS takes 500"),
        ("luis", case("two teas", span("N", 0, 3, role="from")), "the role 'from' of 'N'"),
        ("clu", case("two teas", span("N", 0, 3, group="1")), "the group '1' of 'N'"),
        ("clu", case("two teas", span("N", 0, 3, value="2")), "the value '2' of 'N'"),
        ("clu", case(intent="faq/tea"), "Saving anyway writes 'faq_tea'"),
        ("luis", case("two teas", value("N", "2")), "needs a span, and 'N' has only the value '2'"),
        ("luis", case("a b c", span("A", 0, 3), span("B", 2, 5)), "'B' on 'b c', as it overlaps 'A'"),
        ("clu", case("a b c", span("A", 0, 5), span("B", 2, 3)), "'A' on 'a b c', as it overlaps 'B'"),
        ("rasa", case("two teas", span("N", 0, 3, value={"n": 2})), "the value '{\"n\": 2}' of 'N'"),
        ("rasa", case("see [this](link)"), "Saving anyway writes 'see (this)(link)'"),
        ("rasa", case("[a tea", span("Drink", 3, 6)), "square brackets"),
        ("rasa", case("[tea", span("Drink", 0, 4)), "square brackets"),
        ("rasa", case("two teas "), "the spaces at its start or end"),
        ("rasa", case(intent="a/b/c"), "Rasa takes one /"),
    ],
)
def test_a_loss_is_refused_by_name_and_case_until_allowed(tmp_path, format, lossy, said):
    first = case("hi", value("Drink", "tea")) if format == "kore" else case("hi")
    suite, path = suite_with([first, lossy]), tmp_path / "out"

    with pytest.raises(nbw.SuiteError, match="allow_loss=True") as caught:
        suite.save(path, format)

    [(row, _, message)] = caught.value.problems
    assert row == 2 and message.startswith("Case 2 (") and said in message and message in str(caught.value)
    assert not list(tmp_path.iterdir())
    with pytest.warns(UserWarning) as warned:
        problems = suite.save(path, format, allow_loss=True)
    assert message in str(warned[0].message) and warned[0].filename == __file__
    assert rows(problems, "row", "severity", "message")[0] == (2, "error", message)
    assert len(nbw.load_suite(path))


@pytest.mark.parametrize("format", ["kore", "luis"])
def test_cases_past_a_vendors_cap_are_refused_and_never_dropped(tmp_path, format):
    cases, path = [case(f"tea {number}") for number in range(1_001)], tmp_path / "out.json"
    assert not len(suite_with(cases[:-1]).save(path, format))

    with pytest.raises(nbw.SuiteError, match=r"There are 1,001 cases, and \S+ takes 1,000"):
        suite_with(cases).save(path, format)
    with pytest.warns(UserWarning, match="1,001 cases"):
        suite_with(cases).save(path, format, allow_loss=True)

    assert len(nbw.load_suite(path)) == 1_001


def test_saving_anyway_places_a_value_only_where_one_place_spells_it(written, tmp_path):
    labels = value("Who", "ann"), value("Drink", "tea"), value("Count", "2")

    written([case("tea or tea for Ann in the annex", *labels)], "luis", allow_loss=True)

    assert covered(nbw.load_suite(tmp_path / "out")) == [("Who", "Ann")]


def test_mended_names_stay_distinct(written):
    cases = [case(intent=name) for name in ("a/b", "a_b", "a?b", "x" * 51, "x" * 52)]

    intents = [utterance["intent"] for utterance in json.loads(written(cases, "clu-utterances", True))]

    assert intents == ["a_b_2", "a_b", "a_b_3", "x" * 50, "x" * 48 + "_2"]


def test_an_intent_that_would_become_no_intent_is_a_loss(written):
    with pytest.raises(
        nbw.SuiteError, match="'None' is an intent in this suite, but means no intent in LUIS"
    ):
        written([case(intent="None")], "luis", none_intents=["other"])


def test_a_suite_with_no_case_left_is_never_written(written):
    with pytest.raises(nbw.SuiteError, match="no case that Rasa can hold"):
        written([{"text": "hi"}], "rasa", allow_loss=True)


def test_lesser_changes_are_said_before_writing(tmp_path):
    cases = [case("tea", span("Drink", 0, 3), id="T-1", channel="web"), case("hm", intent="None")]
    suite, path = suite_with(cases, description="Orders"), tmp_path / "out.yml"

    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning) as caught:
        suite.save(path)

    assert not path.exists()
    for said in ("ids", "'channel'", "description", "spurious. See case 2.", "written as 'out_of_scope'"):
        assert said in str(caught.value)
    assert suite.save(path)["severity"].tolist() == ["warning"] * 5


@pytest.mark.parametrize("format", ["rasa", "clu", "clu-utterances"])
def test_a_usual_luis_suite_comes_back_from_another_vendor(samples, tmp_path, format):
    suite = nbw.load_suite(samples / "luis_inclusive_ends.json")

    suite.save(tmp_path / "there", format)
    nbw.load_suite(tmp_path / "there").save(tmp_path / "back.json", "luis")

    back = nbw.load_suite(tmp_path / "back.json")
    assert (pairs(back), sorted(covered(back))) == (pairs(suite), sorted(covered(suite)))


def test_formulas_are_text_in_our_files_and_listed_in_a_vendors(tmp_path):
    suite = suite_with([case("=1+1"), case("hi"), case("+44 20 7946 0000")])

    for name in ("ours.csv", "ours.xlsx"):
        assert not len(suite.save(tmp_path / name))
        assert pairs(nbw.load_suite(tmp_path / name)) == pairs(suite)
    with pytest.warns(UserWarning, match=r"would run the input '=1\+1' as a formula"):
        problems = suite.save(tmp_path / "kore.csv", "kore")

    assert '"\'=1+1"' in (tmp_path / "ours.csv").read_text("utf-8")
    cell = openpyxl.load_workbook(tmp_path / "ours.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert (tmp_path / "kore.csv").read_text("utf-8").splitlines()[1] == "=1+1,Order,,,,"
    assert problems["row"].tolist() == [1, 3]


def test_a_table_of_ours_is_not_taken_for_another_format(tmp_path):
    suite = suite_with([case("see\n## intent:greet\n- hi", input="voice", entityName="Drink")])

    with pytest.warns(UserWarning, match="'input' would be read as one of ours, so is named 'suite input'"):
        suite.save(tmp_path / "suite.csv")

    assert pairs(nbw.load_suite(tmp_path / "suite.csv")) == pairs(suite)


@pytest.mark.parametrize(
    ("name", "format", "read_as"),
    [
        ("a.JSON", None, "nlu-batch"),
        ("a.yaml", None, "rasa-yaml"),
        ("a.tsv", None, "table"),
        ("a.json", "kore", "kore-json"),
        ("a.csv", "Kore", "kore-csv"),
        ("a.xlsx", "table", "excel"),
        ("a", "excel", "excel"),
        ("a.json", "clu", "clu-project"),
    ],
)
def test_the_name_and_the_extension_choose_the_format(tmp_path, name, format, read_as):
    suite_with([case()]).save(str(tmp_path / name), format)

    assert nbw.load_suite(tmp_path / name).format == read_as
    suite_with([case()]).save(tmp_path / "again", read_as)
    assert nbw.load_suite(tmp_path / "again").format == read_as


@pytest.mark.parametrize(("name", "format"), [("a.txt", None), ("a.json", "watson")])
def test_an_unknown_format_lists_those_that_we_write(tmp_path, name, format):
    with pytest.raises(nbw.SuiteError, match="luis-batch, clu-project"):
        suite_with([case()]).save(tmp_path / name, format)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "suite.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)

    with pytest.raises(OSError, match="No space"):
        suite_with([case()]).save(path)

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
