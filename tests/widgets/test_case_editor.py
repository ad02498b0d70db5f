import pytest

import nlu_batch_widgets as nbw
from tests.widgets.workbench import RefusedError, Visitor


class Editing:
    def __init__(self, workspace):
        self.visitor = Visitor(workspace)
        self.begun = self.visitor.ask("cases.begin", suite=1)

    def __call__(self, action, **arguments):
        return self.visitor.ask(f"cases.{action}", visit=self.begun["visit"], **arguments)

    def rows(self, field="text", **filters):
        return [row[field] for row in self("view", filters=filters)["rows"]]


@pytest.fixture
def stored(tmp_path):
    workspace = nbw.Workspace(tmp_path)
    Visitor(workspace).ask("suites.create", name="trips", description="", tests_answers=False)
    cases = [
        {"id": "a", "text": "to Oslo (1+1)", "intent": "Book", "other_intents": ["Fare"]},
        {"id": "b", "text": "soon", "entities": [{"name": "Date", "value": "Monday"}]},
        {"id": "c", "text": "hello", "intent": "Greet", "expected_response": "Good day", "keywords": ["Hi"]},
    ]
    workspace.edit_suite("trips", add=cases)
    return workspace


def test_search_covers_texts_labels_and_answers_and_takes_signs_literally(stored):
    page = Editing(stored)
    searches = {"OSLO (1+": ["a"], "fare": ["a"], "date": ["b"], "monday": ["b"], "good": ["c"], ".*": []}

    assert {words: page.rows("id", search=words) for words in searches} == searches
    assert (page.rows("id", intent="Fare"), page.rows("id", intent="")) == (["a"], ["b"])


def test_a_case_opens_on_its_page_and_changed_rows_are_marked(stored):
    page = Editing(stored)
    added = page("add", texts=[f"line {number}" for number in range(30)], fields={"intent": "Book"})
    page("remove", cases=["b"])
    page("change", cases=["c"], fields={"intent": "Hello"})

    view = page("view", filters={}, case=added[-1], reveal=True)

    assert (view["page"], len(view["rows"]), view["case"]["number"]) == (1, 8, 33)
    assert page.rows("state", changed=True)[:3] == ["deleted", "changed", "new"]
    page("discard")
    assert page.rows("state") == ["", "", ""]


def test_two_visitors_lose_no_edit(stored):
    first, second = Editing(stored), Editing(stored)
    first("change", cases=["a", "b"], fields={"intent": "First"})
    second("change", cases=["a"], fields={"intent": "Second"})
    second("change", cases=["b"], fields={"text": "very soon"})
    first("save")

    assert second("is_behind")
    with pytest.raises(RefusedError, match="Nothing was saved"):
        second("save")
    [conflict] = second("view", filters={})["conflicts"]
    assert (conflict["theirs"]["intent"], conflict["mine"]["intent"]) == ("First", "Second")
    second("resolve", keep="mine", only=["a", "intent"])
    second("save")

    assert first("refresh")
    assert (first.rows("intent"), first.rows()[1]) == (["Second", "First", "Greet"], "very soon")


def test_what_a_colleague_saved_while_a_field_was_being_typed_in_is_not_overwritten(stored):
    page = Editing(stored)
    seen = page("view", filters={}, case="c")["case"]
    stored.edit_suite(1, change={"c": {"expected_response": "Theirs", "intent": "Hello"}})
    page("refresh")

    page("change", cases=["c"], fields={"expected_response": "Mine"}, seen=seen)

    view = page("view", filters={}, case="c")
    assert [each["part"] for each in view["conflicts"]] == ["expected_response"]
    assert view["case"]["intent"] == "Hello"


def test_turns_join_their_conversation_in_order(stored):
    page = Editing(stored)
    first, _ = page("add", texts=["one", "two"], fields={}, as_turns=True)
    page("add_turn", case="a", text="and back")
    page("add_turn", case=first, text="three")
    page("save")

    assert stored.suite(1).earlier_turns() == {4: [3], 5: [0], 6: [3, 4]}


@pytest.mark.parametrize("sample", ["kore_suite.json", "kore_suite.csv", "luis_inclusive_ends.json"])
def test_handing_back_what_the_page_shows_changes_nothing(tmp_path, samples, sample):
    workspace = nbw.Workspace(tmp_path)
    before = workspace.add_suite(samples / sample)
    page = Editing(workspace)

    for row in page("view", filters={})["rows"]:
        fields = {name: row[name] for name in ("text", "intent", "traits", "entities", "entity_order")}
        page("change", cases=[row["id"]], fields=fields, seen=row)
    page("add", texts=["one more"], fields={"keywords": [""], "expected_response": ""})
    page("save")

    after = workspace.suite(1)
    assert after.edited(remove=after.cases["id"].iloc[-1]).tests_the_same(before)


def test_names_that_targets_declare_are_suggested_and_read_only_edits_nothing(stored):
    (stored.folder / "nlu-batch.toml").write_text('[targets.bot]\nfunction = "bot:f"\nintents = ["Refund"]\n')

    assert Editing(stored).begun["declared"]["intents"] == ["Refund"]
    with pytest.raises(RefusedError, match="results only"):
        Visitor(stored, read_only=True).ask("cases.begin", suite=1)
