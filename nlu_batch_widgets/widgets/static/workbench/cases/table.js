/** A page of cases, and what can be done to those that are selected. */

import { button, div, emptyState, iconButton, make, name, span } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { formDialog } from "../dialogs.js";
import { card, cell, grid, keyed, pager, redraw, toolbar } from "../kit.js";
import { intentsControl } from "./controls.js";
import { marked } from "./words.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const STATES = { new: "New", changed: "Changed", deleted: "Deleted", conflict: "Conflict" };

/** @param {string} state */
export const stateBadge = (state) => state && make("span", "cases-state", { "data-state": state }, STATES[state]);

/** @param {Session} session @param {(id: string) => unknown} open @param {() => void} clearFilters */
export function caseTable(session, open, clearFilters) {
  const { page, selected } = session;
  const list = card();
  const above = div("cases-paging");

  /** @param {string} label @param {string[]} ids */
  function selector(label, ids) {
    const box = make("input", "", { type: "checkbox", "aria-label": label, change });
    box.checked = ids.every((id) => selected.has(id));
    box.indeterminate = !box.checked && ids.some((id) => selected.has(id));
    function change() {
      for (const id of ids) box.checked ? selected.add(id) : selected.delete(id);
      show();
    }
    return make("label", "tick", {}, keyed(`select ${label}`, box));
  }

  /** @param {any} record */
  function row(record) {
    const { id, state, text, entities } = record;
    const isDeleted = state === "deleted";
    const toggle = () => page.attempt(() => session.edit(isDeleted ? "restore" : "remove", { cases: [id] }));
    const click = (/** @type {any} */ event) => event.target.closest("label, .nbw-icon-button") || open(id);
    const utterance = make("button", "cases-text", { type: "button", dir: "auto" }, ...marked(text, entities));
    const values = entities.filter((/** @type {any} */ label) => label.start === null).map((/** @type {any} */ label) => `${label.name} = ${label.value}`);
    const answer = record.expected_response ?? [...record.keywords, ...record.expected_capabilities].join(", ");
    const notes = [record.conversation, ...values, !session.isOfAnswers && answer && `→ ${answer}`].filter(Boolean);
    const intents = [record.intent, ...record.other_intents].filter(Boolean);
    const expected = session.isOfAnswers
      ? answer
      : intents.map((intent) => (session.view.names.no_intent.includes(intent) ? "No intent" : intent)).join(" or ");
    const traits = record.traits.length ? `Traits: ${record.traits.join(", ")}` : "–";
    return make(
      "tr",
      "clickable",
      { click, "aria-current": id === session.opened, "data-state": state },
      cell("", selector(`Select case ${record.number}`, [id])),
      cell("", keyed(`open ${id}`, utterance), notes.length > 0 && name(notes.join(" · "), "note")),
      cell("", expected ? name(expected, "cases-expected") : name(traits, "muted"), record.parent_intents.length > 0 && name(`after ${record.parent_intents.join(" > ")}`, "note")),
      cell("", div("row-actions", stateBadge(state), keyed(`delete ${id}`, iconButton(isDeleted ? "undo" : "trash", `${isDeleted ? "Restore" : "Delete"} case ${record.number}`, toggle)))),
    );
  }

  /** @param {number} to */
  function turn(to) {
    session.pageNumber = to;
    page.attempt(() => session.look());
  }

  function forSelected() {
    const cases = [...selected];
    const done = () => selected.clear();
    async function selectAll() {
      for (const id of await session.ask("matching", { filters: session.filters })) selected.add(id);
      show();
    }
    function relabel() {
      const intents = intentsControl(session);
      const submit = () => session.edit("change", { cases, fields: intents.read() }, done);
      return formDialog(page, { title: `Relabel ${counted(cases.length, "case")}`, body: [intents.element], yes: "Relabel", submit });
    }
    const { found, rows } = session.view;
    return div(
      "cases-line",
      make("strong", "", {}, `${whole(cases.length)} selected`),
      keyed("relabel", page.button("Relabel", relabel, { picture: "edit" })),
      keyed("remove", page.button("Delete", () => session.edit("remove", { cases }, done), { picture: "trash" })),
      found > rows.length && found !== cases.length && page.button(`Select all ${whole(found)}`, selectAll, { kind: "quiet" }),
      page.button("Clear", () => (done(), show()), { kind: "quiet" }),
    );
  }

  function show() {
    const { rows, found, total, page: at, page_size: size } = session.view;
    const steps = pager({ page: at, size, total: found }, turn) || (found > 0 && span("muted", counted(found, "case")));
    above.hidden = !found && !selected.size;
    redraw(above, toolbar(selected.size ? forSelected() : span("muted", "Choose a case to edit it."), steps));
    if (!total) return redraw(list, emptyState("No cases yet", "Write your first utterances in the box beside this, one a line."));
    const showAll = button("button", () => (clearFilters(), page.attempt(() => session.look())), "Show all cases");
    if (!found) return redraw(list, emptyState("No case matches", showAll));
    const table = grid(["", "Utterance", session.isOfAnswers ? "Expected answer" : "Expected intent", ""], rows.map(row));
    table.classList.toggle("nbw-cases-of-answers", session.isOfAnswers);
    table.querySelector("th")?.append(selector("Select this page", rows.map((/** @type {any} */ { id }) => id)));
    redraw(list, table);
  }

  return { element: div("stack cases-table", above, list), show };
}
