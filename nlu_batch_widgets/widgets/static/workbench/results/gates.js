/** Whether the chosen run may ship: one button in the line of tools, and the checks behind it. */

import { button, div, fill, make, span, stateMark } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { bar, cell, grid, keyed } from "../kit.js";

/** @import { Page } from "../page.js" */

const EXAMPLE = `[gates]
minimum = { accuracy = 0.9 }
each_intent = { recall = 0.7 }
against = "published"`;

/** @param {Page} page */
export function gatesButton(page) {
  const element = keyed("gates", button("button results-gates", open));
  const body = div("results-gates-body");
  /** @type {any} */
  let verdict = null;
  let [run, asked, turn] = [0, "", 0];

  function draw() {
    const state = verdict?.state ?? "waiting";
    const labels = { passed: "Gates passed", failed: "Gates failed", unchecked: "Gates not checked", none: "No gates", waiting: "Gates…" };
    const marks = { passed: "pass", failed: "fail", unchecked: "error" };
    element.dataset.state = state;
    fill(element, state in marks && stateMark(marks[/** @type {"passed"} */ (state)], false), labels[/** @type {"none"} */ (state)]);
    fill(body, ...details(verdict, page.readOnly));
  }

  async function ask() {
    const ours = ++turn;
    const reply = await page.ask("gates.verdict", { run }, { quiet: true }).catch((error) => ({ state: "unchecked", reason: error.message }));
    if (ours !== turn || JSON.stringify(reply) === JSON.stringify(verdict)) return;
    verdict = reply;
    draw();
  }

  function open() {
    const title = `Gates of run ${run}`;
    const close = div("dialog-buttons", button("button", () => dialog.close(), "Close"));
    const dialog = make("dialog", "dialog results-gates-dialog", { "aria-label": title, close: () => dialog.remove() }, make("h2", "", {}, title), body, close);
    page.shell.element.append(dialog);
    dialog.showModal();
    page.signal.addEventListener("abort", () => dialog.close(), { once: true });
    // The settings, or the baseline, may have changed meanwhile.
    ask();
  }

  /** Nothing is asked until the Explorer `isShown`, so that the mistakes come first.
   * @param {{id: number, stamp: string, whole: boolean}} chosen @param {boolean} isShown */
  function show(chosen, isShown) {
    const key = `${chosen.id} ${chosen.stamp}`;
    if (asked !== key) {
      [run, verdict, turn] = [chosen.id, null, turn + 1];
      asked = isShown && chosen.whole ? key : "";
      draw();
      if (asked) ask();
    }
    return chosen.whole && element;
  }

  return { show };
}

/** @param {any} verdict @param {boolean} readOnly */
function details(verdict, readOnly) {
  if (!verdict) return [span("muted", "Checking…")];
  if (verdict.state === "unchecked") return [bar("warning", verdict.reason)];
  if (verdict.state === "none") {
    const who = readOnly ? "Whoever hosts this dashboard can add" : "To set some, add";
    return [
      div("", "Gates say whether a bot is good enough to ship, here and in CI. This workspace has none."),
      div("", `${who} lines like these to nlu-batch.toml, in the workspace's folder:`),
      make("pre", "results-gates-example", {}, EXAMPLE),
      span("note", "They ask for 90% accuracy, for 70% of each intent's cases to be found, and for no significant regression against the bot's published version."),
    ];
  }
  const { failed, total, checks, threshold } = verdict;
  const sentence = failed ? `Not ready to ship: ${whole(failed)} of ${counted(total, "check")} failed.` : `Ready to ship: all ${counted(total, "check")} passed.`;
  const table = grid(["Result", "Check", "Figure and minimum"], checks.map(rowOf));
  const rest = total > checks.length ? `The first ${checks.length} are shown, failures first. ` : "";
  return [
    bar(failed ? "wrong" : "right", sentence),
    make("div", "results-gates-checks", { tabindex: 0, role: "region", "aria-label": "Checks" }, table),
    span("note", `${rest}Checked with ${threshold === null ? "no threshold" : `the threshold ${threshold}`}, as nlu-batch.toml says. The sliders on this page don't change that.`),
  ];
}

/** @param {{passed: boolean, message: string, value: number | null, minimum: number | null}} check */
function rowOf({ passed, message, value, minimum }) {
  const meter = make("div", "results-gates-meter", { "aria-hidden": "true", "data-passed": passed });
  meter.style.setProperty("--nbw-value", String(Math.max(value ?? 0, 0)));
  meter.style.setProperty("--nbw-minimum", String(minimum));
  return make("tr", "", {}, cell("", stateMark(passed ? "passed" : "failed")), cell("", message), cell("", minimum !== null && meter));
}
