import threading
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.analysis import bank
from tests.browser.workbench import dashboard, go, settle, unfold_history, visiting

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    workspace = nbw.Workspace(tmp_path_factory.mktemp("results"))
    with dashboard(workspace.folder) as url, visiting(browser, url) as watched:
        yield workspace, watched


@pytest.fixture
def results(site, request):
    """The page of a new suite of 30 cases, whose two runs get every case wrong and then only 25."""
    workspace, watched = site
    names = [f"case {number}" for number in range(30)]
    suite = workspace.add_suite(
        pd.DataFrame({"id": names, "text": names, "intent": "Book"}), request.node.name
    )
    for wrong in (30, 25):
        said = pd.DataFrame({"intent": ["Refund"] * wrong + ["Book"] * (30 - wrong), "confidence": 0.8})
        run = workspace.add_run(nbw.Run(suite, said, target=MARKUP))
    go(watched.page, f"results?suite={workspace.suite_id(suite.name)}")
    expect(accuracy(watched.page)).to_have_text("16.7%")
    unfold_history(watched.page)
    yield watched.page, workspace, workspace.load_run(run)
    assert watched.take_faults() == []


def accuracy(page):
    return page.locator("[data-figure=Accuracy] .nbw-figure-value")


def test_a_point_opens_its_run_which_stays_when_a_colleague_adds_another(results):
    page, workspace, run = results
    point = page.locator(f".nbw-chart path[aria-label*='Run: {run.id - 1};']")
    point.hover()
    expect(page.locator(".nbw-chart-tip")).to_contain_text(MARKUP)
    point.click()
    expect(accuracy(page)).to_have_text("0.0%")

    newer = workspace.add_run(replace(run, notes="theirs"))
    expect(page.locator(f"tr[data-run='{newer}']")).to_contain_text("theirs")
    assert (accuracy(page).inner_text(), page.url.endswith(f"run={run.id - 1}")) == ("0.0%", True)

    page.get_by_role("button", name="Add notes").click()
    page.get_by_role("textbox", name="Notes").fill("mine")
    page.get_by_role("button", name="Save notes").click()
    expect(page.locator("tr[aria-current=true]")).to_contain_text("mine")

    page.get_by_role("button", name="Download report").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV report").click()
    assert "case 29" in download.value.path().read_text("utf-8")

    go(page, f"history?run={newer + 99}")
    expect(page.locator(".nbw-results-stage")).to_contain_text(f"There is no run {newer + 99} here")


def test_labels_are_corrected_in_a_row_from_the_keyboard_on_the_same_page(results):
    page, workspace, run = results
    page.get_by_role("button", name="Next page").click()
    page.locator("[data-case='10'] [data-part=intent]").press("Enter")
    expect(page.locator("[data-case='11'] [data-part=intent]")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".nbw-range")).to_contain_text("11–20 of 23")

    page.locator("[data-case='12'] [data-part=other]").click()
    page.get_by_role("combobox", name="Expected intent").fill("Cancel")
    page.keyboard.press("Enter")
    expect(page.locator("[data-case='12'] .nbw-cell-expected")).to_have_text("Cancel")
    expect(page.locator(".nbw-toast")).to_contain_text("now expects Cancel")
    page.locator(".nbw-toast").get_by_role("button", name="Undo").click()
    expect(page.locator("[data-case='12'] .nbw-cell-expected")).to_have_text("Book")

    workspace.edit_suite(run.suite.name, remove=["case 13"])
    page.locator("[data-case='13'] [data-part=intent]").click()
    expect(page.locator(".nbw-toast")).to_contain_text("has been removed")
    settle(page)
    expect(page.locator("tr[data-run]")).to_have_count(3)
    assert page.url.endswith(f"run={run.id + 1}")


def test_a_run_that_is_going_has_its_card_and_is_read_again_when_it_ends(results):
    page, workspace, run = results
    may_answer = threading.Event()

    def bot(text):
        may_answer.wait(30)
        return "Book"

    running = threading.Thread(target=workspace.run, args=(run.suite, bot), kwargs={"progress": False})
    running.start()
    try:
        page.locator(f"tr[data-run='{run.id + 1}']").click()
        expect(page.get_by_role("button", name="Cancel run")).to_be_visible()
        expect(page.locator(".nbw-unfinished")).to_contain_text("0 of 30")
    finally:
        may_answer.set()
        running.join()
    expect(accuracy(page)).to_have_text("100.0%")
    expect(page.locator(".nbw-results-live")).to_be_empty()


def test_a_suite_opens_on_its_mistakes_with_its_leaks_and_what_to_train(site):
    workspace, watched = site
    page, tests = watched.page, workspace.add_suite(bank.run().suite)
    workspace.add_suite(bank.train())
    runs = [workspace.add_run(replace(bank.run(), suite=tests), train="Bank training") for _ in range(6)]
    go(page, f"results?suite={workspace.suite_id('Bank')}")
    unfold_history(page)
    page.get_by_role("button", name="History of 6 runs").click()
    page.get_by_role("button", name="Older run", exact=True).click()
    expect(page.get_by_role("heading", name=f"Run {runs[-2]}")).to_be_visible()
    expect(page.locator(".nbw-row").first).to_be_in_viewport()

    page.get_by_role("button", name="2 of 13 cases are in the training data").click()
    expect(page.locator(".nbw-row")).to_have_count(2)
    page.get_by_role("tab", name="Train next").click()
    page.locator(".nbw-step", has_text="move or remove").get_by_role("button", name="Freeze").click()
    expect(page.locator(".nbw-row")).to_have_count(1)
    page.locator(".nbw-row .nbw-cell-utterance").click()

    nearest = page.locator(".nbw-block", has_text="Nearest of 3 trained as Balance")
    expect(nearest).to_contain_text(f"freeze my card right now {MARKUP}")
    assert watched.take_faults() == []


def test_the_gates_say_how_to_set_them_up_and_then_what_failed(results):
    page, workspace, _ = results
    settings = workspace.folder / "nlu-batch.toml"
    page.get_by_role("button", name="No gates").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("[gates]")
    page.keyboard.press("Escape")

    settings.write_text("[gates]\nminimum = { accuracy = 0.9 }")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("accuracy is 0.167, below the minimum of 0.9.")
    settings.unlink()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Gates failed")).to_be_focused()


def test_a_threshold_picked_on_the_curve_opens_in_the_explorer(results):
    page, _, run = results
    page.get_by_role("link", name="Threshold", exact=True).click()
    expect(page.locator(".nbw-threshold-answer")).to_contain_text("no out-of-scope cases")
    expect(page.locator(".nbw-threshold-pictures [data-drawn]")).to_have_count(4)

    curve = page.get_by_label("What each threshold does", exact=True)
    curve.click(position={"x": curve.bounding_box()["width"] - 30, "y": 100})
    expect(page.get_by_role("columnheader", name="At 0.9")).to_be_visible()
    page.get_by_role("button", name="Open in the Explorer").click()

    expect(accuracy(page)).to_have_text("0.0%")
    assert page.url.endswith(f"run={run.id}")
