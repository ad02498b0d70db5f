/** Puts the Explorer together, and shows each new state in every part of it. */

import { answersTab } from "./answers.js";
import { confusionsTab } from "./confusions.js";
import { div, make } from "../shared/dom.js";
import { groupsTab } from "./groups.js";
import { headline } from "./headline.js";
import { Kernel } from "./kernel.js";
import { quadrantsTab } from "./quadrants.js";
import { scoresTab } from "./scores.js";
import { utteranceTable } from "./table.js";
import { tabs } from "./tabs.js";

/** @import { Model } from "./types.js" */

const PATIENCE_MILLISECONDS = 4000;
const WAITING = "Waiting for Python. The kernel is busy or has stopped: if it has, run this again.";

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  const closing = new AbortController();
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
    await Promise.all(parts.map(async (part) => part.show(state))).catch(failed);
    if (--drawing === 0 && !kernel.behind) root.ariaBusy = "false";
  }

  const kernel = new Kernel(model, { changed, asked, failed });
  const panels = tabs(kernel, {
    answers: ["Answers", () => answersTab(kernel, closing.signal)],
    quadrants: ["Quadrants", () => quadrantsTab(kernel, closing.signal)],
    confusions: ["Confusions", () => confusionsTab(kernel, closing.signal)],
    intents: ["Intents", () => scoresTab(kernel, "intent", closing.signal)],
    entities: ["Entities", () => scoresTab(kernel, "entity", closing.signal)],
    groups: ["Groups", () => groupsTab(kernel, closing.signal)],
  });
  const parts = [headline(kernel), panels, utteranceTable(kernel, panels.light)];
  root.ariaBusy = "true";
  root.append(parts[0].element, notice, parts[1].element, parts[2].element);
  el.append(div("frame", root));
  changed();
  return () => {
    clearTimeout(impatience);
    closing.abort();
  };
}

export default { render };
