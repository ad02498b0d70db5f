/** The Groups tab: the results by a column of the suite's own, with a row that narrows the whole screen. */

import { changeDetector, div, make, searchBox, span } from "../common/dom.js";
import { whole } from "../common/format.js";
import { scoreGrid } from "./score-grid.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Part } from "./types.js" */

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function groupsTab(kernel, closed) {
  const options = kernel.state.about.columns.map((column) => make("option", "", { value: column }, column));
  const columns = make("select", "", { "aria-label": "Group by", change: () => kernel.choose({ group_by: columns.value }) }, ...options);
  // Python searches, because only the worst values are sent here.
  const search = searchBox("Search values", (text) => kernel.choose({ group_search: text }));
  const grid = scoreGrid("Results by value", "pass_rate", toggle, closed);
  const note = span("note");
  const changed = changeDetector();

  /** @param {string} value */
  function toggle(value) {
    const { where, group_by } = kernel.state.choice;
    const values = new Map(where);
    const column = group_by ?? "";
    if (values.get(column) === value) values.delete(column);
    else values.set(column, value);
    kernel.choose({ where: [...values] });
  }

  const top = div("scores-top", make("label", "group-by", {}, span("label", "Group by"), columns), search.element, note);
  return {
    element: div("scores", top, grid.element),
    show({ panel, choice }) {
      if (kernel.behind && grid.element.matches(":focus-within")) return;
      if (!kernel.behind) [columns.value, search.input.value] = [choice.group_by ?? "", choice.group_search];
      const chosen = new Map(choice.where).get(choice.group_by ?? "");
      if (changed(panel, chosen)) grid.show(panel, chosen);
      note.textContent =
        panel.count > panel.rows.length
          ? `The ${whole(panel.rows.length)} of ${whole(panel.count)} values that fail most. Search for the others.`
          : "Choose a value to narrow every tab to it.";
    },
  };
}
