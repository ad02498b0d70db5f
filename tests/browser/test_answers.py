"""The Answers tab and the run's status, in Voila."""

import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.explorer_page import figure, lists, open_tab, page_of_explorers, painted
from tests.widgets.answer_runs import MARKDOWN
from tests.widgets.explorer_runs import MARKUP

STOPS = ("cancelled", "interrupted", "running", "failed")


@pytest.fixture(scope="module")
def watched(browser, tmp_path_factory):
    runs = {status: f"stopped({status!r}, MARKUP), methods='Exact match'" for status in STOPS}
    runs |= {"desk": "desk()", "mixed": "mixed()", "success": "desk().take([0]), methods='Exact match'"}
    with page_of_explorers(browser, tmp_path_factory.mktemp("voila"), **runs) as opened:
        yield opened


def method(explorer, title):
    return explorer.get_by_role("group", name=title, exact=True)


def opened_row(explorer, question):
    explorer.locator(".nbw-row", has_text=question).click()
    return explorer.locator("tbody", has_text=question).locator(".nbw-details")


def test_a_suite_without_intents_opens_on_its_answers_and_has_nothing_about_intents(explorer):
    desk = explorer("desk")

    expect(desk.get_by_role("tab")).to_have_text(["Answers", "Groups"])
    expect(desk.locator(".nbw-figure-value")).to_have_text(["28.6%", "3", "1", "1"])
    expect(desk.locator(".nbw-method-rate")).to_have_text(["50.0%", "50.0%", "0.0%"])
    expect(method(desk, "Text similarity")).to_contain_text("1 error")
    expect(desk.get_by_role("slider")).to_have_count(2)
    lists(desk, "can I park", "and on Sunday", "book a table", "cancel my table", "any offers")
    open_tab(desk, "Groups")
    desk.get_by_role("option", name="app").click()
    lists(desk, "can I park", "any offers")
    expect(desk).not_to_contain_text("intent", ignore_case=True)
    open_tab(desk, "Answers")
    expect(desk.locator(".nbw-method-rate")).to_have_text(["0.0%", "100.0%", "–"])


def test_a_method_a_count_a_bar_and_the_search_filter_one_table(explorer):
    desk = explorer("desk")

    desk.get_by_role("searchbox").fill("NINE")
    lists(desk, "and on Sunday")
    desk.get_by_role("searchbox").fill("")
    desk.get_by_role("button", name="Text similarity").click()
    lists(desk, "can I park", "any offers")
    method(desk, "Capability use").get_by_role("button", name="1 invalid").click()
    lists(desk, "cancel my table")
    desk.get_by_role("button", name="Score 90 to 95: 1 passed").click()
    lists(desk, "is there a lift")
    desk.get_by_role("button", name="Clear Compare meaning").click()
    desk.locator("[data-figure=Errors]").click()
    lists(desk, "any offers")


def test_a_pass_score_scores_again_and_recolours_its_bar_until_it_is_reset(explorer):
    desk = explorer("desk")
    chart = method(desk, "Text similarity scores")

    def bar_is_red():
        expect(desk).to_have_attribute("aria-busy", "false")
        area = chart.get_by_role("button", name="Score 75 to 80").bounding_box()
        red, green, _ = painted(chart, area["x"] + area["width"] / 2, area["y"] + area["height"] * 0.8)
        return red > green

    assert not bar_is_red()
    chart.get_by_role("slider").fill("76")
    expect(method(desk, "Text similarity")).to_contain_text("25.0%")
    assert bar_is_red()
    desk.get_by_role("slider", name="Compare meaning").fill("20")
    chart.get_by_role("button", name="Reset").click()
    expect(figure(desk, "Pass rate")).to_have_text("42.9%")
    expect(chart.get_by_role("slider")).to_have_value("70")


def test_a_row_marks_the_differences_and_opens_on_reasons_capabilities_and_conversation(explorer):
    desk = explorer("desk")
    row = desk.locator(".nbw-row", has_text="and on Sunday")

    expect(row.locator("del, ins")).to_have_text(["ten", "nine"])
    details = opened_row(desk, "and on Sunday")
    expect(details).to_contain_text(
        f"fail · score 20 · pass score 50 · judged by SolomonNine is not ten. {MARKUP}"
    )
    expect(details.locator(".nbw-bubble")).to_have_text(
        ["when do you open", "We open at nine", "and on Sunday", "We open at nine"]
    )
    row.click()
    expect(opened_row(desk, "book a table")).to_contain_text(
        "Book expected, not usedDiary usedSearch also used"
    )
    expect(desk.locator(".nbw-cell-said", has_text="Bold")).to_have_text(MARKDOWN)
    expect(desk.page.locator("img[src=x], .nbw-explorer a, mjx-container")).to_have_count(0)


def test_it_works_from_the_keyboard(explorer):
    desk = explorer("desk")
    keyboard = desk.page.keyboard

    method(desk, "Text similarity scores").get_by_role("button", name="Score 0 to 5").focus()
    keyboard.press("End")
    keyboard.press("Enter")
    lists(desk, "when do you open")
    keyboard.press("Tab")
    keyboard.press("End")
    expect(method(desk, "Text similarity")).to_contain_text("25.0%")


def test_a_mixed_suite_has_both_and_its_answer_rows_name_a_wrong_intent(explorer):
    mixed = explorer("mixed")

    expect(figure(mixed, "Pass rate")).to_have_text("37.5%")
    expect(figure(mixed, "Accuracy")).to_have_text("50.0%")
    expect(mixed.get_by_role("columnheader", name="Predicted")).to_be_visible()
    open_tab(mixed, "Answers")
    expect(mixed.locator(".nbw-row", has_text="Paket")).to_contain_text("Expected Track, got Refund.")
    mixed.get_by_role("button", name="1 failed", exact=True).click()
    lists(mixed, "where is my parcel")


def test_each_status_has_its_own_look_and_the_headline_tells_how_the_run_was_made(explorer):
    look = """(badge) => [getComputedStyle(badge).color, getComputedStyle(badge).backgroundColor].join()"""
    badges = [explorer(name).locator(".nbw-badge") for name in ("success", "desk", *STOPS)]

    assert len({badge.evaluate(look) for badge in badges}) == 6
    expect(badges[1]).to_have_text("Run: success with warning")
    for text in (
        "Version Published",
        "Profile guest",
        "p50 250 ms",
        f"New prompt {MARKUP}",
        f"final. {MARKUP}",
    ):
        expect(explorer("failed").locator("header")).to_contain_text(text)


def test_the_download_of_a_cancelled_run_says_so_in_its_name_and_in_every_row(explorer, tmp_path):
    cancelled = explorer("cancelled")

    with cancelled.page.expect_download() as download:
        cancelled.get_by_role("button", name="Download partial").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    rows = nbw.load_run(tmp_path / "Desk-partial-results.csv").suite.cases

    assert len(rows) == 3
    assert rows["unfinished_run"].str.contains("cancelled with 4 of 7 cases asked").all()
