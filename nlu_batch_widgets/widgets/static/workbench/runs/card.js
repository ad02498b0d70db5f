/** One run, live: how far it is, what it has found, and what can be done about it. */

import { changeDetector, div, fill, make, name, span, statusBadge } from "../../common/dom.js";
import { percent, rate, whole } from "../../common/format.js";
import { confirmed } from "../dialogs.js";
import { keyed, redraw, when } from "../kit.js";
import { notesButton } from "./notes.js";
import { detailsOf, explanationOf, hasResults, stepOf, timeLeft, titleOf } from "./words.js";

/** @import { Page } from "../page.js" */

export const WHILE_RUNNING = 300;

/**
 * A card that shows what it is given: what `Workspace.progress` returns.
 * @param {Page} page @param {(resumed?: number) => unknown} refresh Called after the reader has changed the run.
 */
export function runCard(page, refresh) {
  const [head, buttons, figures] = [div("runs-head"), div("runs-buttons"), div("runs-figures")];
  const [step, left] = [span(""), span("muted")];
  const meter = make("progress", "runs-meter", { "aria-label": "Progress" });
  const [explanation, notes] = [make("p", "runs-explanation"), make("p", "runs-notes", { dir: "auto" })];
  const progress = div("runs-progress", div("runs-step", step, left), meter);
  const element = make("article", "card runs-card", { tabindex: -1 }, div("runs-top", head, buttons), div("runs-body", progress, figures), explanation, notes);
  // Buttons and text are replaced only when they change, or a click or a selection would be lost.
  const [statusChanged, figuresChanged] = [changeDetector(), changeDetector()];
  /** @type {any} */
  let run;

  /** @param {any} latest */
  function show(latest) {
    run = latest;
    if (statusChanged(run.status, run.cancelling, run.errors > 0, run.notes === "", run.train)) drawTop();
    say(step, stepOf(run));
    say(left, run.cancelling ? "" : timeLeft(run.seconds_left));
    if (run.phase === "starting" || run.phase === "training") meter.removeAttribute("value");
    else meter.value = run.done / run.steps;
    if (figuresChanged(JSON.stringify(figuresOf(run)))) {
      fill(figures, ...figuresOf(run).map(([label, value]) => div("runs-figure", make("strong", "", {}, value), span("note", label))));
    }
    say(explanation, explanationOf(run));
    say(notes, run.notes);
  }

  function drawTop() {
    const hadFocus = element.contains(document.activeElement);
    element.dataset.status = run.status;
    element.ariaLabel = `Run ${run.id}`;
    const title = div("runs-title", make("span", "", { role: "status" }, statusBadge(run.status)), make("h3", "", {}, name(titleOf(run))), name(detailsOf(run), "muted"));
    fill(head, title, div("note", `Run ${run.id} · `, when(run.started)));
    const [going, done] = [run.status === "running", hasResults(run)];
    const mayResume = !going && run.resumable && !page.readOnly;
    const unfinished = !done && !(run.status === "failed" && run.errors === run.total);
    const results = { page: "results", suite: run.suite_id, run: run.id };
    redraw(
      buttons,
      !page.readOnly && notesButton(page, () => run, refresh),
      going && !run.cancelling && !page.readOnly && keyed("cancel", page.button("Cancel run", cancel, { picture: "stop" })),
      mayResume && run.errors > 0 && keyed("retry", page.button(run.asked < run.total ? "Resume and retry errors" : "Retry errors", () => resume(true), { picture: "undo" })),
      mayResume && unfinished && keyed("resume", page.button("Resume", () => resume(false), { picture: "play" })),
      done && page.place.page === "runs" && keyed("results", page.link(results, "button", "See results")),
    );
    if (hadFocus && !element.contains(document.activeElement)) element.focus({ preventScroll: true });
  }

  async function cancel() {
    const text = "It keeps the answers that it has, and can be resumed. Until then it has no report.";
    if (!(await confirmed(page, { title: `Cancel run ${run.id}?`, text, yes: "Cancel the run", no: "Keep running" }))) return;
    if (run.status === "running") await page.ask("runs.cancel", { run: run.id });
    await refresh();
  }

  /** @param {boolean} retry */
  async function resume(retry) {
    await page.ask("runs.resume", { run: run.id, retry_errors: retry });
    await refresh(run.id);
  }

  return { element, show };
}

/** A run that was stopped has no figures. @param {any} run @returns {[label: string, value: string][]} */
function figuresOf(run) {
  if (!(run.status === "running" || hasResults(run))) return [];
  /** @type {[string, number | null, (value: number) => string][]} */
  const all = [
    [run.phase ? "Pass rate so far" : "Pass rate", run.pass_rate, percent],
    ["Intent F1", run.f1, rate],
    ["Entity F1", run.entity_f1, rate],
    ["Errors", run.asked ? run.errors : null, whole],
  ];
  return all.flatMap(([label, value, written]) => (value == null ? [] : [[label, written(value)]]));
}

/** @param {HTMLElement} element @param {string} text */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}
