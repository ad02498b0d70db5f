/** The list of suites. */

import { div, emptyState, iconButton, make, name, span } from "../../common/dom.js";
import { counted, percent, whole } from "../../common/format.js";
import { loadVega } from "../../common/vega.js";
import { confirmed } from "../dialogs.js";
import { acceptDrops, chooseFiles } from "../files.js";
import { card, cell, grid, heading, keyed, redraw, toolbar, when } from "../kit.js";
import { DWELL_MILLISECONDS, prefetch } from "../results/history.js";
import { newSuite, suiteMenu } from "./menu.js";
import { firstPlace, stateOf, trendLine } from "./standing.js";

/** @import { Page } from "../page.js" */

/** @type {Parameters<typeof grid>[0]} */
const COLUMNS = ["Name", "State", ["Cases", "numeric"], "Last run", ["Last result", "numeric"], "Trend", ""];

/** @param {Page} page */
export async function suitesPage(page) {
  const importFiles = (/** @type {File[]} */ files) => files.length && page.go({ page: "imports" }, { files });
  const buttons = [
    page.button("New suite", () => newSuite(page), { picture: "plus" }),
    page.button("Import files", async () => importFiles(await chooseFiles()), { kind: "primary", picture: "upload" }),
  ];
  const list = card();
  const deleted = make("details", "suites-deleted");
  const about = page.readOnly ? "Choose a suite to read its results." : "Drop a test file here, or choose a suite.";
  page.element.append(toolbar(heading("Suites", about), ...(page.readOnly ? [] : buttons)), list, deleted);
  if (!page.readOnly) acceptDrops(page.element, importFiles);

  const changed = () => refresh();
  const refresh = await page.follow("suites.listing", {}, (listing) => {
    const rows = listing.suites.map((/** @type {any} */ suite) => suiteRow(page, suite, changed));
    redraw(list, rows.length ? grid(COLUMNS, rows) : nothingYet(page, changed));
    deleted.hidden = !listing.deleted.length;
    redraw(
      deleted,
      make("summary", "muted", { "data-key": "deleted" }, counted(listing.deleted.length, "deleted suite")),
      card(...listing.deleted.map((/** @type {any} */ suite) => deletedRow(page, suite, changed))),
    );
  });
}

/** @param {Page} page @param {any} suite @param {() => unknown} changed */
function suiteRow(page, suite, changed) {
  const place = firstPlace(suite, page.readOnly);
  const more = iconButton("more", `Actions for ${suite.name}`, () => suiteMenu(page, more, suite, changed));
  const run = page.link({ page: "runs", suite: suite.id }, "button quiet", "Run");
  run.ariaLabel = `Run ${suite.name}`;
  const click = (/** @type {any} */ event) => event.target.closest("button") || page.go(place);
  let dwelling = 0;
  const readAhead = () => Promise.all([loadVega(page, page.signal), prefetch(page, suite.last_run)]).catch(() => {});
  const leave = () => clearTimeout(dwelling);
  const soon = () => {
    leave();
    if (place.page === "results" && suite.last_run !== null) dwelling = setTimeout(readAhead, DWELL_MILLISECONDS);
  };
  return make(
    "tr",
    "clickable",
    { click, pointerenter: soon, focusin: soon, pointerleave: leave, focusout: leave },
    cell(
      "suites-name",
      keyed(`open ${suite.id}`, page.link(place, "", name(suite.name))),
      suite.description && name(suite.description, "muted"),
    ),
    cell("", stateOf(suite)),
    cell("numeric", whole(suite.cases)),
    cell("", when(suite.last_started)),
    cell("numeric", make("strong", "", { title: "The share of cases that passed" }, percent(suite.last_result))),
    cell("", trendLine(suite.trend)),
    cell("numeric", !page.readOnly && div("row-actions", keyed(`run ${suite.id}`, run), keyed(`more ${suite.id}`, more))),
  );
}

/** @param {Page} page @param {any} suite @param {() => unknown} changed */
function deletedRow(page, suite, changed) {
  const ask = (/** @type {string} */ action) => page.ask(action, { suite: suite.id }).then(changed);
  const text = `“${suite.name}”, its file and all its runs will be removed from the workspace. This can't be undone.`;
  const erase = async () => (await confirmed(page, { title: "Erase for good?", text, yes: "Erase" })) && ask("suites.erase");
  return toolbar(
    span("", name(suite.name), span("muted", ` · ${counted(suite.cases, "case")} · deleted `, when(suite.saved))),
    page.button("Restore", () => ask("suites.restore"), { picture: "undo" }),
    page.button("Erase", erase, { picture: "trash" }),
  );
}

/** @param {Page} page @param {() => unknown} changed */
function nothingYet(page, changed) {
  if (page.readOnly) return emptyState("No results yet", "They appear here once someone runs a suite in this workspace.");
  return emptyState(
    "No suites yet",
    "Import a file of test utterances, or write your own with New suite. To look around first, add the demo.",
    page.button("Add the demo", () => page.ask("suites.add_demo").then(changed)),
  );
}
