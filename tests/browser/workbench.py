"""The real `nlu-batch app` on a workspace, for the Workbench's browser tests and benchmarks."""

import contextlib
import sys

from playwright.sync_api import expect

from tests.browser.support import WatchedPage, free_port, serving


def dashboard(folder, *options, port=None):
    """Serve a workspace until the block ends, and yield the address."""
    port = port or free_port()
    command = [sys.executable, "-c", "from nlu_batch_widgets.cli import main; main()", "app", folder]
    return serving([*command, "--no-browser", "--port", port, *options], port)


@contextlib.contextmanager
def visiting(browser, url, **options):
    """Yield a `WatchedPage` on the suite list. A visit starts a kernel, so let tests share one."""
    watched = WatchedPage(browser, **options)
    try:
        watched.page.goto(url)
        settle(watched.page)
        yield watched
    except Exception as error:
        error.add_note(f"The page's faults: {watched.faults}")
        raise
    finally:
        watched.close()


def settle(page):
    """Wait until every request has its reply."""
    page.locator(".nbw-workbench").wait_for()
    expect(page.locator(".nbw-workbench")).to_have_attribute("aria-busy", "false")


def go(page, place):
    """Open a place, such as `results?suite=1`, as a link to it would."""
    page.evaluate(
        """at => { history.pushState(null, '', '#' + at); dispatchEvent(new PopStateEvent('popstate')) }""",
        place,
    )
    settle(page)


def unfold_history(page):
    """Show a suite's runs on its Results page. They stay shown for the rest of the visit."""
    toggle = page.locator("[data-key=history]")
    if toggle.get_attribute("aria-expanded") == "false":
        toggle.click()
