/** Is one run of a suite better than another? Two runs in detail, or several as a leaderboard. */

import { div, emptyState, fill, span } from "../../common/dom.js";
import { card } from "../kit.js";
import { boardView } from "./board.js";
import { pairView } from "./pair.js";

const MILLISECONDS_TO_DRAW = 300;

/** @param {import("../page.js").Page} page */
export async function comparePage(page) {
  const { suite } = page.place;
  const offer = await page.ask("compare.offer", { suite });
  if (offer.runs.length < 2) {
    const has = `A comparison needs two finished runs, and this suite has ${offer.runs.length ? "one" : "none"}.`;
    const advice = page.readOnly ? "Come back when it has been run again." : "Run it against another version of your bot, or again after a change.";
    const start = !page.readOnly && page.link({ page: "runs", suite }, "button primary", "Run this suite");
    return fill(page.element, card(emptyState("Nothing to compare yet", span("", `${has} ${advice}`), start)));
  }
  page.signal.addEventListener("abort", () => page.ask("compare.forget", {}, { quiet: true }));
  const specs = page.ask("compare.specs", {}, { quiet: true });
  const pair = pairView(page, offer, specs.then((found) => found.changes));
  const board = boardView(page, offer, specs.then((found) => found.board), (ids) => {
    reveal(pair);
    buttons[0].focus();
    return pair.show(ids);
  });
  const views = [pair, board];
  const buttons = ["Two runs", "Leaderboard"].map((label, place) => page.button(label, () => reveal(views[place]).show()));

  /** @param {(typeof views)[number]} chosen */
  function reveal(chosen) {
    for (const [place, view] of views.entries()) {
      view.element.hidden = view !== chosen;
      buttons[place].ariaPressed = String(view === chosen);
    }
    return chosen;
  }

  fill(page.element, div("compare-choices", ...buttons), page.alert, pair.element, board.element);
  await page.attempt(() => reveal(pair).show());
  specs.then(() => setTimeout(board.readAhead, MILLISECONDS_TO_DRAW));
}
