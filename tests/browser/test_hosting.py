"""Logging in, staying on the page and leaving it, under a token and a base URL."""

import time

from playwright.sync_api import expect

from tests.browser.support import WatchedPage
from tests.browser.workbench import dashboard, settle
from tests.cli.hosting import wait_until, with_a_suite

TOKEN = "a token of some length"
KERNEL = "() => jupyterapp.widgetManager.kernel.id"
# On the first load only, the page asks for a widget that the kernel never listed.
LOSE_THE_WIDGET = """if (!window.name) {
  window.name = "lost once";
  new MutationObserver(() => {
    const output = document.querySelector("main script");
    const lost = output?.text.replace('"model_id": "', '"model_id":"x');
    if (lost !== output?.text) output.text = lost;
  }).observe(document, { childList: true, subtree: true, characterData: true });
}"""


def test_a_page_whose_widget_is_lost_loads_again(browser, tmp_path):
    with_a_suite(tmp_path)
    watched = WatchedPage(browser)
    watched.page.add_init_script(LOSE_THE_WIDGET)

    with dashboard(tmp_path) as url:
        watched.page.goto(url)
        settle(watched.page)
        faults = watched.take_faults()
        watched.close()

    assert any("model not found" in fault for fault in faults)


def test_a_visitor_logs_in_keeps_the_kernel_by_staying_and_frees_it_by_leaving(
    browser, tmp_path, monkeypatch
):
    monkeypatch.setenv("NLU_BATCH_TOKEN", TOKEN)
    workspace = with_a_suite(tmp_path)
    watched = WatchedPage(browser)
    # The watched page agrees to every dialog, and this one must be able to stay.
    page, errors = watched.context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    banner = page.locator("#disconnected")

    with dashboard(tmp_path, "--base-url", "/nlu/") as url:
        page.goto(f"{url}/nlu/")
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        settle(page)
        assert page.url == f"{url}/nlu/"
        assert "nlu-batch" not in page.evaluate("document.cookie")
        expect(page.locator("#tutorials")).to_have_count(0)
        kernel = f"{url}/nlu/api/kernels/{page.evaluate(KERNEL)}"

        page.evaluate("() => { onbeforeunload = (event) => event.preventDefault() }")
        page.get_by_role("heading", name="Suites").click()
        page.once("dialog", lambda dialog: dialog.dismiss())
        with page.expect_event("dialog"):
            page.evaluate("() => { setTimeout(() => location.reload()) }")
        # Longer than a closed tab's kernel is given.
        time.sleep(3.5)
        workspace.rename_suite(1, "Still here")
        page.get_by_role("link", name="Suites").click()
        expect(page.get_by_text("Still here")).to_be_visible()
        expect(banner).to_be_hidden()

        page.evaluate("() => { onbeforeunload = null }")
        page.reload()
        settle(page)
        wait_until(lambda: page.request.get(kernel).status == 404)
        expect(banner).to_be_hidden()

    expect(banner).to_be_visible()
    watched.close()
    assert errors + watched.take_faults() == []
