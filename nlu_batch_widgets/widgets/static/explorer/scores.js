/** The Intents and Entities tabs: the report's table, with a row that filters the utterances. */

import { changeDetector, div, emptyState, fill, searchBox, span } from "../common/dom.js";
import { scoreGrid } from "./score-grid.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Scores } from "./score-grid.js" */
/** @import { Part } from "./types.js" */

const WORDS = {
  intent: { plural: "intents", unit: "utterances", absent: "No case expects an intent, and the bot names none." },
  entity: { plural: "entities", unit: "labels and predictions", absent: "The suite labels none, and the bot found none." },
};

/** @param {Kernel} kernel @param {"intent" | "entity"} kind @param {AbortSignal} closed @returns {Part} */
export function scoresTab(kernel, kind, closed) {
  const { plural, unit, absent } = WORDS[kind];
  const grid = scoreGrid(`Scores of ${plural}`, "f1", (name) => kernel.choose({ [kind]: name }), closed);
  const search = searchBox(`Search ${plural}`, draw);
  const nothing = div("veil");
  const changed = changeDetector();

  function draw() {
    const { columns, rows } = /** @type {Scores} */ (kernel.state.panel);
    const wanted = search.input.value.trim().toLowerCase();
    grid.show({ columns, rows: rows.filter(([name]) => name.toLowerCase().includes(wanted)) }, kernel.state.choice[kind]);
    fill(nothing, !rows.length && emptyState(`No ${plural}`, absent));
  }

  return {
    element: div("scores", div("scores-top", search.element, span("note", `Counts are ${unit}.`)), grid.element, nothing),
    show({ panel, choice }) {
      const stepping = kernel.behind && grid.element.matches(":focus-within");
      if (!stepping && changed(panel, choice[kind])) draw();
    },
  };
}
