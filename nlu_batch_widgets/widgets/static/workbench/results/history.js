/** One page of runs, newest first. */

import { button, div, icon, iconButton, make, name, span, statusBadge } from "../../common/dom.js";
import { counted, percent, rate } from "../../common/format.js";
import { cell, grid, keyed, pager, redraw, when } from "../kit.js";
import { detailsOf, titleOf } from "../runs/words.js";

/** @import { Page } from "../page.js" */

export const DWELL_MILLISECONDS = 90;

/**
 * @param {Page} page
 * @param {{size: number, open: (run: number) => unknown, turn: (page: number) => unknown}} options
 */
export function historyTable(page, { size, open, turn }) {
  const element = div("results-runs");
  const ofAll = page.place.page === "history";
  let dwelling = 0;

  /** @param {any} run */
  function rowOf(run) {
    const opener = make("button", "results-number", { type: "button", "aria-label": `Open run ${run.id}` }, String(run.id));
    const target = [titleOf(run), detailsOf({ ...run, train: null })].filter(Boolean).join(" · ");
    const notes = [run.rescored_from && `Rescored from ${run.rescored_from}`, run.notes].filter(Boolean).join(" · ");
    const reached = run.asked < run.total ? `${run.status} ${Math.floor((100 * run.asked) / run.total)}%` : run.status;
    const soon = () => {
      clearTimeout(dwelling);
      dwelling = setTimeout(() => prefetch(page, run.id), DWELL_MILLISECONDS);
    };
    const listeners = { click: () => open(run.id), pointerenter: soon, focusin: soon, pointerleave: () => clearTimeout(dwelling) };
    return make(
      "tr",
      "clickable",
      { "data-run": run.id, ...listeners },
      cell("", keyed(`run-${run.id}`, opener)),
      cell("", when(run.started)),
      ofAll && cell("", name(run.suite)),
      cell("", name(target)),
      cell("numeric", run.revision === null ? "–" : String(run.revision)),
      cell("", statusBadge(run.status, run.status === "success with warning" ? warningOf(run) : reached)),
      cell("numeric", make("strong", "", {}, percent(run.pass_rate))),
      cell("numeric", rate(run.f1)),
      cell("muted", name(notes)),
    );
  }

  /** @param {number | null} run */
  function mark(run) {
    for (const row of element.querySelectorAll("tr[data-run]")) row.ariaCurrent = String(row.getAttribute("data-run") === String(run));
  }

  /** @param {{rows: any[], page: number, total: number}} history */
  function show({ rows, page: at, total }) {
    /** @type {[string, string][]} */
    const columns = [
      ["Run", "results-id"],
      ["Started", "results-when"],
      ...(ofAll ? /** @type {[string, string][]} */ ([["Suite", ""]]) : []),
      ["Target", ""],
      ["Revision", "numeric results-figure"],
      ["Status", "results-status"],
      ["Pass rate", "numeric results-figure"],
      ["F1", "numeric results-f1"],
      ["Notes", ""],
    ];
    const table = Object.assign(grid(columns, rows.map(rowOf)), { ariaLabel: "Runs" });
    // The last page is as tall as the others, so that nothing below it jumps.
    element.style.setProperty("--nbw-rows", String(Math.min(total, size)));
    element.toggleAttribute("data-paged", total > size);
    redraw(element, table, pager({ page: at, size, total }, turn, "page of runs"));
  }

  return { element, show, mark };
}

/**
 * The way to a suite's other runs: one step either way, or the whole history.
 * @param {Page} page @param {{total: number, neighbours: number[], newer: number | null}} history
 * @param {{isOpen: boolean, toggle: () => void, open: (run: number) => unknown}} options
 */
export function historySteps(page, { total, neighbours, newer }, { isOpen, toggle, open }) {
  /** @param {"previous" | "next"} picture @param {string} label @param {number | null} run */
  const step = (picture, label, run) =>
    keyed(`${picture}-run`, Object.assign(iconButton(picture, label, () => run !== null && open(run)), { ariaDisabled: String(run === null) }));
  const all = Object.assign(button("button", toggle, `History of ${counted(total, "run")}`, icon("next")), { ariaExpanded: String(isOpen) });
  return span("results-steps", step("previous", "Older run", neighbours[0] ?? null), step("next", "Newer run", newer), keyed("history", all));
}

/** @param {any} run */
const warningOf = (run) => (run.errors ? counted(run.errors, "error") : "warning");

/** A failure is shown if the run is really opened. @param {Page} page @param {number} run */
export const prefetch = (page, run) => page.ask("results.prefetch", { run }, { quiet: true }).catch(() => {});
