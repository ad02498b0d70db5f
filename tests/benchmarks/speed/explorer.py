"""The Explorer in Voila and Chromium: the time from each event to the painted frame."""

import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import Timing, seconds_of
from tests.benchmarks.widgets import grouped_run
from tests.browser.support import WatchedPage, chromium, voila, write_notebook

TARGETS = {1_000: 0.1, 100_000: 0.1, 1_000_000: 0.3}
TURNS = range(5)
FLOOR, PEER = "a bare widget's round trip", "a new Altair chart of all rows"
PATIENCE_MILLISECONDS = 600_000

_IDLE = ".nbw-explorer[aria-busy=false]"
# A message posted from an animation frame arrives once that frame has been painted.
_TIMER = """async ({ selector, place, value, done }) => {
  const frame = () => new Promise(requestAnimationFrame);
  const control = document.querySelectorAll(selector)[place];
  await frame();
  await new Promise((wake) => setTimeout(wake, 40 + 17 * Math.random()));
  const start = performance.now();
  if (value === null) control.click();
  else if (value.key) control.dispatchEvent(new KeyboardEvent("keydown", value));
  else Object.assign(control, { value }).dispatchEvent(new Event("input"));
  do await frame();
  while (!document.querySelector(done));
  await new Promise((painted) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = painted;
    port2.postMessage(null);
  });
  return (performance.now() - start) / 1000;
}"""


def step(selector, place=0, value=None, done=_IDLE):
    return {"selector": selector, "place": place, "value": value, "done": done}


def clicks(selector, places):
    return [step(selector, place) for place in places]


def slides(values):
    return [step("[type=range]", value=value) for value in values]


def median(page, steps):
    return statistics.median(page.evaluate(_TIMER, one) for one in steps)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    page.get_by_role("tabpanel", name=name).wait_for()
    page.locator(_IDLE).wait_for()


def table_steps(page, run):
    """What the table offers, whatever it lists."""
    yield "sort", clicks(".nbw-sort", [0] * 6)
    yield "turn a page", clicks("[title='Next page']", [0] * 5)
    opened = "tbody:nth-of-type({}) .nbw-cell-details".format
    yield "open a row", [step(".nbw-row", turn, done=opened(turn + 1)) for turn in TURNS]
    words = [text.split()[1] for text in run.suite.cases["text"][: len(TURNS)]]
    yield "search", [step(".nbw-tools input", value=word) for word in words]
    median(page, [step(".nbw-tools input", value="")])
    open_tab(page, "Groups")
    yield "narrow to a group", clicks("[role=option]", [0, 1, 2] * 2)


def intent_steps(page, run):
    yield "move the threshold", slides(0.4 + turn / 20 for turn in TURNS)
    yield "click a section", clicks(".nbw-section", [0, 1, 2, 3, 2, 2])
    keys = [step(".nbw-surface", value={"key": key}) for key in ("+", "0", "Enter", "Escape")]
    yield "zoom", keys[:2] * 3
    yield "select an area", keys[2:] * 3
    yield "choose an intent", clicks("[role=option]", [1 + turn for turn in range(9)])
    page.get_by_role("searchbox", name="Search intents").fill("entity")
    yield "choose an entity", clicks("[role=option]", [1 + turn for turn in TURNS])
    median(page, clicks("[role=option]", [0]))
    yield "change tab", clicks("[role=tab]", [1, 2, 3, 0] * 2)
    open_tab(page, "Confusions")
    yield "click a confusion", clicks("[role=option]", [1 + turn for turn in TURNS])
    median(page, clicks(".nbw-group", [0]))
    open_tab(page, "Quadrants")
    yield from table_steps(page, run)


def answer_steps(page, run):
    yield "move a pass score", slides(75 + 2 * turn for turn in TURNS)
    yield "choose a method", clicks(".nbw-method-top", [0, 1, 2, 3, 0])
    yield "click a count", clicks(".nbw-count:not([hidden])", TURNS)
    yield "click a bar", clicks(".nbw-bin", [14 + turn for turn in TURNS])
    median(page, clicks(".nbw-group", [0]))
    yield from table_steps(page, run)


@contextmanager
def pages():
    """Yield a function that opens a page of what some code shows."""
    with tempfile.TemporaryDirectory() as folder, voila(folder) as address, chromium() as browser:

        @contextmanager
        def page_of(code, ready):
            write_notebook(Path(folder, "timed.ipynb"), f"from tests.benchmarks.widgets import *\n{code}")
            watched = WatchedPage(browser)
            watched.page.goto(f"{address}/voila/render/timed.ipynb", timeout=PATIENCE_MILLISECONDS)
            watched.page.locator(ready).wait_for(timeout=PATIENCE_MILLISECONDS)
            yield watched.page
            watched.close()

        yield page_of


def explorer_times(page_of, path, steps, run):
    with page_of(f"beside_a_bare_widget({str(path)!r})", _IDLE) as page:
        floor = median(page, [step(".bare", done=f".bare[value='{turn + 1}']") for turn in range(9)])
        return floor, {what: median(page, some) for what, some in steps(page, run)}


def plain_seconds(page_of, path):
    drawn = "[aria-label=chart-{}] canvas".format
    with page_of(f"plain_chart({str(path)!r})", drawn(0)) as page:
        return median(page, [step(".jupyter-button", done=drawn(turn + 1)) for turn in range(2)])


def measure(workload):
    path, target = workload.file("run.nlurun"), TARGETS.get(workload.cases)
    run = grouped_run(path)
    yield Timing("Score and open", "library", seconds_of(lambda: nbw.Explorer(run).close()))

    def rows(title, floor, times):
        for what, time in times.items():
            yield Timing(f"{title}: {what}", "widget", time, FLOOR, floor, target and time <= target)

    with pages() as page_of:
        floor, times = explorer_times(page_of, path, intent_steps, run)
        yield from rows("Explorer", floor, times)
        if workload.cases == 100_000:
            ours, peer = times["choose an intent"], plain_seconds(page_of, path)
            yield Timing("Explorer: another intent's chart", "widget", ours, PEER, peer, peer / ours >= 40)
        # Answers have no intents.
        if workload.intents == 10:
            path = workload.file("answers.nlurun")
            yield from rows("Answers", *explorer_times(page_of, path, answer_steps, run))
