/** Two runs: the verdict, its counts, where they differ, and the utterances behind each figure. */

import { div, make, span } from "../../common/dom.js";
import { percent, whole } from "../../common/format.js";
import { card, dropdown, field, keyed, redraw } from "../kit.js";
import { nameOf } from "../runs/words.js";
import { groupsPanel, trafficPanel } from "./breakdowns.js";
import { latestOnly, verdictBar } from "./parts.js";
import { utterancesPanel } from "./utterances.js";

/** @param {import("../page.js").Page} page @param {any} offer @param {Promise<any>} spec */
export function pairView(page, { runs, release }, spec) {
  const ask = latestOnly(page);
  /** @type {[string, string][]} */
  const options = runs.map((/** @type {any} */ run) => [String(run.id), nameOf(run)]);
  const linked = [page.place.a, page.place.b];
  const isLinked = linked.every((id) => options.some(([value]) => value === String(id)));
  const first = isLinked ? linked : (release ?? [runs[1].id, runs[0].id]);
  const choosers = first.map((/** @type {number} */ id) => dropdown(options, String(id), { change: () => page.attempt(show) }));
  /** @type {() => number[]} */
  const pair = () => choosers.map((/** @type {HTMLSelectElement} */ each) => Number(each.value));

  const utterances = utterancesPanel(page, pair);
  const groups = groupsPanel(page, pair, spec, utterances.open);
  const traffic = trafficPanel(page, pair, utterances.open);
  const verdict = div("stack");
  const body = make("div", "stack", { hidden: "" }, verdict, groups.element, traffic.element, utterances.element);
  const controls = div("compare-controls", field("Before", choosers[0]), field("After", choosers[1]),
    page.button("Swap", () => show(pair().reverse())), release && page.button("Development against published", () => show(release)));

  /** @param {number[]} ids */
  async function show(ids = pair()) {
    for (const [place, id] of ids.entries()) choosers[place].value = String(id);
    page.shell.note({ ...page.place, a: ids[0], b: ids[1] });
    body.inert = true;
    try {
      const found = await ask("compare.judge", { pair: ids });
      if (!found) return;
      showVerdict(found);
      body.hidden = false;
      await Promise.all([groups.show(found.groupings), traffic.show(), utterances.show({})]);
      body.inert = false;
    } catch (error) {
      body.hidden = true;
      throw error;
    }
  }

  /** @param {any} found */
  function showVerdict({ summary, sentence, notes }) {
    const tone = summary.verdict === "same" ? "info" : summary.verdict === "better" ? "right" : "wrong";
    const counts = [["Broke", "broke"], ["Fixed", "fixed"], ["Unpaired", "unpaired"], ["Relabelled", "relabelled"], ["Errored", "errored"]].map(([title, key]) => {
      const change = key === "unpaired" && !summary.only_b && summary.only_a ? "dropped" : key;
      const click = () => page.attempt(() => utterances.open({ change }));
      return keyed(key, make("button", "compare-count", { type: "button", click }, span("label", title), make("strong", summary[key] ? `compare-${key}` : "muted", {}, whole(summary[key]))));
    });
    const rates = div("compare-count", span("label", "Pass rate"), make("strong", "", {}, `${percent(summary.before)} → ${percent(summary.after)}`));
    redraw(verdict, verdictBar(tone, { sentence, notes }), div("compare-counts", rates, ...counts));
  }

  return { element: div("stack", card(controls), body), show };
}
