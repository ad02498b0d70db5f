/** The line above the Explorer: which run this is, its notes, and what can be done with it. */

import { make, name, span } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { openMenu } from "../dialogs.js";
import { keyed, when } from "../kit.js";
import { notesButton } from "../runs/notes.js";

/** @import { Page } from "../page.js" */

/** @type {Record<string, string>} A kind that is not named here is listed by its ending. */
const REPORTS = { ".csv": "CSV report", ".xlsx": "Excel report", ".html": "HTML report", ".xml": "JUnit report", ".md": "Markdown report" };

/**
 * @param {Page} page @param {any} run
 * @param {{newest: number, undoable: boolean, open: (run: number) => unknown, undo: () => unknown, refresh: () => unknown, reread: () => unknown, gates: HTMLElement | false, steps: HTMLElement | false}} context
 */
export function runTools(page, run, { newest, undoable, open, undo, refresh, reread, gates, steps }) {
  /** @param {string} key @param {Parameters<Page["button"]>} given */
  const control = (key, ...given) => keyed(key, page.button(...given));
  const writes = !page.readOnly;
  const retry = async () => {
    await page.ask("runs.resume", { run: run.id, retry_errors: true });
    await refresh();
  };
  const ofSuite = page.place.page === "history" && run.suite_id !== null;
  const about = span(
    "results-about",
    make("h2", "", {}, `Run ${run.id}`),
    span("muted", when(run.started)),
    ofSuite && page.link({ page: "results", suite: run.suite_id, run: run.id }, "", name(run.suite)),
    run.rescored_from && control("source", `Rescored from run ${run.rescored_from}`, () => open(run.rescored_from), { kind: "quiet" }),
    run.train && name(`Learned from ${run.train}`, "muted"),
    run.notes && name(run.notes, "results-notes"),
    writes && run.whole && notesButton(page, () => run, refresh),
  );
  return [
    about,
    newest !== run.id && control("newest", `Go to the newest, run ${newest}`, () => open(newest), { kind: "quiet" }),
    run.status === "running" && control("reread", "Show the latest answers", reread),
    undoable && control("undo", "Undo correction", undo, { picture: "undo" }),
    writes && run.whole && run.errors > 0 && run.resumable && control("retry", `Retry ${counted(run.errors, "error")}`, retry),
    gates,
    steps,
    control("download", run.whole ? "Download report" : "Download run", (button) => downloads(page, button, run), { picture: "download" }),
  ];
}

/** @param {Page} page @param {HTMLElement} opener @param {any} run */
async function downloads(page, opener, run) {
  /** @type {string[]} */
  const kinds = run.whole ? await page.ask("results.kinds") : [];
  /** @param {string} title @param {string} kind @returns {[string, () => unknown]} */
  const choice = (title, kind) => [`${title} (${kind})`, () => page.download("results.download", { run: run.id, kind })];
  const why = () => page.shell.toast("A report of an unfinished run would pass for the whole. Let the run finish, or resume it.");
  openMenu(page, opener, [
    ...kinds.map((kind) => choice(REPORTS[kind] ?? "Report", kind)),
    !run.whole && ["No report: the run is unfinished", why, "muted"],
    choice("Saved run", ".nlurun"),
  ]);
}
