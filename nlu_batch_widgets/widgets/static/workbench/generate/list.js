/** The suggestions that wait for review, and those that were rejected. */

import { button, div, emptyState, iconButton, make, name, span } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { utterance } from "../../common/utterance.js";
import { card, cell, grid, keyed, pager, redraw } from "../kit.js";
import { editSuggestion } from "./editing.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page @param {() => Promise<void>} refresh */
export function reviewList(page, refresh) {
  const suite = page.place.suite;
  const wanted = { rejected: false, page: 0 };
  const element = make("section", "stack", { "aria-label": "Suggestions", tabindex: -1 });
  /** @type {Set<string>} The passages that are unfolded. */
  const unfolded = new Set();
  /** @type {any} */
  let view;
  let drawn = "";

  /** @param {Partial<typeof wanted>} change */
  function turn(change) {
    Object.assign(wanted, { page: 0 }, change);
    return page.attempt(async () => {
      await refresh();
      show(view);
    });
  }

  /** @param {"reject" | "restore" | "add"} action @param {string[]} ids */
  async function act(action, ids) {
    const hadFocus = element.contains(document.activeElement);
    const added = await page.ask(`generate.${action}`, { suite, ids }).finally(refresh);
    if (hadFocus && !element.contains(document.activeElement)) element.focus();
    if (action === "add") {
      const repeats = ids.length > added ? ` It already had ${whole(ids.length - added)}.` : "";
      page.shell.toast(`Added ${counted(added, "case")} to the suite.${repeats}`, button("button quiet", () => page.go({ page: "cases", suite }), "See the cases"));
      await page.refreshSuite();
    } else if (action === "reject" && ids.length > 1) {
      page.shell.toast(`Rejected ${counted(ids.length, "suggestion")}.`, page.button("Undo", () => act("restore", ids), { kind: "quiet" }));
    }
  }

  /** Controls are keyed by their place, so the focus moves on to the row that takes it.
   * @param {any} row @param {number} place */
  function line(row, place) {
    /** @param {Parameters<typeof iconButton>[0]} picture @param {string} verb @param {() => unknown} work */
    const control = (picture, verb, work) => keyed(`${verb} ${place}`, iconButton(picture, `${verb}: ${row.text}`, () => page.attempt(work)));
    const controls = wanted.rejected
      ? [control("undo", "Restore", () => act("restore", [row.id]))]
      : [
          control("edit", "Edit", () => editSuggestion(page, row).then(refresh)),
          control("cross", "Reject", () => act("reject", [row.id])),
          control("plus", "Add", () => act("add", [row.id])),
        ];
    const expected = row.expected_response ?? (row.is_question && span("muted", "Any good answer"));
    return make(
      "tr",
      "",
      {},
      cell("", utterance(row.pieces), name(`By ${row.generated_by} · ${row.generated_from}`, "note")),
      cell("", row.intent && name(row.intent), expected && make("div", "", { dir: "auto" }, expected), row.doubt && div("note warning", row.doubt), passage(row)),
      cell("", div("row-actions", ...controls)),
    );
  }

  /** @param {any} row */
  function passage({ id, source_passage: text }) {
    if (!text) return null;
    const toggle = () => (details.open ? unfolded.add(id) : unfolded.delete(id));
    const summary = keyed(`passage ${id}`, make("summary", "", {}, "Passage"));
    const details = make("details", "generate-passage", { toggle, open: unfolded.has(id) ? "" : null }, summary, make("div", "", { dir: "auto" }, text));
    return details;
  }

  /** @param {string} title @param {number} count @param {boolean} rejected */
  function tab(title, count, rejected) {
    const control = button("button generate-tab", () => turn({ rejected }), title, span("muted", whole(count)));
    return keyed(title, Object.assign(control, { ariaPressed: String(wanted.rejected === rejected) }));
  }

  /** @param {any} latest */
  function show(latest) {
    view = latest;
    const { rows, waiting, rejected } = view;
    if (drawn === (drawn = JSON.stringify([rows, waiting, rejected, view.page, wanted.rejected]))) return;
    const canAct = !wanted.rejected && waiting.length > 0;
    const nothing = wanted.rejected
      ? emptyState("Nothing is rejected", "What you reject is kept here, and is never suggested again.")
      : emptyState("No suggestions are waiting", "Generate some. You review them here, and none joins the suite until you add it.");
    redraw(
      element,
      div(
        "tools",
        div("generate-tabs", tab("To review", waiting.length, false), tab("Rejected", rejected, true)),
        canAct && keyed("reject all", page.button("Reject all", () => act("reject", waiting))),
        canAct && keyed("add all", page.button(`Add ${counted(waiting.length, "case")}`, () => act("add", waiting), { kind: "primary" })),
      ),
      div("generate-table", card(rows.length ? grid(["Suggestion", "Expected", ["Review", "numeric"]], rows.map(line)) : nothing)),
      pager(view, (to) => turn({ page: to })),
    );
  }

  return { element, show, wanted: () => wanted, showWaiting: () => void (wanted.rejected && turn({ rejected: false })) };
}
