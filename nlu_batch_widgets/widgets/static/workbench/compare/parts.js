/** What the Compare tab's panels share. */

import { make, span } from "../../common/dom.js";
import { whole } from "../../common/format.js";
import { bar, cell, keyed, pager } from "../kit.js";

/** @import { Child } from "../../common/dom.js" */
/** @import { Page } from "../page.js" */
/** @typedef {{group?: string[], title?: string, moved?: string[], change?: string}} Scope Which utterances to list. */

/** @param {number} difference */
export const points = (difference) => (difference ? `${difference < 0 ? "−" : "+"}${Math.abs(difference * 100).toFixed(1)}` : "0.0");

/** @param {string[]} titles @returns {[string, string][]} */
export const numeric = (...titles) => titles.map((title) => [title, "numeric"]);

/** @param {any} row */
export const changeCells = (row) => ["broke", "fixed"].map((each) => cell(`numeric ${row[each] ? `compare-${each}` : "muted"}`, whole(row[each])));

/** @param {string} verdict */
export const verdictPill = (verdict) => make("span", "pill compare-pill", { "data-verdict": verdict }, verdict === "same" ? "within noise" : verdict);

/** @param {Parameters<typeof bar>[0]} tone @param {{sentence: string, notes: string[]}} verdict */
export const verdictBar = (tone, { sentence, notes }) =>
  bar(tone, span("compare-sentence", sentence), notes.length > 0 && make("ul", "compare-notes", {}, ...notes.map((note) => make("li", "", {}, note))));

/** A row to click, whose first cell is a button for the keyboard.
 * @param {Page} page @param {string | [shown: string, spoken: string]} name @param {() => unknown} open @param {Child[]} cells */
export function openingRow(page, name, open, ...cells) {
  const [shown, spoken] = typeof name === "string" ? [name, name] : name;
  const button = keyed(`row ${spoken}`, make("button", "compare-open", { type: "button", dir: "auto", "aria-label": spoken }, shown));
  return make("tr", "clickable", { click: () => page.attempt(open) }, cell("", button), ...cells);
}

/** @param {Page} page @param {any} reply @param {(to: number) => unknown} turn */
export const pages = (page, reply, turn) => pager(reply, (to) => page.attempt(() => turn(to)));

/** @param {Page} page @param {string} what @param {() => unknown} save @param {string} label */
export const csvButton = (page, what, save, label = "CSV") =>
  Object.assign(page.button(label, save, { kind: "quiet", picture: "download" }), { ariaLabel: `${label}: ${what}` });

/** Returns a `page.ask` that gives null for a request that a later one has overtaken. @param {Page} page */
export function latestOnly(page) {
  let asked = 0;
  /** @param {string} action @param {object} given */
  return async (action, given) => {
    const turn = ++asked;
    const isCurrent = () => turn === asked && !page.signal.aborted;
    try {
      const reply = await page.ask(action, given);
      return isCurrent() ? reply : null;
    } catch (error) {
      if (isCurrent()) throw error;
      return null;
    }
  };
}

/** Give a chart of one mark a row its height, and draw it.
 * @param {Page} page @param {ReturnType<typeof import("../chart.js").pageChart>} chart
 * @param {Promise<any>} spec @param {object[]} marks @param {number} rowHeight */
export function drawRows(page, chart, spec, marks, rowHeight) {
  chart.element.style.cssText = marks.length ? `height: ${marks.length * rowHeight + 56}px` : "display: none";
  spec.then((found) => chart.show(found, marks)).catch((error) => page.attempt(() => Promise.reject(error)));
}
