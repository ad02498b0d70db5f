/** The filter panel: every intent and entity, worst first, with how many of its tests passed. */

import { changeDetector, div, icon, name, searchBox, span } from "../common/dom.js";
import { whole } from "../common/format.js";
import { choiceList } from "./list.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Item } from "./list.js" */
/** @import { Part, State, Tally } from "./types.js" */

const KINDS = /** @type {const} */ ([
  ["intent", "Intents", "utterances"],
  ["entity", "Entities", "labels and predictions"],
]);

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function filterPanel(kernel, closed) {
  const list = choiceList("Intents and entities", closed);
  const search = searchBox("Search intents and entities", () => list.show(items(kernel.state)));
  const [countsChanged, focusChanged] = [changeDetector(), changeDetector()];

  /** @param {State} state @returns {Item[]} */
  function items({ filters, choice }) {
    const wanted = search.input.value.trim().toLowerCase();
    const all = {
      draw: () => tallyRow(["All", ...filters.all], "utterances"),
      choose: () => kernel.choose({ intent: null, entity: null, method: null }),
      chosen: choice.intent === null && choice.entity === null,
    };
    const named = KINDS.flatMap(([kind, title, unit]) => {
      const rows = filters[kind]
        .filter(([name]) => name.toLowerCase().includes(wanted))
        .map((tally) => ({
          draw: () => tallyRow(tally, unit),
          choose: () => kernel.choose({ [kind]: tally[0] }),
          chosen: choice[kind] === tally[0],
        }));
      const heading = () => div("list-heading", span("label", title), span("note", `${kind === "entity" ? "labels" : unit} right`));
      return rows.length ? [{ draw: heading }, ...rows] : [];
    });
    const nothing = { draw: () => div("list-heading", span("note", "No intent or entity has that name.")) };
    return [all, ...(named.length || !wanted ? named : [nothing])];
  }

  return {
    element: div("side", search.element, list.element),
    show(state) {
      if (kernel.behind && list.element.matches(":focus")) return;
      const moved = focusChanged(state.choice.intent, state.choice.entity);
      const recounted = countsChanged(state.filters);
      if (recounted || moved) list.show(items(state), moved, !recounted);
    },
  };
}

/** @param {Tally} tally @param {string} unit */
function tallyRow([text, right, tested], unit) {
  const [picture, tone] = /** @type {["dash" | "check" | "cross", string]} */ (
    tested === 0 ? ["dash", "muted"] : right === tested ? ["check", "right"] : ["cross", "wrong"]
  );
  const count = span("tally muted", span(right < tested ? "wrong" : "", whole(right)), `/${whole(tested)}`);
  count.title = `${whole(right)} of ${whole(tested)} ${unit} right, ${whole(tested - right)} not`;
  return div("", icon(picture, tone), name(text), count);
}
