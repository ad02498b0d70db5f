/** What the successful utterances and the themes share: a table of questions, and making a suite of them. */

import { div, make, name, span } from "../../common/dom.js";
import { whole } from "../../common/format.js";
import { formDialog } from "../dialogs.js";
import { cell, field, grid, textInput } from "../kit.js";

/** @import { Child } from "../../common/dom.js" */
/** @import { Page } from "../page.js" */
/** @import { Question } from "./types.js" */

/** @param {Question[]} questions */
export function questionTable(questions) {
  const rows = questions.map(({ text, intent, count }) =>
    make("tr", "", {}, cell("", make("bdi", "", {}, text)), cell("", intent ? name(intent) : span("muted", "–")), cell("numeric", whole(count))),
  );
  return div("imports-table logs-questions", grid(["Utterance", "Bot's intent", ["Times said", "numeric"]], rows));
}

/** Ask how the suite is to be, store it, and link to it. The page stays, so that the log can give more suites.
 * @param {Page} page @param {HTMLElement} made Where the link goes.
 * @param {{title: string, cases: number, more?: Child[], action: string, given?: () => object}} suite */
export function suiteDialog(page, made, { title, cases, more = [], action, given }) {
  const called = textInput("", { maxlength: 200, placeholder: title });
  const limit = textInput("", { type: "number", min: 1, step: 1, placeholder: `All ${whole(cases)}` });
  async function submit() {
    const suite = await page.ask(action, { name: called.value, limit: limit.value ? Number(limit.value) : null, ...given?.() });
    const stored = await page.ask("suites.about", { suite });
    made.append(page.link({ page: "cases", suite }, "logs-made", "Open the suite ", name(stored.name)));
    page.shell.toast(`Made the suite ${stored.name}.`);
  }
  const body = [field("Name", called), ...more, field("Number of cases", limit, "The commonest come first.")];
  return formDialog(page, { title: "Make a suite", body, yes: "Make the suite", submit });
}
