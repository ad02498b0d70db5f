"""The whole job in the dashboard, as one designer does it while a colleague looks on."""

import csv

import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.workbench import dashboard, go, settle, unfold_history, visiting
from tests.workspace.support import BOT

# The bot answers "3" with "i3", so the last label here is the only wrong one.
UPLOAD = "My tests\r\ntext;intent\r\n0;i0\r\n1;i1\r\n2;i2\r\n3;misfiled\r\n".encode("utf-16")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def office(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    (folder / "nlu-batch.toml").write_text('[targets.rules]\nfunction = "bot:classify"\n')
    (folder / "bot.py").write_text(BOT)
    workspace = nbw.Workspace(folder)
    workspace.add_suite(nbw.demo.SUITE_FILE, "Older tests")
    with dashboard(folder) as url, visiting(browser, url) as mine, visiting(browser, url) as theirs:
        yield workspace, mine, theirs


@pytest.fixture
def pages(office):
    workspace, *visits = office
    for visit in visits:
        go(visit.page, "suites")
    yield workspace, *(visit.page for visit in visits)
    assert [visit.take_faults() for visit in visits] == [[], []]


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("navigation", name="Suite").get_by_role("link", name=name).click()
    settle(page)


def choose(page, suite, item):
    press(page, f"Actions for {suite}")
    page.get_by_role("menuitem", name=item).click()


def add_case(page, text, intent):
    press(page, "Add cases")
    page.get_by_label("Utterances", exact=True).fill(text)
    page.get_by_role("combobox", name="Intent", exact=True).fill(intent)
    press(page, "Add 1 case")


def accuracy(page):
    return page.locator("[data-figure=Accuracy] .nbw-figure-value")


def test_import_edit_run_cancel_run_again_explore_correct_download_and_reload(pages):
    workspace, page, colleague = pages
    with page.expect_file_chooser() as chooser:
        press(page, "Import files")
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": UPLOAD})
    press(page, "Import")
    page.get_by_text("Imported mine.csv.").wait_for()

    colleague.get_by_role("link", name="mine", exact=True).click()
    tab(page, "Cases")
    add_case(page, "4", "i4")
    add_case(colleague, "5", "i5")
    for editor in (colleague, page):
        press(editor, "Save")
        expect(editor.get_by_text("All saved")).to_be_visible()
    assert sorted(workspace.suite("mine").cases["text"]) == list("012345")

    (gate := workspace.folder / "hold 2").touch()
    press(page, "Evaluate")
    press(page, "Run")
    tab(colleague, "Results")
    expect(colleague.locator("tr[data-run='1']")).to_contain_text("running")
    press(page, "Cancel run")
    press(page, "Cancel the run")
    expect(page.get_by_role("article", name="Run 1")).to_have_attribute("data-status", "cancelled")
    gate.unlink()
    page.set_viewport_size({"width": 1280, "height": 800})
    press(page, "Run")
    expect(accuracy(page)).to_have_text("83.3%")
    expect(page.locator(".nbw-row")).to_be_in_viewport(ratio=0.9)
    expect(colleague.locator("tr[data-run='2']")).to_contain_text("success")

    calls = (workspace.folder / "calls").read_text()
    expect(page.locator(".nbw-row")).to_contain_text("misfiled")
    page.locator(".nbw-row [data-part=intent]").click()
    expect(accuracy(page)).to_have_text("100.0%")
    assert (workspace.folder / "calls").read_text() == calls

    press(page, "Download report")
    with page.expect_download() as report:
        page.get_by_role("menuitem", name="CSV report").click()
    cells = {
        cell for row in csv.reader(report.value.path().read_text("utf-8-sig").splitlines()) for cell in row
    }
    assert ("i3" in cells, "misfiled" in cells) == (True, False)
    choose(page, "mine", "Download…")
    with page.expect_download() as original:
        press(page.get_by_role("dialog"), "Download")
    assert (original.value.suggested_filename, original.value.path().read_bytes()) == ("mine.csv", UPLOAD)

    page.reload()
    expect(accuracy(page)).to_have_text("100.0%")
    unfold_history(page)
    page.locator("tr[data-run='2']").click()
    expect(accuracy(page)).to_have_text("83.3%")


def test_a_suite_is_duplicated_renamed_deleted_and_brought_back_from_the_keyboard(pages):
    workspace, page, colleague = pages
    page.get_by_role("button", name="Actions for Older tests").press("Enter")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Actions for Older tests (copy)").press("Enter")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(colleague.get_by_role("link", name=MARKUP, exact=True)).to_be_visible()

    page.get_by_role("button", name=f"Actions for {MARKUP}").press("Enter")
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    expect(colleague.get_by_text("1 deleted suite")).to_be_visible()
    page.keyboard.press("Enter")

    expect(page.get_by_role("link", name=MARKUP, exact=True)).to_be_visible()
    assert len(workspace.suite(MARKUP)) == len(workspace.suite("Older tests"))


def test_a_chat_shows_its_failures_and_is_evaluated_with_a_correction(pages):
    workspace, page, _ = pages
    (workspace.folder / "fail x").touch()
    page.get_by_role("link", name="Test chat").click()
    message = page.get_by_label("Message")
    message.press_sequentially("x\n")
    expect(page.get_by_role("alert")).to_contain_text("ConnectionError: down")
    expect(message).to_have_value("x")

    for text in "78":
        message.fill(text)
        message.press("Enter")
        expect(page.get_by_label("Expected intent")).to_have_value(f"i{text}")
    page.get_by_label("Expected intent").fill("other")
    press(page, "Evaluate")
    press(page.get_by_role("dialog"), "Evaluate")

    expect(accuracy(page)).to_have_text("50.0%")
