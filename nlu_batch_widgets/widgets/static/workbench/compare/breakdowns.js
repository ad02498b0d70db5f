/** Where two runs differ: group by group, and which intent took whose traffic. */

import { div, make } from "../../common/dom.js";
import { cellText, percent, whole } from "../../common/format.js";
import { pageChart } from "../chart.js";
import { card, cell, dropdown, grid, heading, redraw, toolbar } from "../kit.js";
import { changeCells, csvButton, drawRows, latestOnly, numeric, openingRow, pages, verdictPill } from "./parts.js";

/** @import { Page } from "../page.js" */
/** @import { Scope } from "./parts.js" */

const TITLES = new Map([["intent", "Intent"], ["entity", "Entity"], ["method", "Answer method"]]);

/** @param {string} grouping */
const titleOf = (grouping) => TITLES.get(grouping) ?? grouping;

/** @param {Page} page @param {() => number[]} pair @param {Promise<any>} spec @param {(scope: Scope) => unknown} open */
export function groupsPanel(page, pair, spec, open) {
  const ask = latestOnly(page);
  const by = dropdown([], null, { "aria-label": "Count by", change: () => page.attempt(() => turn(0)) });
  const chart = pageChart(page, { label: "Fixed and broken cases", click: (mark) => open({ group: [by.value, mark.key], title: mark.name, change: mark.change }) });
  const table = div("compare-table");
  const save = csvButton(page, "what was fixed and what broke", () => page.download("compare.download", { pair: pair(), frame: "groups", by: by.value }));
  const title = heading("What was fixed and what broke", "Click a bar or a row for its utterances. Faint bars are within noise.");
  const element = card(toolbar(title, div("compare-by", by), save), div("compare-split", chart.element, table));

  /** @param {number} to */
  async function turn(to) {
    const grouping = by.value;
    const reply = await ask("compare.groups", { pair: pair(), by: grouping, page: to });
    if (!reply) return;
    const rows = reply.rows.map((/** @type {any} */ row) =>
      openingRow(page, cellText(row.name), () => open({ group: [grouping, row.key], title: row.name }), cell("numeric", whole(row.paired)), ...changeCells(row),
        cell("numeric", percent(row.before)), cell("numeric", percent(row.after)), cell("", verdictPill(row.verdict))));
    redraw(table, grid([titleOf(grouping), ...numeric("Cases", "Broke", "Fixed", "Before", "After"), "Verdict"], rows), pages(page, reply, turn));
    drawRows(page, chart, spec, reply.marks, 21);
  }

  return {
    element,
    /** @param {string[]} groupings */
    async show(groupings) {
      const chosen = by.value;
      redraw(by, ...groupings.map((each) => new Option(`By ${TITLES.get(each)?.toLowerCase() ?? each}`, each, false, each === chosen)));
      element.hidden = !groupings.length;
      if (groupings.length) await turn(0);
    },
  };
}

/** @param {Page} page @param {() => number[]} pair @param {(scope: Scope) => unknown} open */
export function trafficPanel(page, pair, open) {
  const ask = latestOnly(page);
  const table = div("compare-table");
  const save = csvButton(page, "which intent took whose traffic", () => page.download("compare.download", { pair: pair(), frame: "traffic" }));
  const element = card(toolbar(heading("Which intent took whose traffic", "Utterances that the two runs sent to different intents."), save), table);

  /** @param {number} to */
  async function show(to = 0) {
    const reply = await ask("compare.traffic", { pair: pair(), page: to });
    if (!reply) return;
    element.hidden = !reply.total;
    const rows = reply.rows.map((/** @type {any} */ row) =>
      openingRow(page, [row.after, `${row.after}, from ${row.before}`], () => open({ moved: [row.before, row.after] }), cell("", make("bdi", "", {}, row.before)), cell("numeric", whole(row.cases)), ...changeCells(row)));
    redraw(table, grid(["Now goes to", "Used to go to", ...numeric("Cases", "Broke", "Fixed")], rows), pages(page, reply, show));
  }

  return { element, show };
}
