import io
import re

import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.workbench import dashboard, go, settle, visiting

CASES = "text,intent\nhello,greet\ntwo teas,order\n"


@pytest.fixture(scope="module")
def shared(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imports")
    # An empty workspace would first be given the demo, which takes seconds.
    nbw.Workspace(folder).add_suite(io.StringIO(CASES), "First")
    with dashboard(folder) as url, visiting(browser, url) as watched:
        yield watched, nbw.Workspace(folder)


@pytest.fixture
def page(shared):
    watched, _ = shared
    go(watched.page, "imports")
    yield watched.page
    assert watched.take_faults() == []


@pytest.fixture
def stored(shared):
    return shared[1]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, files, opener="Choose files"):
    with page.expect_file_chooser() as chooser:
        button(page, opener).click()
    given = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()
    ]
    chooser.value.set_files(given)


def arrives(page, place):
    expect(page).to_have_url(re.compile(re.escape(f"#{place}") + "$"))
    settle(page)


def test_tests_and_training_data_take_one_click_and_lead_to_the_tests(page, stored):
    go(page, "suites")
    choose(page, {"tea_train.csv": CASES, "tea.csv": CASES + "bye,leave\n"}, "Import files")

    button(page, "Import 2 files").click()

    page.get_by_text("Imported 2 files.").wait_for()
    arrives(page, f"runs?suite={stored.suite_id('tea')}")
    assert stored.choices("tea")["train"] == stored.suite_id("tea_train")


def test_columns_are_picked_and_bad_rows_are_left_out_only_on_request(page, stored):
    choose(page, {"odd.csv": "Ref,Wording,Goal\n1,hello,greet\n2,what,\n" + "3,,lost\n" * 150})
    expect(page.get_by_role("alert")).to_contain_text("no column that looks like the utterance")

    page.get_by_label("Use of Wording").select_option(label="Utterance")
    expect(page.get_by_role("alert")).to_contain_text("150 rows can't be used")
    page.get_by_label("Use of Goal").focus()
    page.get_by_label("Use of Goal").select_option(label="Expected intent")
    expect(page.get_by_label("The first cases")).to_contain_text("greet")
    expect(page.get_by_label("Use of Goal")).to_be_focused()
    page.get_by_label("An empty intent means").select_option("none")
    expect(page.get_by_label("The first cases")).to_contain_text("None")
    button(page, "Last errors").click()
    expect(page.get_by_role("listitem").last).to_contain_text("Row 153")
    expect(button(page, "Import")).to_have_attribute("aria-disabled", "true")

    page.get_by_label("Import only the 2 good cases").check()
    page.get_by_label("Name", exact=True).fill("Picked")
    button(page, "Import").click()

    page.get_by_text("Imported odd.csv.").wait_for()
    arrives(page, f"runs?suite={stored.suite_id('Picked')}")
    assert list(stored.suite("Picked").cases["intent"]) == ["greet", "None"]


def test_dropped_results_beyond_the_websockets_limit_arrive_whole_and_are_opened(page, stored):
    page.locator(".nbw-page").evaluate(
        """element => {
            const dataTransfer = new DataTransfer();
            const text = "text,intent,predicted,note\\nhi,a,b," + "x".repeat(11 * 2 ** 20);
            dataTransfer.items.add(new File([text], "said.csv"));
            element.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
    )
    expect(button(page, "Import")).to_have_attribute("aria-disabled", "false")

    page.keyboard.press("Enter")

    page.get_by_text("Imported said.csv.").wait_for()
    arrives(page, f"results?suite={stored.suite_id('said')}&run={stored.runs()['id'].max()}")
    assert stored.original("said")[1] == b"text,intent,predicted,note\nhi,a,b," + b"x" * (11 * 2**20)


def test_an_oversized_file_gets_a_message_and_can_be_removed(page, tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(100 * 2**20 + 1)
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(path)

    expect(page.get_by_role("alert")).to_contain_text("big.csv is larger than the 100 MB")
    button(page, "Remove big.csv").click()
    expect(button(page, "Choose files")).to_be_focused()


def test_markup_stays_text_and_leaving_warns(page, stored):
    markup = "<img src=x onerror=alert(1)>"
    choose(page, {f"{markup}.csv": f"text,intent,{markup}\n{markup},{markup},{markup}\n"})
    expect(page.get_by_label("The first cases")).to_contain_text(markup)
    assert page.locator(".nbw-workbench img").count() == 0

    page.get_by_role("link", name="Suites").click()
    button(page, "Leave and lose them").click()

    arrives(page, "suites")
    assert markup not in list(stored.suites()["name"])
