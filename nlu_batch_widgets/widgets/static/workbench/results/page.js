/** The runs of a suite, or of the whole workspace, and the Explorer for the chosen one. */

import { div, emptyState, fill } from "../../common/dom.js";
import { pageChart } from "../chart.js";
import { bar, card, failureBar, redraw } from "../kit.js";
import { WHILE_RUNNING, runCard } from "../runs/card.js";
import { corrector } from "./corrections.js";
import { gatesButton } from "./gates.js";
import { historySteps, historyTable, prefetch } from "./history.js";
import { runTools } from "./tools.js";

/** @import { Page } from "../page.js" */
/**
 * @typedef {object} View The Explorer that is on screen.
 * @property {number} run A correction moves it on to the rescored run.
 * @property {string} model
 * @property {string} stamp How the run stood when it was read.
 * @property {number} undoable
 * @property {number} correcting How many corrections are on their way.
 * @property {AbortController} leaving
 */

const WHILE_IDLE = 1500;
const FIRST_ROWS = 2;

/** A suite's history is folded away until it is asked for, as the mistakes need the room. */
let wantsHistory = false;

/** `page.handed.finished` says that the reader has just waited for this run.
 * @param {Page} page */
export async function resultsPage(page) {
  const suite = page.place.page === "results" ? (page.place.suite ?? 0) : null;
  const size = suite === null ? 8 : 5;
  /** @type {number | null} Once a run is on screen, a newer one does not take its place. */
  let wanted = Number.isSafeInteger(page.place.run) ? page.place.run : null;
  /** @type {number | null} Until the reader turns a page, it is the one with the chosen run. */
  let turnedTo = null;
  /** @type {View | null} */
  let view = null;
  /** @type {any} */
  let history = null;
  let plotted = "";
  let isArriving = Boolean(page.handed?.finished);
  /** @type {() => Promise<void>} */
  let refresh = async () => {};

  const table = historyTable(page, { size, open, turn });
  const chart = pageChart(page, { label: "Pass rate from run to run", click: (point) => open(point.run) });
  const plot = div("results-plot", div("label", "Pass rate"), chart.element);
  const [tools, live, stage] = [div("tools results-tools"), div("results-live"), div("results-stage")];
  const past = div("results-history", table.element, suite !== null && plot);
  // A suite's history unfolds below its button, which so stays under the pointer.
  const parts = suite === null ? [past, tools, live, stage] : [tools, past, live, stage];
  const liveCard = runCard(page, () => refresh());
  const gates = gatesButton(page);
  const corrections = corrector(page, (corrected) => {
    // The reader may have left this Explorer, and even come back to it, while the correction was saved.
    if (corrected.model !== view?.model || page.signal.aborted) return;
    Object.assign(view, { run: corrected.run, stamp: corrected.stamp, undoable: corrected.undoable });
    if (wanted !== view.run) choose(view.run);
    showTools();
    refresh().catch(() => {});
  });
  stage.addEventListener("nbw-correct", (event) => view && corrections.correct(view, /** @type {CustomEvent} */ (event)));

  /** @param {number} run */
  function choose(run) {
    [wanted, turnedTo] = [run, null];
    page.shell.note({ ...page.place, run });
    table.mark(run);
    chart.set({ chosen: run });
  }

  /** @param {number} run */
  function open(run) {
    choose(run);
    return page.attempt(() => Promise.all([refresh(), view?.run !== run && explore(run)]));
  }

  /** @param {number} to */
  function turn(to) {
    turnedTo = to;
    return page.attempt(refresh);
  }

  /** @param {number} run @param {string} stamp */
  async function explore(run, stamp = "") {
    if (view?.run !== run) {
      view?.leaving.abort();
      view = { run, model: "", stamp, undoable: 0, correcting: 0, leaving: new AbortController() };
      // The stage keeps its height, so that the page does not jump.
      stage.style.minHeight = `${stage.offsetHeight}px`;
      fill(stage, card(emptyState(`Opening run ${run}…`)));
    }
    const ours = Object.assign(view, { stamp });
    try {
      const { model, ...facts } = await page.ask("results.explore", { run });
      if (ours !== view) return;
      Object.assign(ours, facts);
      if (ours.model !== (ours.model = model)) {
        const holder = div("");
        fill(stage, holder);
        await page.embed(model, holder, AbortSignal.any([page.signal, ours.leaving.signal]));
      }
      showTools();
      if (isArriving) showMistakes(stage);
      isArriving = false;
      for (const neighbour of history?.neighbours ?? []) prefetch(page, neighbour);
    } catch (error) {
      if (ours === view) fill(stage, failureBar(error));
    }
    if (ours === view) stage.style.minHeight = "";
  }

  function showTools() {
    const run = history?.chosen;
    if (!run || run.id !== wanted) return;
    const undo = () => view && corrections.undo(view);
    const context = { newest: history.newest, undoable: Boolean(view?.undoable), open, undo, refresh: () => refresh(), reread: () => explore(run.id) };
    const steps = suite !== null && history.total > 1 && historySteps(page, history, { isOpen: wantsHistory, toggle: toggleHistory, open });
    redraw(tools, ...runTools(page, { ...run, resumable: history.live?.resumable }, { ...context, gates: gates.show(run, view?.run === run.id && Boolean(view?.model)), steps }));
  }

  function toggleHistory() {
    wantsHistory = !wantsHistory;
    showHistory();
    showTools();
  }

  function showHistory() {
    past.hidden = suite !== null && Boolean(history.chosen) && !(wantsHistory && history.total > 1);
    plot.hidden = history.plotted === null;
    const isDue = suite !== null && !past.hidden && !plot.hidden && plotted !== (plotted = history.plotted);
    if (isDue) drawChart().catch((error) => fill(plot, failureBar(error)));
  }

  /** @param {any} reply */
  async function show(reply) {
    const run = (history = reply).chosen;
    if (!reply.total) return fill(page.element, noRuns(page, suite));
    if (!stage.isConnected) fill(page.element, ...parts);
    table.show(reply);
    if (wanted === null) choose(run.id);
    table.mark(wanted);
    showHistory();
    const isUnfinished = Boolean(run && !run.whole);
    if (isUnfinished) liveCard.show(reply.live);
    if (liveCard.element.isConnected !== isUnfinished) fill(live, isUnfinished && liveCard.element);
    if (!run) {
      view?.leaving.abort();
      view = null;
      fill(tools);
      return fill(stage, bar("warning", `There is no run ${wanted} here. Choose one from the list.`));
    }
    if (run.id !== wanted) return;
    showTools();
    // A run that is still going would move under the reader's hands, so it is read again only when it ends.
    const keepsGoing = run.status === "running" && view?.stamp.startsWith("running");
    const isStale = view?.stamp && view.stamp !== run.stamp && !view.correcting && !keepsGoing;
    if (view?.run !== run.id || isStale) await explore(run.id, run.stamp);
  }

  async function drawChart() {
    const { spec, marks } = await page.ask("results.chart", { suite }, { quiet: true });
    chart.set({ chosen: wanted ?? -1 });
    if (!page.signal.aborted) await chart.show(spec, marks);
  }

  const asked = () => ({ suite, run: wanted, page: turnedTo, size });
  const pause = () => (history?.chosen?.status === "running" ? 2 * WHILE_RUNNING : WHILE_IDLE);
  // The history is drawn at once, and does not wait for a large run to open.
  refresh = await page.follow("results.history", asked, (reply) => void show(reply), pause);
}

/** Scroll no further than the first few rows need. @param {HTMLElement} stage */
function showMistakes(stage) {
  const rows = [...stage.querySelectorAll(".nbw-row")].slice(0, FIRST_ROWS);
  rows.at(-1)?.scrollIntoView({ block: "nearest" });
}

/** @param {Page} page @param {number | null} suite */
export function noRuns(page, suite) {
  const next = suite === null ? page.link({ page: "suites" }, "button primary", "Choose a suite") : page.link({ page: "runs", suite }, "button primary", "Run this suite");
  const advice = page.readOnly ? "Results appear here when somebody makes a run." : "Run a suite against your bot, and what it gets wrong appears here.";
  return card(emptyState("No runs yet", advice, !page.readOnly && next));
}
