import itertools

import pandas as pd
import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.support import besides_a_second_start
from tests.browser.workbench import dashboard, go, settle, visiting

NUMBERS = itertools.count(1)
TEXT = "😀😀 fly to New York <b>today</b>"


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    workspace = nbw.Workspace(tmp_path_factory.mktemp("cases"))
    with dashboard(workspace.folder) as url, visiting(browser, url) as watched:
        yield workspace, watched


@pytest.fixture
def editing(served):
    """Opens a new suite of these texts. Returns the page, and a function that edits or reads the store."""
    workspace, watched = served

    def begin(*texts, query=""):
        cases = pd.DataFrame({"id": texts, "text": texts, "intent": ["Book"] * len(texts)}, dtype="str")
        name = workspace.add_loaded(nbw.Suite(cases, name=f"Suite {next(NUMBERS)}"), None).name
        go(watched.page, f"cases?suite={workspace.suite_id(name)}{query}")
        expect(watched.page.get_by_role("heading", name=name)).to_be_visible()
        expect(watched.page.get_by_text("All saved")).to_be_visible()
        return watched.page, lambda **edits: workspace.edit_suite(name, **edits)

    yield begin
    assert besides_a_second_start(watched.take_faults()) == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def save(page):
    press(page, "Save")
    expect(page.get_by_text("All saved")).to_be_visible()
    settle(page)


def drag(page, start, end):
    """Drag from one UTF-16 offset of an unlabelled utterance to another."""
    box = page.locator(".nbw-cases-words").evaluate(
        """(words, [start, end]) => { const range = new Range(), text = words.firstChild.firstChild;
           range.setStart(text, start); range.setEnd(text, end); return range.getBoundingClientRect() }""",
        [start, end],
    )
    middle = box["top"] + box["height"] / 2
    page.mouse.move(box["left"], middle)
    page.mouse.down()
    page.mouse.move(box["right"], middle, steps=3)
    page.mouse.up()


def test_an_empty_suite_opens_on_the_add_box_and_saving_takes_what_is_typed(editing):
    page, stored = editing()
    expect(page.get_by_label("Utterances")).to_be_focused()
    page.keyboard.type("one\n\ntwo")
    page.get_by_role("combobox", name="Intent", exact=True).fill("Book")
    page.get_by_role("combobox", name="Acceptable intent 2").fill("Fare")
    press(page, "Add 2 cases")
    expect(page.locator("tr[data-state=new]")).to_have_count(2)
    page.get_by_label("Utterances").fill("sing")
    press(page, "No intent")
    save(page)

    cases = stored().cases[["text", "intent", "other_intents"]].to_numpy().tolist()
    assert cases == [["one", "Book", ("Fare",)], ["two", "Book", ("Fare",)], ["sing", "None", ()]]


def test_words_are_labelled_by_mouse_and_keyboard_in_code_points(editing):
    page, stored = editing(TEXT, query="&search=york")
    drag(page, 13, 19)
    page.keyboard.type("City")
    page.get_by_label("Value", exact=True).fill("NYC")
    page.get_by_label("Role").press_sequentially("to\n")
    expect(page.locator(".nbw-cases-words")).to_be_focused()
    for key in ["Home", *["ArrowRight"] * 3, "Shift+ArrowRight", "Enter"]:
        page.keyboard.press(key)
    page.keyboard.type("Overlap\n")
    expect(page.locator(".nbw-cases-label")).to_have_count(2)
    page.get_by_label("Utterance", exact=True).fill(f"Hi {TEXT}")
    save(page)

    labels = stored().entities[["name", "start", "end", "value", "role"]].fillna("").to_numpy().tolist()
    assert labels == [["City", 13, 21, "NYC", "to"], ["Overlap", 10, 16, "", ""]]
    expect(page.locator(".nbw-cases-text")).to_have_text(f"Hi {TEXT}")


def test_several_are_relabelled_or_deleted_and_answers_get_methods(editing):
    page, stored = editing("a", "b", "c")
    page.get_by_label("Select this page").check()
    press(page, "Relabel")
    page.keyboard.type("Fare\n")
    expect(page.locator("tr[data-state=changed]")).to_have_count(3)
    for name in ("Delete case 1", "Delete case 2", "Undo", "b"):
        press(page, name)
        settle(page)
    case = page.get_by_role("region", name="Case", exact=True)
    case.get_by_text("Answer", exact=True).click()
    case.get_by_label("Expected answer").fill("Ten pounds")
    case.get_by_label("Pass score of Text similarity").fill("85")
    press(page, "Test methods")
    page.get_by_role("dialog").get_by_label("Exact match").check()
    press(page, "Apply")
    save(page)

    suite = stored()
    cases = suite.cases[["id", "intent", "expected_response", "methods"]].fillna("").to_numpy().tolist()
    assert cases == [["b", "Fare", "Ten pounds", ("text_similarity:85",)], ["c", "Fare", "", ()]]
    assert suite.methods == ("exact_match",)


def test_typing_is_guarded_against_leaving_and_against_a_colleague(editing):
    page, stored = editing("a", "b")
    press(page, "a")
    utterance = page.get_by_label("Utterance", exact=True)
    expect(utterance).to_be_focused()
    utterance.fill("mine")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    stored(change={"a": {"text": "theirs"}, "b": {"intent": "Fare"}})
    expect(page.get_by_role("cell", name="Fare")).to_be_visible()
    expect(utterance).to_have_value("mine")
    page.get_by_role("link", name="All suites").click()
    press(page, "Stay")
    expect(page.locator(".nbw-cases-side")).to_contain_text(["theirs", "mine"])
    press(page, "Keep mine")
    save(page)

    assert stored().cases[["text", "intent"]].to_numpy().tolist() == [["mine", "Book"], ["b", "Fare"]]
