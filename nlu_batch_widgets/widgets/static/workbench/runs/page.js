/** A suite's Run tab: start a run, and watch those that are going or unfinished. */

import { div, fill, icon, span } from "../../common/dom.js";
import { bar, card, field, heading, textInput } from "../kit.js";
import { BUILT_IN, targetChooser } from "./chooser.js";
import { runList } from "./list.js";
import { LONGEST_NOTES } from "./notes.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page */
export async function runsPage(page) {
  const suite = page.suite.id;
  const list = runList(page);
  const advice = div("stack runs-advice");
  const notes = textInput("", { maxlength: LONGEST_NOTES, placeholder: "What changed since the last run?" });
  const run = page.button("Run", start, { kind: "primary", picture: "play" });
  /** @type {Map<number | null, Promise<any>>} */
  const outlooks = new Map();
  let turn = 0;

  const warmUp = () => page.ask("runs.warm_up", { target: chooser.value().target }, { quiet: true });
  /** @returns {Promise<void>} */
  const changed = () => page.attempt(async () => (await advise()) && warmUp());
  // Files that were imported without this suite's own were asked for here, to train on.
  const imported = page.handed?.imported ?? [suite];
  const chosen = imported.includes(suite) ? null : { target: BUILT_IN, train: imported[0] };
  const [chooser] = await Promise.all([targetChooser(page, { suite, several: true, chosen, changed }), list.follow()]);
  const form = card(heading("New run"), chooser.element, advice, div("runs-start", field("Notes (optional)", notes), run));
  form.classList.add("nbw-stack");
  fill(page.element, form, list.element);
  notes.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && run.click());
  // A small run can be over before a double click is.
  run.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), { capture: true });

  /** Show what stands in the way or would spoil the result, and return whether a run can start. @returns {Promise<boolean>} */
  async function advise() {
    const [{ train }, lack, mine] = [chooser.value(), chooser.lack(), ++turn];
    run.ariaDisabled = String(Boolean(lack));
    if (!outlooks.has(train)) outlooks.set(train, page.ask("runs.outlook", { suite, train }));
    const { refusal, mendable, warnings } = await outlooks.get(train);
    if (mine !== turn) return false;
    run.ariaDisabled = String(Boolean(lack || refusal));
    const line = (/** @type {string} */ text) => div("bar-line", icon("alert"), span("", text));
    fill(
      advice,
      refusal ? bar("wrong", line(refusal), mendable && page.link({ page: "cases", suite }, "", "Open the cases")) : lack && bar("info", lack),
      warnings.length > 0 && bar("warning", ...warnings.map(line)),
    );
    return !(lack || refusal);
  }

  async function start() {
    const written = notes.value;
    const started = await page.ask("runs.start", { suite, ...chooser.value(), notes: written });
    if (notes.value === written) notes.value = "";
    if (document.activeElement === notes && !notes.value) run.focus();
    await list.expect(started);
  }

  const ready = await advise();
  if (page.signal.aborted) return;
  if (ready && page.handed?.start && chooser.remembered) return start();
  if (page.handed?.start) run.focus();
  if (ready) await warmUp();
}
