import pytest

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
