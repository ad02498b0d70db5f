"""One Voila page of named Explorers, which a module's tests share and put back as it was."""

import contextlib

from playwright.sync_api import expect

from tests.browser.support import WatchedPage, voila, write_notebook

_NOTEBOOK = """
import ipywidgets, nlu_batch_widgets as nbw
from tests.widgets.answer_runs import *
from tests.widgets.explorer_runs import *

explorers = {%s}
first_tabs = {name: explorer.tab for name, explorer in explorers.items()}
for name, explorer in explorers.items():
    display(ipywidgets.VBox([explorer]).add_class(name))


def reset(_):
    for name, explorer in explorers.items():
        explorer.where, explorer.threshold, explorer.intent, explorer.entity = {}, None, None, None
        explorer.method, explorer.pass_scores = None, {}
        explorer.search, explorer.section, explorer.tab = "", "all", first_tabs[name]
        explorer.section = "mistakes"
    button.description = str(int(button.description) + 1)


button = ipywidgets.Button(description="0").add_class("reset")
button.on_click(reset)
button
"""


@contextlib.contextmanager
def page_of_explorers(browser, folder, **runs):
    """Yield a `WatchedPage` with an Explorer of each run, which is given as code."""
    explorers = ", ".join(f"{name!r}: nbw.Explorer({code})" for name, code in runs.items())
    write_notebook(folder / "all.ipynb", _NOTEBOOK % explorers)
    with voila(folder) as address:
        watched = WatchedPage(browser)
        watched.sent = []
        watched.page.on(
            "websocket", lambda socket: socket.on("framesent", lambda sent: watched.sent.append(sent))
        )
        # Voila's own template asks a CDN for these icons, which the Explorer does not use.
        watched.page.route("**/@fortawesome/**", lambda route: route.fulfill(content_type="text/css"))
        watched.page.goto(f"{address}/voila/render/all.ipynb")
        expect(watched.page.locator(".nbw-explorer[aria-busy=false]")).to_have_count(
            len(runs), timeout=90_000
        )
        yield watched
        watched.close()


def put_back(watched):
    reset = watched.page.locator(".reset")
    count = int(reset.inner_text())
    reset.dispatch_event("click")
    expect(reset).to_have_text(str(count + 1))


def lists(explorer, *utterances):
    expect(explorer.locator(".nbw-row .nbw-text")).to_have_text(list(utterances))


def figure(explorer, name):
    return explorer.locator(f"[data-figure='{name}'] .nbw-figure-value")


def open_tab(explorer, name):
    explorer.get_by_role("tab", name=name).click()
    expect(explorer.get_by_role("tabpanel", name=name)).to_be_visible()


def painted(within, x, y):
    """Return the red, green and blue that Vega painted at a place on the page."""
    read = """(canvas, [x, y]) => {
      const area = canvas.getBoundingClientRect();
      return [...canvas.getContext("2d").getImageData(x - area.x, y - area.y, 1, 1).data].slice(0, 3);
    }"""
    return within.locator("canvas").evaluate(read, [x, y])
