/** What can be done to a suite as a whole. */

import { div } from "../../common/dom.js";
import { formDialog, openMenu } from "../dialogs.js";
import { bar, dropdown, field, problemList, textArea, textInput, tick } from "../kit.js";
import { HOME } from "../places.js";

/** @import { Page } from "../page.js" */

/** Several formats share a vendor. @type {Record<string, string>} */
const KINDS = {
  "nlu-batch": "JSON, which holds everything",
  "clu-project": "CLU project",
  "clu-utterances": "CLU utterances",
  "copilot-conversation-csv": "Copilot Studio conversations",
};

/** @param {Page} page @param {HTMLElement} opener @param {any} suite @param {(gone?: boolean) => unknown} changed */
export function suiteMenu(page, opener, suite, changed) {
  const ask = (/** @type {string} */ action) => page.ask(action, { suite: suite.id });
  async function duplicate() {
    const copy = await ask("suites.duplicate");
    await changed();
    page.shell.toast(`Made a copy of “${suite.name}”.`, page.link({ page: "cases", suite: copy }, "button", "Open it"));
  }
  async function remove() {
    await ask("suites.delete");
    await changed(true);
    const undo = page.button("Undo", () => ask("suites.restore").then(() => page.go(HOME)));
    page.shell.toast(`Deleted “${suite.name}” and its runs.`, undo);
    undo.focus();
  }
  openMenu(page, opener, [
    ["Rename or describe…", async () => (await retitle(page, suite)) && changed()],
    ["Duplicate", duplicate],
    ["Download…", () => download(page, suite)],
    ["Delete", remove, "wrong"],
  ]);
}

/** @param {string} name @param {string} description */
function titleFields(name, description) {
  const boxes = { name: textInput(name, { required: "", maxlength: 200 }), description: textArea(description) };
  return { ...boxes, body: [field("Name", boxes.name), field("Description", boxes.description)] };
}

/** @param {Page} page */
export async function newSuite(page) {
  const { name, description, body } = titleFields("", "");
  const intents = tick("Intents and entities", true, { type: "radio", name: "tests" });
  const answers = tick("An agent's answers", false, { type: "radio", name: "tests" });
  const kind = Object.assign(div("field", div("label", "It tests"), intents.element, answers.element), { role: "radiogroup" });
  let suite = 0;
  async function submit() {
    const given = { name: name.value, description: description.value, tests_answers: answers.input.checked };
    suite = await page.ask("suites.create", given);
  }
  if (await formDialog(page, { title: "New suite", body: [...body, kind], yes: "Create", submit })) {
    await page.go({ page: "cases", suite });
  }
}

/** @param {Page} page @param {any} suite */
function retitle(page, suite) {
  const { name, description, body } = titleFields(suite.name, suite.description);
  const changes = () => Object.entries({ name, description }).filter(([key, box]) => box.value !== suite[key]);
  const submit = () =>
    page.ask("suites.retitle", { suite: suite.id, ...Object.fromEntries(changes().map(([key, box]) => [key, box.value])) });
  return formDialog(page, { title: "Rename or describe", body, yes: "Save", submit });
}

/** @param {Page} page @param {any} suite */
async function download(page, suite) {
  /** @type {[string, string][]} */
  const options = (await page.ask("suites.formats")).map((/** @type {any} */ { name, title, extension }) => [
    name,
    `${KINDS[name] ?? title} (${extension})`,
  ]);
  if (suite.file) options.unshift(["", `The imported file, without later edits (${suite.file})`]);
  const format = dropdown(options);
  /** @type {any} */
  let outcome = null;
  async function submit() {
    if (!format.value) return page.download("suites.original", { suite: suite.id });
    outcome = await page.ask("suites.prepare", { suite: suite.id, format: format.value });
  }
  await formDialog(page, { title: `Download “${suite.name}”`, body: [field("As", format)], yes: "Download", submit });
  if (!outcome) return;
  if (outcome.problems.length) {
    const title = outcome.loses ? "This format can't hold the whole suite" : "This format changes the suite a little";
    const body = [bar(outcome.loses ? "wrong" : "warning", problemList(outcome.problems, outcome.unlisted))];
    if (!(await formDialog(page, { title, body, yes: "Download anyway" }))) return;
  }
  await page.download("suites.prepared");
}
