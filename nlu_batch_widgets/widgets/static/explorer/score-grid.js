/** A sortable table of names and their figures, whose rows are chosen like those of any list. */

import { button, div, fill, name, span } from "../common/dom.js";
import { cellText, percent, rate, whole } from "../common/format.js";
import { choiceList } from "./list.js";

/** @typedef {{columns: string[], rows: any[][]}} Scores */

/** @type {Record<string, [title: string, meaning: string]>} */
const COLUMNS = {
  name: ["Name", "Name"],
  cases: ["Cases", "How many have this value"],
  support: ["Expected", "How many were expected"],
  passed: ["Passed", "Every check passed"],
  failed: ["Failed", "A check failed, or could not be made"],
  wrong_intent: ["Wrong intent", "Those of the failed whose intent was wrong"],
  tp: ["TP", "True positives"],
  fp: ["FP", "False positives"],
  fn: ["FN", "False negatives"],
  errors: ["Errors", "The call failed"],
  unjudged: ["Unjudged", "Predictions that the suite says nothing about"],
  precision: ["Precision", "The share of predictions that were right"],
  recall: ["Recall", "The share of what was expected that was found"],
  f1: ["F1", "The harmonic mean of precision and recall"],
  pass_rate: ["Pass rate", "The share of the checked cases that passed"],
};
const RATES = ["precision", "recall", "f1", "pass_rate"];
const FAULTS = ["fp", "fn", "errors", "failed", "wrong_intent"];
// These earn their room only if there are any.
const RARE = ["errors", "unjudged"];

/**
 * @param {string} label
 * @param {string} lead The column that matters most. The rows start out sorted by it, worst first.
 * @param {(name: string) => void} choose
 * @param {AbortSignal} closed
 */
export function scoreGrid(label, lead, choose, closed) {
  const list = choiceList(label, closed);
  const head = div("score-row score-head");
  const element = div("score-grid", head, list.element);
  const headers = Object.fromEntries(
    Object.entries(COLUMNS).map(([column, [title, meaning]]) => [
      column,
      Object.assign(button("sort", () => sortBy(column), title), { title: meaning }),
    ]),
  );
  let sorting = { column: lead, direction: 1 };
  let columns = [""];
  /** @type {{scores: Scores, chosen?: string | null}} */
  let shown;

  /** @param {string} column */
  function sortBy(column) {
    const worstFirst = column === "name" || RATES.includes(column) ? 1 : -1;
    sorting = { column, direction: column === sorting.column ? -sorting.direction : worstFirst };
    list.element.scrollTop = 0;
    draw(false);
  }

  /** @param {boolean} toChosen */
  function draw(toChosen) {
    const { scores, chosen } = shown;
    const valueOf = (/** @type {any[]} */ row, /** @type {string} */ column) => row[scores.columns.indexOf(column)];
    const wanted = Object.keys(COLUMNS).filter(
      (column) => scores.columns.includes(column) && (!RARE.includes(column) || scores.rows.some((row) => valueOf(row, column))),
    );
    if (String(wanted) !== String(columns)) fill(head, ...(columns = wanted).map((column) => headers[column]));
    const rates = columns.filter((column) => RATES.includes(column)).length;
    element.style.setProperty("--nbw-rates", String(rates));
    element.style.setProperty("--nbw-counts", String(columns.length - 1 - rates));
    for (const column of columns) headers[column].dataset.direction = column === sorting.column ? String(sorting.direction) : "";
    const items = scores.rows
      .toSorted((one, other) => compare(valueOf(one, sorting.column), valueOf(other, sorting.column), sorting.direction))
      .map((row) => ({
        draw: () => div("score-row", ...columns.map((column) => cell(column, valueOf(row, column), column === lead))),
        choose: () => choose(row[0]),
        chosen: row[0] === chosen,
      }));
    list.show(items.length ? items : [{ draw: () => div("list-heading", span("note", "Nothing has that name.")) }], toChosen);
  }

  return {
    element,
    /** @param {Scores} scores @param {string | null | undefined} chosen */
    show(scores, chosen) {
      const moved = chosen !== shown?.chosen;
      shown = { scores, chosen };
      draw(moved);
    },
  };
}

/** Undefined figures come last in either direction. @param {any} one @param {any} other @param {number} direction */
function compare(one, other, direction) {
  if (one === null || other === null) return Number(one === null) - Number(other === null);
  return direction * (typeof one === "string" ? one.localeCompare(other, "en", { numeric: true }) : one - other);
}

/** @param {string} column @param {any} value @param {boolean} leads */
function cell(column, value, leads) {
  if (column === "name") return name(cellText(value), value ? "" : "muted");
  if (!RATES.includes(column)) return span(!value ? "muted" : FAULTS.includes(column) ? "wrong" : "", whole(value));
  const meter = span("meter");
  meter.style.setProperty("--nbw-share", String(value ?? 0));
  const text = column === "pass_rate" ? percent(value) : rate(value);
  return span(`metered ${leads ? "strong" : ""}`, meter, span("reading", text));
}
