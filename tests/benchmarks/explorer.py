"""Time from a click to the new picture in Chromium, at 100,000 cases, beside a plain Altair chart."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import altair as alt
import ipywidgets
import numpy as np

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show
from tests.browser.support import WatchedPage, chromium, voila, write_notebook
from tests.widgets.answer_runs import many_answers
from tests.widgets.explorer_runs import large

CASES = 100_000
REPEATS = 15
PLAIN_REPEATS = 3

# A message posted from an animation frame arrives once that frame has been painted.
_TIMER = """async ([selector, place, value, done]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const control = document.querySelectorAll(selector)[place];
  const start = performance.now();
  if (value === null) control.click();
  else Object.assign(control, { value }).dispatchEvent(new Event("input"));
  do await frame();
  while (!document.querySelector(done));
  await new Promise((painted) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = painted;
    port2.postMessage(null);
  });
  return performance.now() - start;
}"""
_IDLE = ".nbw-explorer[aria-busy=false]"


def answer_explorer():
    return nbw.Explorer(many_answers(CASES))


def plain_chart():
    """What one would write without the Explorer: a button an intent, and a new chart of all rows for each."""
    alt.JupyterChart.enable_offline()
    alt.data_transformers.disable_max_rows()
    cases = nbw.score(large(CASES)).cases[["text", "expected", "predicted", "confidence"]]
    spread = np.random.default_rng(0).random(CASES)

    def chart_of(intent):
        expected, predicted = cases["expected"] == intent, cases["predicted"] == intent
        rows = cases.assign(
            x=np.where(expected, -spread, spread),
            y=cases["confidence"].where(predicted, -cases["confidence"]),
            right=expected == predicted,
        )
        chart = alt.Chart(rows, description=intent, width=800, height=340).mark_point()
        return chart.encode(x="x:Q", y="y:Q", color="right:N", tooltip=list(cases.columns))

    view = alt.JupyterChart(chart_of("intent_000"), embed_options={"renderer": "canvas"})
    buttons = [ipywidgets.Button(description=f"intent_{number + 1:03}") for number in range(PLAIN_REPEATS)]
    for button in buttons:
        button.on_click(lambda clicked: setattr(view, "chart", chart_of(clicked.description)))
    return ipywidgets.VBox([*buttons, view])


def _median(page, steps):
    times = []
    for step in steps:
        page.wait_for_timeout(200)
        times.append(page.evaluate(_TIMER, step))
    return statistics.median(times)


def _clicks(page, selector, places):
    return _median(page, [[selector, place, None, _IDLE] for place in places])


def _answer_times(page):
    page.locator(_IDLE).wait_for()
    clicks, turns = partial(_clicks, page), range(REPEATS)

    def slides():
        return _median(page, [["[type=range]", 0, 55 + 2 * turn, _IDLE] for turn in turns])

    times = {"Moving a pass score, all methods": slides()}
    times["Choosing a method"] = clicks(".nbw-method-top", [turn % 4 for turn in turns])
    times["Clicking a count"] = clicks(".nbw-count:not([hidden])", [turn % 8 for turn in turns])
    times["Clicking a bar"] = clicks(".nbw-bin", [10 + turn % 10 for turn in turns])
    times["Moving a pass score, one bar listed"] = slides()
    times["Turning a page"] = clicks("[title='Next page']", [0] * REPEATS)
    typed = [[".nbw-tools input", 0, f"word{100 + turn} ", _IDLE] for turn in turns]
    times["Searching the answers"] = _median(page, typed)
    page.get_by_role("searchbox").fill("")
    page.get_by_role("tab", name="Groups").click()
    page.get_by_role("option", name="phone").wait_for()
    times["Narrowing the answers to a group"] = clicks("[role=option]", [0, 1, 2] * 2)
    return times


def _explorer_times(page):
    page.locator(_IDLE).wait_for()
    clicks = partial(_clicks, page)

    def slides():
        return _median(page, [["[type=range]", 0, 0.2 + turn / 50, _IDLE] for turn in range(REPEATS)])

    times = {"Moving the threshold, all intents": slides()}
    times["Choosing another intent"] = clicks("[role=option]", [1 + turn % 10 for turn in range(REPEATS)])
    times["Clicking a section"] = clicks(".nbw-section", [turn % 4 for turn in range(REPEATS)])
    times["Moving the threshold, one intent"] = slides()
    page.get_by_role("tab", name="Groups").click()
    page.get_by_role("option", name="phone").wait_for()
    times["Narrowing to a value of an extra column"] = clicks("[role=option]", [0, 1, 2] * 2)
    return times


def _plain_time(page):
    drawn = "[aria-label=intent_{:03}] canvas".format
    page.locator(drawn(0)).wait_for()
    return _median(page, [[".jupyter-button", turn, None, drawn(turn + 1)] for turn in range(PLAIN_REPEATS)])


def main():
    with tempfile.TemporaryDirectory() as folder, voila(folder) as address, chromium() as browser:

        def measured(name, shown, measure):
            write_notebook(Path(folder, f"{name}.ipynb"), f"from tests.benchmarks.explorer import *\n{shown}")
            watched = WatchedPage(browser)
            watched.page.goto(f"{address}/voila/render/{name}.ipynb")
            result = measure(watched.page)
            watched.close()
            return result

        times = measured("explorer", "nbw.Explorer(large(CASES))", _explorer_times)
        answers = measured("answers", "answer_explorer()", _answer_times)
        plain = measured("plain", "plain_chart()", _plain_time)

    show(f"A new Altair chart of all {CASES:,} rows", f"{plain:,.0f} ms")
    for what, time in times.items():
        if what in ("Choosing another intent", "Clicking a section"):
            show(what, f"{time:.0f} ms", "100 ms or less", time <= 100)
            show("  against the plain chart", f"{plain / time:.0f} times", "40 or more", plain / time >= 40)
        else:
            show(what, f"{time:.0f} ms")
    for what, time in answers.items():
        show(what, f"{time:.0f} ms", "100 ms or less", time <= 100)


if __name__ == "__main__":
    main()
