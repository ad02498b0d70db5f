/** The Intents and Entities tabs: the report's table, sortable, with a row that filters the utterances. */

import { button, changeDetector, div, emptyState, fill, name, searchBox, span } from "./dom.js";
import { rate, whole } from "./format.js";
import { choiceList } from "./list.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Part } from "./types.js" */
/** @typedef {{columns: string[], rows: any[][]}} Scores */

/** @type {Record<string, [title: string, meaning: string]>} */
const COLUMNS = {
  name: ["Name", "Name"],
  support: ["Expected", "How many were expected"],
  tp: ["TP", "True positives"],
  fp: ["FP", "False positives"],
  fn: ["FN", "False negatives"],
  errors: ["Errors", "Expected, but the call failed"],
  unjudged: ["Unjudged", "Predictions that the suite says nothing about"],
  precision: ["Precision", "The share of predictions that were right"],
  recall: ["Recall", "The share of what was expected that was found"],
  f1: ["F1", "The harmonic mean of precision and recall"],
};
const RATES = ["precision", "recall", "f1"];
const FAULTS = ["fp", "fn", "errors"];
const WORDS = {
  intent: { plural: "intents", unit: "utterances", absent: "No case expects an intent, and the bot names none." },
  entity: { plural: "entities", unit: "labels and predictions", absent: "The suite labels none, and the bot found none." },
};

/** @param {Kernel} kernel @param {"intent" | "entity"} kind @param {AbortSignal} closed @returns {Part} */
export function scoresTab(kernel, kind, closed) {
  const { plural, unit, absent } = WORDS[kind];
  const list = choiceList(`Scores of ${plural}`, closed);
  const search = searchBox(`Search ${plural}`, () => draw(false));
  const nothing = div("veil");
  /** @type {Scores} */
  const first = kernel.state.panel;
  // A column of errors or of unjudged predictions earns its room only if there are any.
  const columns = Object.keys(COLUMNS).filter((column) => {
    const place = first.columns.indexOf(column);
    return place >= 0 && (!["errors", "unjudged"].includes(column) || first.rows.some((row) => row[place]));
  });
  const headers = columns.map((column) => {
    const header = button("sort", () => sortBy(column), COLUMNS[column][0]);
    header.title = COLUMNS[column][1];
    return header;
  });
  const changed = changeDetector();
  let sorting = { column: "f1", direction: 1 };

  /** @param {string} column */
  function sortBy(column) {
    const worstFirst = column === "name" || RATES.includes(column) ? 1 : -1;
    sorting = { column, direction: column === sorting.column ? -sorting.direction : worstFirst };
    list.element.scrollTop = 0;
    draw(false);
  }

  /** @param {boolean} toChosen */
  function draw(toChosen) {
    const { panel, choice } = kernel.state;
    const wanted = search.input.value.trim().toLowerCase();
    const place = first.columns.indexOf(sorting.column);
    const rows = /** @type {Scores} */ (panel).rows
      .filter(([name]) => name.toLowerCase().includes(wanted))
      .sort((one, other) => compare(one[place], other[place], sorting.direction));
    headers.forEach((header, place) => {
      header.dataset.direction = columns[place] === sorting.column ? String(sorting.direction) : "";
    });
    const items = rows.map((row) => ({
      draw: () => div("score-row", ...columns.map((column) => cell(column, row[first.columns.indexOf(column)]))),
      choose: () => kernel.choose({ [kind]: row[0] }),
      chosen: choice[kind] === row[0],
    }));
    list.show(items.length ? items : [{ draw: () => div("list-heading", span("note", `No ${kind} has that name.`)) }], toChosen);
    fill(nothing, !panel.rows.length && emptyState(`No ${plural}`, absent));
  }

  const grid = div("score-grid", div("score-row score-head", ...headers), list.element);
  grid.style.setProperty("--nbw-counts", String(columns.length - 1 - RATES.length));
  return {
    element: div("scores", div("scores-top", search.element, span("note", `Counts are ${unit}.`)), grid, nothing),
    show({ panel, choice }) {
      if (!kernel.behind && changed(panel, choice[kind])) draw(true);
    },
  };
}

/** Undefined figures come last in either direction. @param {any} one @param {any} other @param {number} direction */
function compare(one, other, direction) {
  if (one === null || other === null) return Number(one === null) - Number(other === null);
  return direction * (typeof one === "string" ? one.localeCompare(other) : one - other);
}

/** @param {string} column @param {any} value */
function cell(column, value) {
  if (column === "name") return name(value);
  if (!RATES.includes(column)) return span(!value ? "muted" : FAULTS.includes(column) ? "wrong" : "", whole(value));
  const meter = span("meter");
  meter.style.setProperty("--nbw-share", String(value ?? 0));
  return span(`metered ${column === "f1" ? "strong" : ""}`, meter, rate(value));
}
