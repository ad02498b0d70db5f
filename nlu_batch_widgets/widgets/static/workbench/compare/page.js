/** Two runs of a suite: the verdict, a chart of what changed, and the utterances behind a bar. */

import { div, emptyState, make, span } from "../../shared/dom.js";
import { counted } from "../../shared/format.js";
import { pageChart } from "../chart.js";
import { bar, card, cell, dropdown, field, grid, heading, keyed, redraw, toolbar } from "../kit.js";
import { detailsOf, titleOf } from "../runs/words.js";

/** @param {import("../page.js").Page} page */
export async function comparePage(page) {
  /** @type {any[]} */
  const runs = await page.ask("compare.offer", { suite: page.place.suite });
  if (runs.length < 2) return page.element.append(card(emptyState("Nothing to compare yet", span("", "Finish two runs of this suite first."))));
  const published = runs.find((run) => run.version === "published");
  const draft = published && runs.find((run) => run.version === "development" && run.target === published.target);
  /** @type {[string, string][]} */
  const options = runs.map((run) => [String(run.id), `Run ${run.id} · ${titleOf(run)} ${detailsOf(run)}`]);
  const change = () => page.attempt(judge);
  const [a, b] = (draft ? [published, draft] : [runs[1], runs[0]]).map((run) => dropdown(options, String(run.id), { change }));
  const [verdict, list, by] = [div("stack"), div("stack"), dropdown([], null, { change })];
  const chart = pageChart(page, { label: "Fixed and broken cases", click: (mark) => show(mark.change, [by.value, mark.name]) });

  async function judge() {
    for (const stale of [verdict, list]) redraw(stale);
    chart.element.style.display = "none";
    const found = await page.ask("compare.judge", { a: Number(a.value), b: Number(b.value), by: by.value || null });
    redraw(by, ...found.groupings.map((/** @type {string} */ each) => new Option(each, each, false, each === found.by)));
    const tone = found.verdict === "same" ? "info" : found.verdict === "better" ? "right" : "wrong";
    redraw(verdict, bar(tone, make("strong", "", {}, found.sentence), found.notes.join(" ")));
    chart.element.style.cssText = found.marks.length ? `height: ${found.marks.length * 24 + 60}px` : "display: none";
    await show("broke", null);
    page.attempt(() => chart.show(found.spec, found.marks));
  }

  /** @param {string} kind @param {string[] | null} group */
  async function show(kind, group) {
    const { total, rows } = await page.ask("compare.cases", { change: kind, group });
    const lines = rows.map((/** @type {any} */ row) =>
      make("tr", "", {}, cell("", row.text), cell("", row.expected_response ?? row.expected), ...["a", "b"].map((side) =>
        cell("", row[`response_${side}`] ?? row[`predicted_${side}`], div("muted", row[`why_${side}`])))));
    const title = heading(`${counted(total, "case")} ${kind}${group ? ` in ${group[1]}` : ""}`, total > rows.length && `The first ${rows.length}`);
    const buttons = ["broke", "fixed"].map((each) => keyed(each, page.button(each === "broke" ? "All that broke" : "All fixed", () => show(each, null))));
    redraw(list, toolbar(title, ...buttons), total > 0 && card(grid(["Utterance", "Expected", "Before", "After"], lines)));
  }

  page.element.append(toolbar(field("Before", a), field("After", b), field("Count by", by)), page.alert, verdict, chart.element, list);
  await page.attempt(judge);
}
