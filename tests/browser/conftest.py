import pytest

from tests.browser.explorer_page import put_back
from tests.browser.support import WatchedPage, chromium


# Playwright keeps an event loop running in this thread, which tests outside this folder must not meet.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A fresh page. Its test fails on a console error, a dialog, or a request that leaves loopback."""
    watched = WatchedPage(browser)
    yield watched.page
    watched.close()
    assert watched.take_faults() == []


@pytest.fixture
def explorer(watched):
    """Finds an Explorer by its name, on the `watched` page of the test's module."""
    yield lambda name: watched.page.locator(f".{name} .nbw-explorer")
    put_back(watched)
    assert watched.take_faults() == []
