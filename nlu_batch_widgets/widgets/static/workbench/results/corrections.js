/** Carries out the corrections that the Explorer's table asks for, one after another. */

import { div, make } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { formDialog } from "../dialogs.js";
import { field, textInput } from "../kit.js";

/** @import { Correction } from "../../explorer/types.js" */
/** @import { Page } from "../page.js" */
/** @import { View } from "./page.js" */

const LONGEST_QUOTE = 50;

/** @param {Page} page @param {(view: View) => unknown} rescored Called when a view shows another run, or new figures. */
export function corrector(page, rescored) {
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {Set<string>} */
  const waiting = new Set();

  /**
   * The first correction makes a new run, so each asks which run it is for only when its turn comes.
   * @param {View} view @param {string} action @param {object} given
   */
  function inTurn(view, action, given) {
    view.correcting++;
    const work = queue.then(async () => {
      try {
        const run = await page.ask(action, { run: view.run, ...given });
        Object.assign(view, { run: run.id, stamp: run.stamp, undoable: run.undoable });
        return run;
      } finally {
        view.correcting--;
        rescored(view);
      }
    });
    queue = work.catch(() => {});
    return work;
  }

  /** The reader is far down the page, so news comes to them. @param {Error} error */
  const refused = (error) => page.shell.toast(error.message);

  /** @param {View} view */
  const undo = (view) => inTurn(view, "results.undo", {}).then(() => page.shell.toast("The correction is undone."), refused);

  /** @param {View} view @param {Correction} correction @param {string | null} intent */
  async function save(view, { id, accept, text }, intent) {
    const run = await inTurn(view, "results.correct", { case: id, accept: intent === null ? accept : null, intent });
    const quote = [...text].length > LONGEST_QUOTE ? `${[...text].slice(0, LONGEST_QUOTE).join("")}…` : text;
    const unasked = run.total - run.asked;
    const lacks = unasked ? ` The bot has not been asked ${counted(unasked, "case")} of that revision.` : "";
    const message = `“${quote}” now expects ${intent ?? `the bot's ${accept}`}, in revision ${run.revision}.${lacks}`;
    if (!page.signal.aborted) page.shell.toast(message, page.button("Undo", () => undo(view), { kind: "quiet" }));
  }

  /** @param {View} view @param {Correction} correction */
  async function choose(view, correction) {
    await queue;
    /** @type {string[]} */
    const names = await page.ask("results.intents", { run: view.run });
    const list = make("datalist", "", { id: `nbw-intents-${view.model}` }, ...names.map((name) => new Option(name)));
    const input = textInput("", { list: list.id, required: "", pattern: ".*\\S.*", autocomplete: "off", placeholder: "Choose, or type a name" });
    const hint = `It expects ${correction.expected ?? "nothing"} now, and the bot said ${correction.predicted ?? "nothing"}.`;
    const body = [div("results-quote", make("bdi", "", {}, correction.text)), field("Expected intent", input, hint), list];
    await formDialog(page, { title: "Correct the intent", body, yes: "Save and rescore", submit: () => save(view, correction, input.value.trim()) });
  }

  /** @param {View} view @param {CustomEvent<Correction>} event */
  async function correct(view, { detail, target }) {
    const key = `${detail.id} ${detail.accept}`;
    if (waiting.has(key)) return;
    waiting.add(key);
    const row = detail.accept ? /** @type {Element} */ (target).closest("tr") : null;
    row?.toggleAttribute("data-saving", true);
    await (detail.accept ? save(view, detail, detail.accept === "intent" ? detail.predicted : null) : choose(view, detail)).catch(refused);
    row?.toggleAttribute("data-saving", false);
    waiting.delete(key);
  }

  return { correct, undo };
}
