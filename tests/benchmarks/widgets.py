"""What the Explorer's benchmark shows in its notebooks."""

from dataclasses import replace

import altair as alt
import anywidget
import ipywidgets
import numpy as np
import traitlets

import nlu_batch_widgets as nbw


class Bare(anywidget.AnyWidget):
    """A button that asks the kernel for the next number: the least that any widget can do."""

    _esm = """export default { render({ model, el }) {
      const button = Object.assign(document.createElement("button"), { className: "bare", textContent: 0 });
      button.onclick = () => model.send({});
      model.on("change:count", () => (button.textContent = button.value = model.get("count")));
      el.append(button);
    } };"""
    count = traitlets.Int().tag(sync=True)

    def __init__(self):
        super().__init__()
        self.on_msg(lambda *_: setattr(self, "count", self.count + 1))


def grouped_run(path):
    """Load a run, and give it an extra column if it has none."""
    run = nbw.load_run(path)
    if run.suite.extra_columns:
        return run
    channels = np.random.default_rng(0).choice(["web", "app", "phone"], len(run))
    return replace(run, suite=replace(run.suite, cases=run.suite.cases.assign(channel=channels)))


def beside_a_bare_widget(path):
    return ipywidgets.VBox([Bare(), nbw.Explorer(grouped_run(path))])


def plain_chart(path):
    """What one would write without the Explorer: a button that draws all rows anew for the next intent."""
    alt.JupyterChart.enable_offline()
    alt.data_transformers.disable_max_rows()
    cases = nbw.score(nbw.load_run(path)).cases[["text", "expected", "predicted", "confidence"]]
    spread = np.random.default_rng(0).random(len(cases))

    def chart_of(number, intent):
        expected, predicted = cases["expected"] == intent, cases["predicted"] == intent
        rows = cases.assign(
            x=np.where(expected, -spread, spread),
            y=cases["confidence"].where(predicted, -cases["confidence"]),
            right=expected == predicted,
        )
        chart = alt.Chart(rows, description=f"chart-{number}", width=800, height=340).mark_point()
        return chart.encode(x="x:Q", y="y:Q", color="right:N", tooltip=list(cases.columns))

    charts = (chart_of(*numbered) for numbered in enumerate(cases["expected"].cat.categories))
    view = alt.JupyterChart(next(charts), embed_options={"renderer": "canvas"})
    button = ipywidgets.Button(description="Next")
    button.on_click(lambda _: setattr(view, "chart", next(charts)))
    return ipywidgets.VBox([button, view])
