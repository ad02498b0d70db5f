/** Puts the Explorer together, and shows each new state in every part of it. */

import { answersTab } from "./answers.js";
import { confusionsTab } from "./confusions.js";
import { changeDetector, div, make } from "../common/dom.js";
import { groupsTab } from "./groups.js";
import { headline } from "./headline.js";
import { Kernel } from "./kernel.js";
import { quadrantsTab } from "./quadrants.js";
import { scoresTab } from "./scores.js";
import { utteranceTable } from "./table.js";
import { tabs } from "./tabs.js";
import { leakWarning, trainingTab } from "./training.js";

/** @import { Model, Part } from "./types.js" */

const PATIENCE_MILLISECONDS = 4000;
const WAITING = "voila" in document.body.dataset
  ? "The dashboard is slow to answer. If this lasts, reload the page."
  : "Waiting for Python. The kernel is busy or has stopped: if it has, run this again.";

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  let closing = new AbortController();
  const notice = make("div", "notice", { role: "alert" });
  const root = make("section", "root explorer", { "aria-label": "Explorer", "data-lm-suppress-shortcuts": true });
  // Without these, Jupyter typesets whatever lies between two dollar signs.
  root.classList.add("tex2jax_ignore", "mathjax_ignore");

  let due = false;
  let drawing = 0;
  let impatience = 0;

  /** @param {unknown} error */
  function failed(error) {
    notice.textContent = error instanceof Error ? error.message : String(error);
  }

  function asked() {
    notice.textContent = "";
    root.ariaBusy = "true";
    clearTimeout(impatience);
    impatience = setTimeout(() => (notice.textContent = WAITING), PATIENCE_MILLISECONDS);
  }

  // One message changes several traits, and they are shown together.
  async function changed() {
    if (due) return;
    due = true;
    await null;
    due = false;
    clearTimeout(impatience);
    if (notice.textContent === WAITING) notice.textContent = "";
    drawing++;
    const state = kernel.state;
    // Python may put another run here. These are the facts that the parts are built around.
    const { about } = state;
    if (frameChanged(JSON.stringify([about.tabs, about.methods, about.columns, about.confidences, about.training, !about.unfinished]))) {
      closing.abort();
      closing = new AbortController();
      parts = partsOf(kernel, closing.signal);
      root.replaceChildren(parts[0].element, notice, parts[1].element, parts[2].element);
    }
    await Promise.all(parts.map(async (part) => part.show(state))).catch(failed);
    if (--drawing === 0 && !kernel.behind) root.ariaBusy = "false";
  }

  const kernel = new Kernel(model, { changed, asked, failed });
  const frameChanged = changeDetector();
  /** @type {Part[]} */
  let parts = [];
  root.ariaBusy = "true";
  el.append(div("frame", root));
  changed();
  return () => {
    clearTimeout(impatience);
    closing.abort();
  };
}

/** @param {Kernel} kernel @param {AbortSignal} closed */
function partsOf(kernel, closed) {
  const leaks = kernel.state.about.training ? leakWarning(kernel, closed) : null;
  const panels = tabs(kernel, {
    answers: ["Answers", () => answersTab(kernel, closed)],
    quadrants: ["Quadrants", () => quadrantsTab(kernel, closed)],
    confusions: ["Confusions", () => confusionsTab(kernel, closed)],
    intents: ["Intents", () => scoresTab(kernel, "intent", closed)],
    entities: ["Entities", () => scoresTab(kernel, "entity", closed)],
    groups: ["Groups", () => groupsTab(kernel, closed)],
    training: ["Train next", () => trainingTab(kernel, closed)],
  }, leaks);
  return [headline(kernel), panels, utteranceTable(kernel, panels.light)];
}

export default { render };
