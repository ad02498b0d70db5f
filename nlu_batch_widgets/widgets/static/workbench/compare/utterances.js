/** The utterances behind a figure, with what each run said side by side. */

import { div, make, span } from "../../common/dom.js";
import { cellText, whole } from "../../common/format.js";
import { card, cell, grid, heading, keyed, redraw, toolbar } from "../kit.js";
import { csvButton, latestOnly, pages } from "./parts.js";

/** @import { Page } from "../page.js" */
/** @import { Scope } from "./parts.js" */

/** @type {Record<string, string>} */
const CHANGES = {
  broke: "Broke", fixed: "Fixed", "still failing": "Still failing", "still passing": "Still passing", relabelled: "Relabelled",
  errored: "Errored", "not comparable": "Not comparable", unpaired: "Only in After", dropped: "Only in Before",
};

/** @param {Page} page @param {() => number[]} pair */
export function utterancesPanel(page, pair) {
  const ask = latestOnly(page);
  const element = Object.assign(card(), { tabIndex: -1, ariaLabel: "Utterances" });

  /** @param {Scope} scope @param {number} to */
  async function show(scope, to = 0) {
    const { group = null, moved = null } = scope;
    const given = { pair: pair(), group, moved };
    const reply = await ask("compare.cases", { ...given, change: scope.change ?? null, page: to });
    if (!reply) return;
    const { change, counts } = reply;
    const choices = Object.entries(counts).filter(([each, count]) => count || [change, "broke", "fixed"].includes(each)).map(([each, count]) =>
      keyed(each, Object.assign(page.button(`${CHANGES[each]} ${whole(count)}`, () => show({ ...scope, change: each })), { ariaPressed: String(each === change) })));
    const title = group ? `Utterances of ${cellText(scope.title ?? group[1])}` : moved ? `Utterances that went from ${moved[0]} to ${moved[1]}` : "Utterances";
    const tools = [
      group || moved
        ? keyed("all", page.button("Show all utterances", () => open({}), { kind: "quiet" }))
        : csvButton(page, "both runs side by side", () => page.download("compare.download", { pair: given.pair, frame: "cases" }), "CSV of every case"),
      csvButton(page, "these utterances", () => page.download("compare.download_cases", { ...given, change }), "CSV of these"),
    ];
    const table = reply.total ? grid(["Utterance", "Expected", "Before", "After"], reply.rows.map(line)) : make("p", "muted compare-none", {}, "There are none.");
    redraw(element, toolbar(heading(title), ...tools), div("compare-choices", ...choices),
      div("compare-table compare-utterances", table, pages(page, reply, (next) => show({ ...scope, change }, next))));
  }

  /** @param {Scope} scope */
  async function open(scope) {
    await show(scope);
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "start" });
  }

  return { element, show, open };
}

/** @param {string | null | undefined} text @param {string} classes */
const words = (text, classes = "") => !!text && make("div", classes, { dir: "auto" }, text);

/** @param {any} row */
function line(row) {
  const sides = ["a", "b"].map((side) => {
    const [intent, confidence, why] = ["predicted", "confidence", "why"].map((name) => row[`${name}_${side}`]);
    const said = intent && div("", make("bdi", why && intent !== row.expected ? "compare-broke" : "", {}, intent), confidence != null && make("span", "note compare-confidence", { title: "Confidence" }, ` ${confidence.toFixed(3)}`));
    return cell("", said, words(row[`response_${side}`], why && !intent ? "compare-broke" : ""), words(why, "note"));
  });
  return make("tr", "", {}, cell("", words(row.text)), cell("", words(row.expected), words(row.expected_response), row.relabelled && span("pill", "relabelled")), ...sides);
}
