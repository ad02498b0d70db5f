/** What is not saved yet, and the buttons that act on all of it. */

import { div, make } from "../../common/dom.js";
import { whole } from "../../common/format.js";
import { confirmed } from "../dialogs.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function saveBar(session) {
  const { page } = session;
  const status = make("span", "muted", { role: "status" });

  async function save() {
    await session.commit();
    await session.edit("save", {}, () => session.selected.clear());
    await page.refreshSuite();
  }

  async function evaluate() {
    await save();
    if (!session.view.total) throw new Error("This suite has no cases to evaluate. Add some first.");
    await page.go({ page: "runs", suite: page.place.suite }, { start: true });
  }

  async function discard() {
    const question = { title: "Discard your changes?", text: "The suite goes back to how it was last saved.", yes: "Discard", no: "Keep editing" };
    if (!(await confirmed(page, question))) return;
    for (const input of session.inputs) input.reset();
    await session.edit("discard", {}, () => session.selected.clear());
  }

  const undo = page.button("Undo", () => session.edit("undo"), { picture: "undo" });
  const ofChanges = [page.button("Discard", discard), page.button("Save", save)];
  const run = page.button("Evaluate", evaluate, { kind: "primary", picture: "play" });
  run.title = "Save, and run the suite";

  function show() {
    const { changes, can_undo, has_changes } = session.view;
    const counts = Object.entries(changes).map(([state, count]) => `${whole(count)} ${state === "conflict" ? "in conflict" : state}`);
    const isTyping = [...session.inputs].some((input) => input.isTyping());
    const isUnsaved = has_changes || isTyping;
    status.textContent = isUnsaved ? ["Not saved", counts.join(", ")].filter(Boolean).join(": ") : "All saved";
    undo.ariaDisabled = String(!can_undo);
    for (const button of ofChanges) button.ariaDisabled = String(!isUnsaved && !can_undo);
  }

  return { element: div("cases-line cases-saving", status, undo, ...ofChanges, run), show };
}
