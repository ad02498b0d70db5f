"""The dashboard's page in Chromium, against the real command."""

import json
import re
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nlu_batch_widgets.widgets.app.upload import MAX_BYTES
from tests.browser.support import WatchedPage, free_port, serving

MARKUP = "<img src=x onerror=alert(1)>"
TRAIN = "text,intent\n" + "".join(
    f"{opening}{words},{intent}\n"
    for opening in ("", "please ", "hi ")
    for words, intent in [("where is my parcel", "track"), ("give my money back", "refund")]
)
TESTS = "text,intent\nwhere is the parcel,track\nmoney back now,refund\nwhere is my parcel then,refund\n"
FAQ = "question,expected_response\nwhen do you open,At nine\nwhere can I park,Behind the shop\n"
QUESTIONS = (
    "question,expected_response,methods\n"
    "when do you open today,At ten,Exact match\nwhere do I park,Behind the shop,Exact match\n"
)
RECORDED = "text,expected,predicted,confidence\nhello there,greet,greet,0.9\nsee you later,leave,greet,0.7\n"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    port = free_port()
    command = [Path(sysconfig.get_path("scripts"), "nlu-batch"), "app", "--no-browser", "--port", port]
    with serving(command, port, cwd=tmp_path_factory.mktemp("project")) as url:
        yield url


@pytest.fixture(scope="module")
def shared(browser, url):
    watched = WatchedPage(browser)
    watched.page.goto(url)
    watched.page.locator(".nbw-explorer").wait_for()
    yield watched
    watched.close()


@pytest.fixture
def app(shared):
    """The page with no files, on the demo. Each visit starts a kernel, so the tests share one."""
    page = shared.page
    yield page
    for tab in ("Your files", "Recorded predictions"):
        go_to(page, tab)
        remove = page.get_by_role("button", name="Remove the")
        for left in reversed(range(remove.count())):
            remove.first.click()
            expect(remove).to_have_count(left)
    go_to(page, "Intents demo")
    assert shared.take_faults() == []


def go_to(page, name):
    tab = page.get_by_role("navigation").get_by_role("button", name=name)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def box(page, title):
    return page.get_by_role("group", name=title, exact=True)


def choose(page, title, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    box(page, title).locator("input").set_input_files(file)


def run_button(page):
    return page.get_by_role("button", name="Run", exact=True)


def run(page, tests, name="tests.csv"):
    go_to(page, "Your files")
    choose(page, "Test file", name, tests)
    choose(page, "Training file", "train.csv", TRAIN)
    run_button(page).click()
    page.get_by_text("after training on train.csv").wait_for()


def luis_file(good, bad):
    cases = [{"text": f"message {number}", "intent": "greet", "entities": []} for number in range(good)]
    return json.dumps(cases + [{"text": ["not text"], "intent": "greet", "entities": []}] * bad)


def test_the_page_opens_on_the_demo_labelled_as_model_written(app):
    expect(app).to_have_title("NLU Batch")
    expect(app.get_by_text("model-written messages")).to_be_visible()
    expect(app.locator(".nbw-explorer")).to_contain_text("Accuracy")
    expect(app.locator("#loading")).to_be_hidden()
    assert app.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_follows_the_systems_dark_mode(app):
    def brightness():
        colour = app.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0])

    light = brightness()
    app.emulate_media(color_scheme="dark")
    expect(app.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    dark = brightness()
    app.emulate_media(color_scheme="light")

    assert dark < 60 < 200 < light


def test_uploaded_files_are_run_and_explored_and_the_demo_is_still_there(app):
    explorer = app.locator(".nbw-explorer")

    run(app, TESTS)

    expect(box(app, "Test file")).to_contain_text("3 cases · 2 intents")
    expect(explorer).to_contain_text("66.7%")
    expect(explorer).to_contain_text("where is my parcel then")
    go_to(app, "Intents demo")
    expect(explorer).to_contain_text("BookTicket")
    go_to(app, "Your files")
    expect(explorer).to_contain_text("where is my parcel then")


def test_answers_are_explored_from_the_demo_and_from_uploaded_files(app):
    explorer = app.locator(".nbw-explorer")
    go_to(app, "Answers demo")
    expect(explorer).to_contain_text("60 questions")

    go_to(app, "Your files")
    choose(app, "Test file", "tests.csv", QUESTIONS)
    choose(app, "Training file", "faq.csv", FAQ)
    run_button(app).click()

    expect(box(app, "Test file")).to_contain_text("2 cases · 2 expected answers")
    expect(explorer.locator(".nbw-row").locator("del, ins")).to_have_text(["ten", "nine"])


def test_a_result_goes_when_its_file_is_replaced(app):
    run(app, TESTS)

    choose(app, "Test file", "other.csv", "text,intent\nmy parcel,track\n")

    expect(app.get_by_role("heading", name="Press Run", exact=True)).to_be_visible()
    expect(app.locator(".nbw-explorer")).to_have_count(0)


def test_the_whole_job_can_be_done_from_the_keyboard(app):
    app.get_by_role("button", name="Your files").press("Enter")
    for title, text in [("Test file", TESTS), ("Training file", TRAIN)]:
        with app.expect_file_chooser() as chooser:
            app.get_by_role("button", name=f"Choose the {title.lower()}").press("Enter")
        chooser.value.set_files({"name": "cases.csv", "mimeType": "text/csv", "buffer": text.encode()})
        expect(box(app, title)).to_contain_text("2 intents")

    app.keyboard.press("Tab")
    app.keyboard.press("Enter")

    expect(app.locator(".nbw-explorer")).to_contain_text("66.7%")
    expect(run_button(app)).to_be_focused()


def test_dropped_predictions_are_explored_at_once(app):
    go_to(app, "Recorded predictions")
    dragged = app.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'log.csv')); return d }",
        RECORDED,
    )

    box(app, "Predictions").dispatch_event("drop", {"dataTransfer": dragged})

    expect(app.locator(".nbw-explorer")).to_contain_text("see you later")
    expect(app.locator(".nbw-explorer")).to_contain_text("50.0%")


def test_a_download_opens_as_recorded_predictions(app):
    run(app, TESTS)
    with app.expect_download() as download:
        app.get_by_role("button", name="Download").click()
    go_to(app, "Recorded predictions")

    box(app, "Predictions").locator("input").set_input_files(download.value.path())

    expect(box(app, "Predictions")).to_contain_text("1 case")
    expect(app.locator(".nbw-explorer")).to_contain_text("where is my parcel then")


def test_a_narrow_window_needs_no_sideways_scrolling(app):
    usual = app.viewport_size
    app.set_viewport_size({"width": 400, "height": 900})
    run(app, TESTS)

    overflow = app.evaluate("document.documentElement.scrollWidth - innerWidth")
    heading = box(app, "Training file").get_by_role("heading").bounding_box()
    app.set_viewport_size(usual)

    assert overflow <= 0
    assert heading["height"] < 30


def test_a_bad_file_lists_every_problem_and_is_used_only_on_request(app):
    go_to(app, "Your files")
    choose(app, "Training file", "train.csv", TRAIN)
    choose(app, "Test file", "broken.json", luis_file(good=2, bad=503))
    bar = app.get_by_role("alert")

    bar.get_by_role("button", name="Show more (3 left)").click()

    expect(bar.get_by_role("listitem")).to_have_count(503)
    expect(bar.get_by_role("listitem").last).to_contain_text("505")
    expect(run_button(app)).to_be_disabled()

    bar.get_by_role("button", name="Use the good rows").click()

    expect(box(app, "Test file")).to_contain_text("2 cases")
    expect(app.get_by_text("rows left out for 503 problems")).to_be_visible()
    expect(bar).to_have_count(0)
    expect(run_button(app)).to_be_enabled()


@pytest.mark.parametrize("text", ["", "\x00\x01\x02", '{"testCases": [', "Ref,Goal\n1,2\n"])
def test_a_file_that_is_no_suite_gets_a_sentence(app, text):
    go_to(app, "Your files")

    choose(app, "Test file", "odd.txt", text)

    expect(app.get_by_role("alert")).to_contain_text("odd.txt")
    expect(app.get_by_role("alert")).not_to_contain_text("Traceback")
    expect(app.get_by_role("button", name="Use the good rows")).to_have_count(0)


def test_a_training_file_that_teaches_nothing_gets_a_sentence(app):
    go_to(app, "Your files")
    choose(app, "Test file", "tests.csv", TESTS)
    choose(app, "Training file", "unlabelled.csv", "text,intent\nhello,\ngoodbye,\n")

    run_button(app).click()

    expect(app.get_by_role("alert")).to_contain_text("unlabelled")
    expect(run_button(app)).to_be_enabled()


def test_a_file_beyond_the_websockets_limit_arrives_whole(app, tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("text,intent\n" + "".join(f"{'é word ' * 125}{n},talk\n" for n in range(12_000)), "utf-8")
    assert path.stat().st_size > 10 * 2**20
    go_to(app, "Your files")

    box(app, "Test file").locator("input").set_input_files(path)

    expect(box(app, "Test file")).to_contain_text("12,000 cases · 1 intent")


def test_an_oversized_file_is_refused_and_the_page_carries_on(app, tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    go_to(app, "Your files")

    box(app, "Test file").locator("input").set_input_files(path)

    expect(app.get_by_role("alert")).to_contain_text("huge.csv is larger than the 100 MB")
    choose(app, "Test file", "tests.csv", TESTS)
    expect(box(app, "Test file")).to_contain_text("3 cases")


def test_markup_in_names_and_files_stays_text(app):
    run(app, f"{TESTS}{MARKUP},{MARKUP}\n", name=f"{MARKUP}.csv")

    expect(box(app, "Test file")).to_contain_text(MARKUP)
    expect(app.locator(".nbw-explorer")).to_contain_text(MARKUP)
    assert app.locator("img").count() == 0

    choose(app, "Test file", "columns.csv", f"{MARKUP},other\n1,2\n")

    expect(app.get_by_role("alert")).to_contain_text(MARKUP)
    assert app.locator("img").count() == 0


# This one ends the shared page's kernel, so it stays last.
def test_a_page_whose_kernel_has_gone_says_so(shared):
    page = shared.page
    expect(page.get_by_text("lost its connection")).to_be_hidden()

    # What Voila does as a tab closes, seen from a tab that stays.
    with page.expect_response("**/voila/api/shutdown/*") as shutdown:
        page.evaluate("dispatchEvent(new Event('beforeunload'))")

    assert shutdown.value.status == 204
    expect(page.get_by_text("lost its connection")).to_be_visible()
