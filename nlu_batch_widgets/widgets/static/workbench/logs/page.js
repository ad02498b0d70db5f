/** Suites from what a team already has: a conversation log, or the bot's training data. */

import { div, emptyState, make, name, span } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { acceptDrops, chooseFiles, uploadFile } from "../files.js";
import { bar, card, dropdown, heading, keyed, problemList, progressBar, redraw, toolbar } from "../kit.js";
import { logChoices } from "./choices.js";
import { questionTable, suiteDialog } from "./suites.js";
import { themesCard } from "./themes.js";

/** @import { Page } from "../page.js" */
/** @import { Choices, Log, Offers, Reading } from "./types.js" */

const PRIVACY = "CSV, JSON Lines or Excel, up to 100 MB. The file is never stored, and e-mail addresses and phone, card and account numbers are masked, as are evident names and postal addresses.";

/** @param {Page} page */
export async function logsPage(page) {
  const forget = () => Promise.all([page.ask("imports.discard", {}, { quiet: true }), page.ask("logs.forget", {}, { quiet: true })]);
  /** @type {Offers} */
  const offers = await page.ask("logs.offers");
  const progress = progressBar();
  const body = div("stack");
  let turn = 0;

  /** @param {File} file */
  const upload = (file) => uploadFile(page, file, page.signal, progress.show).finally(() => progress.show(null));

  /** @param {File[]} files */
  async function open([file]) {
    if (!file) return;
    turn++;
    redraw(body, empty);
    await forget();
    const id = await upload(file);
    /** @type {Choices} */
    let choices = {};
    let reading = Promise.resolve();
    /** One reading at a time, so that the kernel ends with the one that is shown. @param {Choices} change */
    function choose(change) {
      choices = { ...choices, ...change };
      const mine = ++turn;
      const read = async () => {
        if (mine !== turn) return;
        const found = await page.ask("logs.read", { file: id, ...choices });
        if (mine !== turn) return;
        const controls = logChoices(found, choices, choose);
        const isOpen = !found.log || Object.keys(choices).length > 0;
        const { log } = found;
        redraw(body, logCard(file.name, found, controls, isOpen), log && successfulCard(page, log, offers), log && themesCard(page, log, offers));
        another.hidden = false;
      };
      return (reading = reading.then(() => page.attempt(read)));
    }
    await choose({});
  }

  const pick = async () => open(await chooseFiles());
  const first = page.button("Choose a log", pick, { kind: "primary", picture: "upload" });
  const empty = card(emptyState("Drop a conversation log here", "Test what worked for real users, and see what they ask about.", div("note", PRIVACY), first));
  const another = Object.assign(page.button("Choose another log", pick, { picture: "upload" }), { hidden: true });
  const top = toolbar(heading("Logs", "Make suites from what users have said, and from what the bot was taught."), progress.element, another);
  body.append(empty);
  page.element.append(top, body, trainingCard(page, offers, upload));
  acceptDrops(page.element, (files) => page.attempt(() => open(files)));
  page.signal.addEventListener("abort", forget);
}

/** @param {string} fileName @param {Reading} found @param {HTMLElement} controls @param {boolean} isOpen */
function logCard(fileName, { log, refusal }, controls, isOpen) {
  const good = log?.successful == null ? "" : ` · ${whole(log.successful)} successful`;
  const facts = log && span("muted", `${counted(log.turns, "user turn")} · ${whole(log.distinct)} different${good}`);
  const lines = log ? [log.rule ?? "", log.masking, ...log.notes].filter(Boolean) : [];
  const summary = keyed("choices", make("summary", "", {}, "Columns, and what counts as a success"));
  return card(
    div(
      "stack",
      div("imports-title", make("h3", "", {}, name(fileName)), facts),
      refusal && bar("wrong", refusal),
      log && make("ul", "logs-account", {}, ...lines.map((line) => make("li", "", {}, line))),
      log && log.problems.length > 0 && bar("warning", problemList(log.problems, log.unlisted)),
      make("details", "imports-fold", { open: isOpen ? "" : null }, summary, controls),
    ),
  );
}

/** @param {Page} page @param {Log} log @param {Offers} offers */
function successfulCard(page, { offer }, offers) {
  const made = div("");
  const suite = { title: "Successful utterances", cases: offer.cases, action: "logs.store_successful" };
  const store = page.button(`Make a suite of ${counted(offer.cases, "case")}`, () => suiteDialog(page, made, suite), { kind: "primary" });
  const top = toolbar(heading("Successful utterances", offer.cases > 0 && offers.bots_own), made, offer.cases > 0 && store);
  const part = offer.cases > offer.preview.length && div("note", `The ${offer.preview.length} commonest of ${whole(offer.cases)}`);
  return card(div("stack", top, offer.cases > 0 && questionTable(offer.preview), part, ...offer.notes.map((note) => div("muted", note))));
}

/** @param {Page} page @param {Offers} offers @param {(file: File) => Promise<number>} upload */
function trainingCard(page, offers, upload) {
  const run = (/** @type {number} */ suite) => page.go({ page: "runs", suite });
  async function fromFile() {
    const [chosen] = await chooseFiles();
    if (!chosen) return;
    const file = await upload(chosen);
    await run(await page.ask("logs.from_training", { file }).finally(() => page.ask("imports.discard", { file })));
  }
  const target = dropdown(offers.targets.map((each) => [each, each]), null, { "aria-label": "Bot" });
  const fromTarget = page.button("Use its training data", async () => run(await page.ask("logs.from_target", { target: target.value })));
  const ways = div("logs-ways", offers.targets.length > 0 && target, offers.targets.length > 0 && fromTarget, page.button("Choose a training file", fromFile, { picture: "upload" }));
  return card(div("stack", heading("Training utterances as a suite", offers.recall_only), ways));
}
