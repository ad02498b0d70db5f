import re

import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.workbench import dashboard, go, visiting
from tests.running.support import numbered
from tests.workspace.support import BOT, SETTINGS, calls

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    (folder / "nlu-batch.toml").write_text(SETTINGS)
    (folder / "bot.py").write_text(BOT)
    made = nbw.Workspace(folder)
    made.add_suite(numbered(200), "numbers")
    yield made
    for gate in folder.glob("hold *"):
        gate.unlink()


@pytest.fixture(scope="module")
def watched(browser, workspace):
    with dashboard(workspace.folder) as url, visiting(browser, url) as visit:
        yield visit


@pytest.fixture
def tab(watched):
    go(watched.page, "runs?suite=1")
    yield watched.page
    assert watched.take_faults() == []


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_run_is_noted_cancelled_resumed_and_then_opened(tab, workspace):
    gate, fault, brake = (workspace.folder / name for name in ("hold 2", "fail 1", "slow"))
    for file in (gate, fault, brake):
        file.touch()
    expect(tab.get_by_label("In development")).to_be_checked()
    tab.get_by_label("Published").uncheck()
    tab.get_by_role("button", name="Run", exact=True).dblclick()
    card = tab.get_by_role("article", name="Run 1")
    expect(card).to_contain_text("Pass rate so far")

    press(card, "Add notes")
    tab.get_by_role("dialog").get_by_role("textbox").fill(MARKUP)
    press(tab, "Save notes")
    expect(card).to_contain_text(MARKUP)

    press(card, "Cancel run")
    press(tab, "Keep running")
    assert not workspace.progress(1)["cancelling"]
    press(card, "Cancel run")
    press(tab, "Cancel the run")
    expect(card.get_by_role("button", name="Cancel run")).to_be_hidden()
    gate.unlink()
    expect(card).to_have_attribute("data-status", "cancelled")
    expect(card).not_to_contain_text("Pass rate")

    brake.unlink()
    fault.unlink()
    press(card, "Resume and retry errors")
    expect(tab).to_have_url(re.compile(r"#results\?suite=1&run=1$"))
    assert workspace.runs()[["status", "notes"]].to_numpy().tolist() == [["success", MARKUP]]
    assert calls(workspace.folder).count("0") == 1


def test_a_run_that_ends_while_the_reader_types_leaves_them_where_they_are(tab):
    tab.get_by_label("Target").select_option("draft")
    press(tab, "Run")
    tab.get_by_label("Notes (optional)").fill("Half a thou")
    expect(tab.locator(".nbw-toast")).to_contain_text("is done")
    expect(tab.get_by_label("Notes (optional)")).to_have_value("Half a thou")


def test_the_built_in_model_asks_for_a_training_file_and_comes_back_with_it(tab):
    tab.get_by_label("Target").select_option("built-in")
    expect(tab.get_by_role("button", name="Run", exact=True)).to_be_disabled()
    with tab.expect_file_chooser() as chooser:
        press(tab, "Import a training file")
    lessons = b"text,intent\nzero,i0\none,i1\ntwo,i2\n"
    chooser.value.set_files({"name": "lessons.csv", "mimeType": "text/csv", "buffer": lessons})
    press(tab, "Import")
    expect(tab.get_by_label("Learns from").locator(":checked")).to_have_text("lessons · 3 cases")
    expect(tab.get_by_text("no example of 197 intents")).to_be_visible()
    expect(tab.get_by_role("button", name="Run", exact=True)).to_be_enabled()
