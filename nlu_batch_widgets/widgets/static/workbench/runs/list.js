/** The cards of a suite's latest runs. When those that the reader started are done, it shows their results. */

import { div, emptyState, fill } from "../../common/dom.js";
import { card, heading } from "../kit.js";
import { WHILE_RUNNING, runCard } from "./card.js";
import { hasResults } from "./words.js";

/** @import { Page } from "../page.js" */

// Short, because the look that follows a press of Run is already waiting.
const WHILE_READY = 600;

/** @param {Page} page */
export function runList(page) {
  const suite = page.suite.id;
  const element = div("stack");
  const title = heading("Latest runs", "A run goes on if you close this page. Earlier ones are under Results.");
  const empty = card(emptyState("This suite has not been run yet", "Choose a target above, and press Run."));
  /** @type {Map<number, ReturnType<typeof runCard>>} */
  const cards = new Map();
  /** @type {number[]} */
  let awaited = [];
  let going = false;
  /** @type {() => Promise<void>} */
  let refresh = async () => {};

  /** @param {any[]} runs */
  function show(runs) {
    going = runs.some((run) => run.status === "running");
    for (const [id, each] of cards) {
      if (runs.some((run) => run.id === id)) continue;
      each.element.remove();
      cards.delete(id);
    }
    if (!runs.length) return fill(element, empty);
    if (title.parentNode !== element) fill(element, title);
    /** @type {HTMLElement} */
    let above = title;
    for (const run of runs) {
      const each = cards.get(run.id) ?? runCard(page, (resumed) => (resumed ? expect([resumed]) : refresh()));
      // A card that is moved loses the focus, so only new ones are put in.
      if (!cards.has(run.id)) above.after(each.element);
      cards.set(run.id, each);
      each.show(run);
      above = each.element;
    }
    arrive(runs.filter((run) => awaited.includes(run.id)));
  }

  /** @param {any[]} runs Those that are awaited, newest first. */
  function arrive(runs) {
    if (!runs.length || runs.some((run) => run.status === "running")) return;
    awaited = [];
    if (!runs.every(hasResults)) return;
    const place = { page: "results", suite, run: runs[runs.length - 1].id };
    if (isBusy()) page.shell.toast(`Run ${place.run} is done.`, page.link(place, "button", "See results"));
    else page.go(place, { finished: true });
  }

  function isBusy() {
    const fields = /** @type {NodeListOf<HTMLInputElement>} */ (page.element.querySelectorAll("input[type=text]"));
    const typing = [...fields].some((input) => input.value || input === document.activeElement);
    return typing || Boolean(page.shell.element.querySelector("dialog[open], :popover-open"));
  }

  /** @param {number[]} ids */
  async function expect(ids) {
    awaited = [...awaited, ...ids];
    await refresh();
  }

  async function follow() {
    refresh = await page.follow("runs.latest", () => ({ suite, also: awaited }), show, () => (going ? WHILE_RUNNING : WHILE_READY));
  }

  return { element, follow, expect };
}
