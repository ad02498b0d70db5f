/** The box for new cases, an utterance a line. What they expect is kept for the next lot. */

import { div, make, span } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { field, textArea, tick } from "../kit.js";
import { answerControls, contextControls, elements, intentsControl, lead, section } from "./controls.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session @param {() => void} clearFilters */
export function addBox(session, clearFilters) {
  const lines = textArea("", { rows: 6, placeholder: "One a line", input: count, keydown });
  const utterances = field("Utterances", lines);
  const intents = intentsControl(session);
  const context = contextControls(session);
  const answers = answerControls(session);
  const asTurns = tick("These lines are the turns of one conversation", false);
  const methodsPart = section("Test methods", ...elements(answers.slice(-1)));
  const answerPart = section("Answer", ...elements(answers.slice(0, -1)), asTurns.element, methodsPart);
  const add = session.page.button("Add", commit, { kind: "primary" });
  const texts = () => lines.value.split("\n").map((line) => line.trim()).filter(Boolean);
  let isNew = true;

  function count() {
    add.textContent = texts().length ? `Add ${counted(texts().length, "case")}` : "Add";
    add.ariaDisabled = String(!texts().length);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) add.click();
  }

  async function commit() {
    const sent = lines.value;
    const fields = Object.assign({}, ...[intents, ...context, ...answers].map((control) => control.read()));
    await session.edit("add", { texts: texts(), fields, as_turns: asTurns.input.checked }, () => {
      lines.value = lines.value.startsWith(sent) ? lines.value.slice(sent.length) : lines.value;
      // An answer belongs to its question, so it must not slip into the next one.
      for (const control of answers.slice(0, -1)) control.show({});
      count();
      clearFilters();
      session.pageNumber = Number.MAX_SAFE_INTEGER;
    });
    if (document.activeElement === add) lines.focus();
  }

  function reset() {
    lines.value = "";
    count();
  }

  function show() {
    if (!isNew) return;
    isNew = false;
    answerPart.open = session.view.tests_answers;
    if (session.isOfAnswers) lead(answerPart, utterances);
    for (const control of answers) control.show({});
  }

  count();
  session.inputs.add({ isTyping: () => texts().length > 0, commit, reset });
  const element = make(
    "section",
    "card stack cases-panel",
    { "aria-label": "Add cases" },
    make("strong", "", {}, "Add cases"),
    utterances,
    intents.element,
    section("Parent intent and entity order", ...elements(context)),
    answerPart,
    div("tools cases-adding", span("note", "To label entities, open a case once it is added."), add),
  );
  return { element, show, focus: () => lines.focus({ preventScroll: true }) };
}
