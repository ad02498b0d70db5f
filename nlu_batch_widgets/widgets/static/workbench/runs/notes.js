/** A run's notes. */

import { whole } from "../../common/format.js";
import { formDialog } from "../dialogs.js";
import { field, keyed, textArea } from "../kit.js";

/** @import { Page } from "../page.js" */

export const LONGEST_NOTES = 1024;

/** @param {Page} page @param {() => {id: number, notes: string}} latest The run, as it stands now. @param {() => unknown} saved */
export function notesButton(page, latest, saved) {
  async function edit() {
    const run = latest();
    const input = textArea(run.notes, { maxlength: LONGEST_NOTES, rows: 5 });
    const body = [field("Notes", input, `What changed in the bot, say. Up to ${whole(LONGEST_NOTES)} characters.`)];
    const submit = () => input.value === run.notes || page.ask("runs.note", { run: run.id, notes: input.value });
    if (await formDialog(page, { title: `Notes on run ${run.id}`, body, yes: "Save notes", submit })) await saved();
  }
  return keyed("notes", page.button(latest().notes ? "Edit notes" : "Add notes", edit, { kind: "quiet", picture: "edit" }));
}
