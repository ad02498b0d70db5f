from playwright.sync_api import expect

from tests.authoring.generating import saying, travel, workspace_at
from tests.browser.workbench import dashboard, go, visiting
from tests.mocks import faults
from tests.mocks.openai import OpenAIMock

MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_suggestions_are_made_from_a_file_stopped_reviewed_and_added(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("WRITER_KEY", OpenAIMock.KEY)
    cases = [{"text": text, "answer": "Yes."} for text in ("Do cats pay?", MARKUP, "Are dogs free?")]
    with OpenAIMock(writer=saying(*cases)) as mock:
        workspace = workspace_at(mock, tmp_path)
        workspace.add_suite(travel())
        with dashboard(tmp_path) as url, visiting(browser, url) as watched:
            page = watched.page
            go(page, "generate?suite=1")
            page.get_by_label("From files").check()
            with page.expect_file_chooser() as chooser:
                press(page, "Choose files")
            chooser.value.set_files({"name": "faq.txt", "mimeType": "text/plain", "buffer": b"Dogs go free."})
            page.get_by_label("How many").fill("3")
            press(page, "Generate")
            expect(page.get_by_text("Made 3 suggestions.")).to_be_visible()

            mock.interfere = faults.always(faults.delay(3))
            press(page, "Generate more")
            expect(page.get_by_text("small is writing: 0 of 3")).to_be_visible()
            press(page, "Stop")
            expect(page.get_by_text("Stopped with 0 of 3 suggestions.")).to_be_visible()

            press(page, "Reject: Do cats pay?")
            expect(page.get_by_role("button", name=f"Reject: {MARKUP}")).to_be_focused()
            press(page, "Edit: Are dogs free?")
            page.get_by_label("Expected answer").fill("They are.")
            press(page, "Save")
            expect(page.get_by_role("cell", name="They are.")).to_be_visible()
            press(page, "Add 2 cases")
            expect(page.get_by_text("No suggestions are waiting")).to_be_visible()
            assert watched.take_faults() == []
    assert workspace.suite(1).cases["expected_response"][3:].tolist() == ["Yes.", "They are."]
