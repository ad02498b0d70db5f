/** Several runs in order. A click compares one with the leader. */

import { div, make } from "../../common/dom.js";
import { percent, whole } from "../../common/format.js";
import { pageChart } from "../chart.js";
import { card, cell, grid, heading, redraw, tick, toolbar } from "../kit.js";
import { nameOf } from "../runs/words.js";
import { csvButton, drawRows, latestOnly, numeric, openingRow, points, verdictBar, verdictPill } from "./parts.js";

const TICKED_AT_FIRST = 6;

/** @param {import("../page.js").Page} page @param {{runs: any[], most: number}} offer
 * @param {Promise<any>} spec @param {(pair: number[]) => unknown} open */
export function boardView(page, { runs, most }, spec, open) {
  const ask = latestOnly(page);
  const ticks = runs.map((run, place) => tick(nameOf(run), place < Math.min(most, TICKED_AT_FIRST), { change: () => page.attempt(show) }));
  const chosen = () => runs.filter((_, place) => ticks[place].input.checked).map((run) => run.id);
  /** @type {number[]} */
  let ranked = [];
  /** The leader itself is compared with the runner-up. @param {any} row */
  const withLeader = ({ id }) => open(id === ranked[0] ? [ranked[1], id] : [ranked[0], id]);
  const chart = pageChart(page, { label: "Each run's pass rate, with its 95% interval", click: withLeader });
  const [verdict, table] = [div("stack"), div("compare-table")];
  const save = csvButton(page, "the leaderboard", () => page.download("compare.download_board", { runs: chosen() }));
  const title = heading("Leaderboard", "Click a run to compare it with the leader. Grey runs are behind by more than noise.");
  const body = make("div", "stack", { hidden: "" }, verdict, card(toolbar(title, save), chart.element, table));

  async function show() {
    const reply = await ask("compare.board", { runs: chosen() }).catch((error) => {
      body.hidden = true;
      throw error;
    });
    if (!reply) return;
    body.hidden = false;
    ranked = reply.rows.map((/** @type {any} */ row) => row.id);
    const rows = reply.rows.map((/** @type {any} */ row) => {
      const figures = [whole(row.rank), percent(row.pass_rate), `${percent(row.low)} to ${percent(row.high)}`, row.id === ranked[0] ? "–" : points(row.difference), whole(row.errors)];
      return openingRow(page, row.run, () => withLeader(row), ...figures.map((text) => cell("numeric", text)), cell("", verdictPill(row.standing)));
    });
    redraw(verdict, verdictBar("info", reply));
    redraw(table, grid(["Run", ...numeric("Rank", "Pass rate", "95% interval", "Points from the leader", "Errors"), "Standing"], rows));
    drawRows(page, chart, spec, reply.rows, 30);
  }

  /** One at a time, so that a click waits for no more than one. */
  async function readAhead() {
    const ids = chosen();
    for (const run of ids) if (!page.signal.aborted) await page.ask("compare.prefetch", { run, among: ids.length }, { quiet: true }).catch(() => {});
  }

  const label = `Runs to rank, up to ${most}`;
  const choices = make("div", "compare-ticks", { role: "group", "aria-label": label }, ...ticks.map((each) => each.element));
  return { element: div("stack", card(div("label", label), choices), body), show, readAhead };
}
