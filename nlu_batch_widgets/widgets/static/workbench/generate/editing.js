/** The form in which a suggestion is corrected before it joins the suite. */

import { div, span } from "../../common/dom.js";
import { covered } from "../cases/words.js";
import { formDialog } from "../dialogs.js";
import { field, textArea, textInput, tick } from "../kit.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page @param {any} row */
export function editSuggestion(page, row) {
  const text = textArea(row.text, { required: "" });
  const expected = row.is_question ? textArea(row.expected_response ?? "", { rows: 4 }) : textInput(row.intent ?? "", { required: "" });
  /** @type {any[]} */
  const labels = row.entities;
  const ticks = labels.map((label) => tick(`${label.name}: “${covered(row.text, label)}”`, true));

  async function submit() {
    const fields = { text: text.value.trim(), [row.is_question ? "expected_response" : "intent"]: expected.value };
    const kept = labels.filter((_, place) => ticks[place].input.checked);
    const lost = await page.ask("generate.edit", { suite: page.place.suite, id: row.id, fields, labels: kept.length < labels.length ? kept : null });
    if (lost.length) page.shell.toast(`The new wording has no place for the label ${lost.join(", ")}. Label it under Cases once it is added.`);
  }

  const body = [
    field(row.is_question ? "Question" : "Utterance", text),
    field(row.is_question ? "Expected answer" : "Intent", expected),
    ticks.length > 0 && div("field", span("label", "Entity labels to keep"), ...ticks.map((each) => each.element)),
  ];
  return formDialog(page, { title: "Edit the suggestion", body, yes: "Save", submit });
}
