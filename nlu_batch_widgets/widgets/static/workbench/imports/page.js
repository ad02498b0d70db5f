/** Importing files. Nothing is stored until the reader presses Import. */

import { div, emptyState, make } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { acceptDrops, chooseFiles } from "../files.js";
import { card, heading, toolbar } from "../kit.js";
import { FileCard } from "./card.js";

/** @import { Page } from "../page.js" */
/** @import { Place } from "../places.js" */
/** @import { Tray } from "./card.js" */
/** @typedef {{suite: number, run: number | null, card: FileCard}} Stored */

const FORMATS = "CSV, Excel, JSON, an FAQ in Word, Kore.ai, LUIS, CLU, Rasa, Dialogflow or Copilot Studio, or a bot's recorded results. Up to 100 MB each.";

/** `page.handed` may have `files`, and `then`: the place to go to afterwards, which is handed `imported`, the suites' ids.
 * @param {Page} page */
export async function importsPage(page) {
  /** @type {FileCard[]} */
  let cards = [];
  /** @type {Stored[]} */
  const stored = [];
  let storing = false;
  let queue = Promise.resolve();

  const choose = async () => add(await chooseFiles());
  const more = page.button("Add files", choose, { picture: "plus" });
  const accept = page.button("Import", storeAll, { kind: "primary" });
  const waiting = make("span", "muted", { role: "status" });
  const first = page.button("Choose files", choose, { kind: "primary", picture: "upload" });
  const empty = card(emptyState("Drop your files here", "Tests and training data can come together.", div("note", FORMATS), first));
  const list = div("stack");
  const top = toolbar(heading("Import", "See how each file was read. Nothing is stored until you import it."), waiting, more, accept);
  top.classList.add("nbw-imports-top");
  page.element.append(top, empty, list);

  /** @type {Tray} */
  const tray = {
    suites: [],
    // One file at a time, so that several large ones never need their working memory at once.
    inTurn: (work) => void (queue = queue.then(work)),
    changed,
    remove(gone) {
      if (storing) return;
      drop(gone);
      changed();
      (cards.length ? more : first).focus();
    },
  };

  /** @param {FileCard} gone */
  function drop(gone) {
    gone.discard();
    cards = cards.filter((each) => each !== gone);
  }

  /** @param {File[]} files */
  function add(files) {
    if (storing || !files.length) return;
    // A file that is chosen again has been mended, and takes the place of its earlier self.
    cards.filter((each) => !each.busy && !each.ready && files.some((file) => file.name === each.fileName)).forEach(drop);
    const added = files.map((file) => new FileCard(page, file, tray));
    cards.push(...added);
    list.append(...added.map((each) => each.element));
    changed();
    accept.focus({ preventScroll: true });
    if (cards.length > added.length) added[0].element.scrollIntoView({ block: "nearest" });
  }

  function changed() {
    const ready = cards.filter((each) => each.ready).length;
    const busy = cards.some((each) => each.busy);
    const held = cards.length - ready;
    empty.hidden = cards.length > 0;
    more.hidden = accept.hidden = !cards.length;
    accept.ariaDisabled = String(busy || !ready);
    accept.textContent = cards.length < 2 || busy || !ready ? "Import" : `Import ${held ? `${ready} of ${cards.length} files` : counted(ready, "file")}`;
    waiting.textContent = held && !busy ? `${counted(held, "file")} ${held > 1 ? "need" : "needs"} your attention` : "";
  }

  async function storeAll() {
    storing = list.inert = true;
    for (const each of cards.filter((one) => one.ready)) {
      const ids = !page.signal.aborted && (await each.store());
      if (!ids) continue;
      stored.push({ ...ids, card: each });
      drop(each);
    }
    storing = list.inert = false;
    if (page.signal.aborted) return;
    if (stored.length) page.shell.toast(`Imported ${stored.length > 1 ? counted(stored.length, "file") : stored[0].card.fileName}.`);
    if (!cards.length) return goOn(page, stored);
    changed();
    await readSuites();
  }

  const readSuites = async () => void (tray.suites = (await page.ask("suites.listing")).suites);
  const forget = () => page.ask("imports.discard", {}, { quiet: true });

  page.unsaved = () => cards.some((each) => each.busy || each.found?.suite || Object.keys(each.choices).length > 0);
  page.signal.addEventListener("abort", forget);
  acceptDrops(page.element, add);
  // In a notebook the kernel outlives a reload, and may still hold what was uploaded before it.
  const prepared = Promise.all([forget(), readSuites()]);
  tray.inTurn(() => prepared.then(() => {}, () => {}));
  changed();
  add(page.handed?.files ?? []);
  await prepared;
}

/** Go back to the page that asked, or to any results, or else to the file that is least like training data.
 * @param {Page} page @param {Stored[]} stored */
async function goOn(page, stored) {
  const trains = (/** @type {Stored} */ each) => each.card.found?.trains ?? 0;
  const size = (/** @type {Stored} */ each) => each.card.found?.suite?.cases ?? 0;
  const ranked = stored.toSorted((one, other) => trains(one) - trains(other) || size(one) - size(other));
  const [tests, training] = [ranked[0], ranked[ranked.length - 1]];
  const results = stored.find((each) => each.run !== null);
  /** @type {Place | undefined} */
  const back = page.handed?.then;
  const own = { page: tests.card.found?.suite?.can_be_scored ? "runs" : "cases", suite: tests.suite };
  const place = back ?? (results ? { page: "results", suite: results.suite, run: results.run } : own);
  if (place.page === "runs" && place.suite !== training.suite && (back || (stored.length === 2 && trains(training) > 0))) {
    await page.ask("imports.pair", { suite: place.suite, train: training.suite, built_in: Boolean(back) });
  }
  await page.go(place, { imported: stored.map((each) => each.suite), finished: true });
}
