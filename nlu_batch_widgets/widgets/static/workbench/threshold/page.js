/** Below which confidence should the bot decline to answer? For any run of a suite. */

import { div, emptyState, fill, icon, make, span } from "../../common/dom.js";
import { bar, card, cell, dropdown, failureBar, field, grid, textInput } from "../kit.js";
import { noRuns } from "../results/page.js";
import { nameOf } from "../runs/words.js";
import { goalChooser } from "./goal.js";
import { pictures } from "./pictures.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page */
export async function thresholdPage(page) {
  const suite = page.place.suite ?? 0;
  /** @type {any[]} */
  const runs = await page.ask("threshold.choices", { suite });
  if (!runs.length) return fill(page.element, noRuns(page, suite));
  if (page.suite.tests_answers && !page.suite.intents) {
    return fill(page.element, card(emptyState("This suite needs no threshold", "A threshold decides whether an intent is acted on, and these cases test answers alone.")));
  }
  const named = runs.find((row) => row.id === page.place.run);
  const first = named ?? runs.find((row) => row.asked === row.total) ?? runs[0];
  /** Replies that a later request has overtaken are dropped. */
  let [tunings, trials] = [0, 0];

  const chooser = dropdown(runs.map((row) => [String(row.id), nameOf(row)]), String(first.id), { change: tune });
  const run = () => Number(chooser.value);
  const goal = goalChooser(tune);
  const own = textInput("", { type: "number", step: "any", placeholder: "none", change: () => page.attempt(tryOwn) });
  const chosen = () => (Number.isFinite(own.valueAsNumber) ? own.valueAsNumber : null);
  const open = page.button("Open in the Explorer", explore, { kind: "primary" });
  const charts = pictures(page, { pick, save: (frame) => page.download("threshold.download", { run: run(), frame }) });
  const verdict = make("p", "threshold-verdict", { role: "status" });
  const [caveats, figures, notice] = [div("stack"), div("threshold-figures"), div("threshold-notice")];
  const trial = div("threshold-controls threshold-trial", field("Try a threshold", own), open);
  const answer = div("threshold-answer", card(div("label", "Recommendation"), verdict, caveats, trial), figures);
  const body = make("div", "stack", { hidden: "" }, answer, charts.element);

  async function tune() {
    const turn = ++tunings;
    const isCurrent = () => turn === tunings && !page.signal.aborted;
    trials++;
    page.alert.replaceChildren();
    page.shell.note({ ...page.place, run: run() });
    try {
      const tuning = await page.ask("threshold.tune", { run: run(), ...goal.read() });
      if (!isCurrent()) return;
      fill(notice);
      body.hidden = false;
      verdict.textContent = tuning.sentence;
      verdict.dataset.reached = String(tuning.summary.reached);
      fill(caveats, ...tuning.warnings.map((/** @type {string} */ text) => bar("warning", div("bar-line", icon("alert"), span("", text)))));
      own.value = String(tuning.summary.threshold ?? "");
      showFigures(tuning.table);
      await charts.show(tuning, isCurrent);
    } catch (error) {
      if (!isCurrent()) return;
      body.hidden = true;
      fill(notice, failureBar(error));
    }
  }

  /** @param {number} threshold */
  function pick(threshold) {
    own.value = String(threshold);
    return tryOwn();
  }

  async function tryOwn() {
    const turn = ++trials;
    charts.mark(chosen());
    const table = await page.ask("threshold.attempt", { run: run(), threshold: chosen() });
    if (turn === trials) showFigures(table);
  }

  async function explore() {
    const id = run();
    await page.ask("threshold.explore", { run: id, threshold: chosen() });
    if (!page.signal.aborted) await page.go({ page: "results", suite, run: id });
  }

  /** @param {{columns: string[], data: string[][]}} table */
  function showFigures({ columns, data }) {
    /** @param {number} place */
    const classes = (place) => (place ? "numeric" : "");
    const rows = data.map((row) => make("tr", "", {}, ...row.map((text, place) => cell(classes(place), text))));
    fill(figures, card(grid(columns.map((title, place) => [title, classes(place)]), rows)));
  }

  fill(notice, card(emptyState("Trying every threshold…")));
  fill(page.element, card(div("threshold-controls", field("Run", chooser), goal.element)), notice, body);
  if (page.place.run != null && !named) page.shell.toast(`This suite has no run ${page.place.run}, so this is run ${first.id}.`);
  await tune();
}
