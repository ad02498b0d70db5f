/** Which cases are listed. The search is in the address, so that a reload or a link finds them again. */

import { div, fill, searchBox } from "../../common/dom.js";
import { whole } from "../../common/format.js";
import { dropdown, tick } from "../kit.js";
import { whenChanged } from "./session.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function filterBar(session) {
  const { page, filters } = session;
  const search = searchBox("Search cases", (text) => narrow({ search: text }));
  const intent = dropdown([], null, { "aria-label": "Filter by intent", change: () => narrow({ intent: JSON.parse(intent.value) }) });
  const changed = tick("Changed only", false, { change: () => narrow({ changed: changed.input.checked }) });

  /** @param {Partial<Session["filters"]>} chosen */
  function set(chosen) {
    Object.assign(filters, chosen);
    if (search.input.value !== filters.search) search.input.value = filters.search;
    changed.input.checked = filters.changed;
    page.shell.note({ page: "cases", suite: page.place.suite, search: filters.search || null });
  }

  /** @param {Partial<Session["filters"]>} chosen */
  function narrow(chosen) {
    set(chosen);
    session.pageNumber = 0;
    // Cases that are out of sight must not be deleted along with those that are selected next.
    session.selected.clear();
    page.attempt(() => session.look());
  }

  const drawIntents = whenChanged((/** @type {any} */ { intents, unlabelled, chosen }) => {
    const counts = new Map([...(unlabelled ? [["", unlabelled]] : []), ...intents]);
    if (chosen !== null && !counts.has(chosen)) counts.set(chosen, 0);
    const options = [...counts].map(([name, count]) => new Option(`${name || "Not labelled"} (${whole(count)})`, JSON.stringify(name)));
    fill(intent, new Option("All intents", "null"), ...options);
    intent.value = JSON.stringify(chosen);
  });

  set({ search: String(page.place.search ?? "") });
  return {
    element: div("cases-filters", search.element, intent, changed.element),
    show: () => drawIntents({ ...session.view.names, chosen: filters.intent }),
    clear: () => set({ search: "", intent: null, changed: false }),
  };
}
