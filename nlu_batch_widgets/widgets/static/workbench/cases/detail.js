/** The open case. Its controls are made once, so that a reply from the kernel never interrupts typing. */

import { button, div, fill, iconButton, make, name, span } from "../../common/dom.js";
import { whole } from "../../common/format.js";
import { formDialog } from "../dialogs.js";
import { field, keyed, redraw, textInput, toolbar } from "../kit.js";
import { answerControls, chainControl, contextControls, elements, flagControl, intentsControl, lead, section, textControl } from "./controls.js";
import { labeller } from "./labels.js";
import { whenChanged } from "./session.js";
import { stateBadge } from "./table.js";

/** @import { Control } from "./controls.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function caseDetail(session) {
  const { page } = session;

  /** @param {string[]} lost */
  function sayLost(lost) {
    if (lost.length) page.shell.toast(`The new wording has no clear place for ${lost.join(", ")}. Label it again, or undo.`);
  }

  /** Make a control hand in its fields when it is left. Escape takes the typing back. @param {Control} control */
  function live(control) {
    /** @type {any} The case as the control shows it. */
    let seen;
    let keystrokes = 0;
    let handedIn = 0;
    const isTyping = () => keystrokes > handedIn;
    /** @param {any} record */
    function show(record) {
      if (!isTyping() || record.id !== seen?.id) {
        control.show((seen = record));
        handedIn = keystrokes;
      }
    }
    async function commit() {
      const [fields, upTo, { id }] = [control.read(), keystrokes, seen];
      await session.edit("change", () => ({ cases: [id], fields, seen: seen.id === id ? seen : null }), (lost) => {
        handedIn = Math.max(handedIn, upTo);
        sayLost(lost);
      });
      // Typing has gone on, and now starts from what was just handed in.
      if (isTyping() && session.view.case?.id === id) seen = session.view.case;
    }
    function reset() {
      handedIn = keystrokes;
      if (session.view.case) show(session.view.case);
    }
    let sent = 0;
    const left = () => isTyping() && sent < (sent = keystrokes) && page.attempt(commit);
    control.element.addEventListener("input", () => keystrokes++);
    control.element.addEventListener("change", left);
    control.element.addEventListener("focusout", left);
    control.element.addEventListener("keydown", (event) => event.key === "Escape" && reset());
    session.inputs.add({ ofCase: true, isTyping, commit, reset });
    return { ...control, show };
  }

  const wording = live(textControl("text", "Utterance"));
  const intents = live(intentsControl(session));
  const complete = live(flagControl("fully_labelled", "All its entities are labelled, so any other is a mistake"));
  const context = [...contextControls(session), chainControl("traits", "Traits", "First > Second")].map(live);
  const answers = answerControls(session).map(live);
  const labels = labeller(session, (fields, seen) => session.edit("change", { cases: [seen.id], fields, seen }));
  const head = div("cases-panel-head");
  const turns = div("stack");
  const columns = make("dl", "cases-columns");
  const contextPart = section("Parent intent, entity order and traits", ...elements(context));
  const answerPart = section("Answer", ...elements(answers));
  const turnsPart = section("Conversation", turns);
  const fields = make("fieldset", "stack", {}, ...elements([wording, intents]), labels.element, complete.element, contextPart, answerPart, turnsPart, columns);

  const drawHead = whenChanged((/** @type {any} */ { id, number, state }) => {
    const isDeleted = state === "deleted";
    const toggle = () => session.edit(isDeleted ? "restore" : "remove", { cases: [id] });
    redraw(
      head,
      toolbar(
        div("cases-line", make("strong", "", {}, `Case ${whole(number)}`), stateBadge(state)),
        keyed("delete", page.button(isDeleted ? "Restore" : "Delete", toggle, { picture: isDeleted ? "undo" : "trash" })),
        keyed("close", iconButton("cross", "Close the case", () => page.attempt(() => session.open(null)))),
      ),
    );
  });

  const drawTurns = whenChanged((/** @type {any} */ { id, all }) => {
    const items = all.map((/** @type {any} */ turn) => {
      const link = keyed(turn.id, button("cases-turn", () => page.attempt(() => session.open(turn.id, true)), name(turn.text)));
      return make("li", "", { "aria-current": turn.id === id, "data-state": turn.state }, link);
    });
    const about = items.length ? "The turns are asked in this order, in one conversation." : "This case is asked by itself.";
    const list = items.length > 0 && make("ol", "cases-turns", {}, ...items);
    redraw(turns, span("note", about), list, div("", keyed("add", page.button("Add a turn", () => addTurn(session, id), { picture: "plus" }))));
  });

  const unfold = whenChanged(() => {
    const { case: record, tests_answers } = session.view;
    contextPart.open ||= [record.parent_intents, record.entity_order, record.traits].some((names) => names.length);
    answerPart.open ||= tests_answers;
    if (session.isOfAnswers) lead(answerPart, wording.element);
    turnsPart.open ||= record.conversation !== null;
  });

  function show() {
    const record = session.view.case;
    for (const control of [wording, intents, complete, labels, ...context, ...answers]) control.show(record);
    fields.disabled = record.state === "deleted";
    fields.inert = fields.disabled;
    drawHead(record);
    drawTurns({ id: record.id, all: session.view.turns });
    unfold(record.id);
    const facts = [...record.columns, ...(record.source_passage ? [["Source passage", record.source_passage]] : [])];
    fill(columns, ...facts.flatMap(([title, text]) => [make("dt", "label", {}, title), make("dd", "", { dir: "auto" }, text)]));
  }

  const element = make("section", "card stack cases-panel", { "aria-label": "Case" }, head, fields);
  return { element, show, focus: () => wording.element.querySelector("textarea")?.focus({ preventScroll: true }) };
}

/** @param {Session} session @param {string} id */
function addTurn(session, id) {
  const text = textInput("", { required: "" });
  const submit = () => session.edit("add_turn", { case: id, text: text.value }, ([added]) => Boolean((session.opened = added)));
  return formDialog(session.page, { title: "Add a turn", body: [field("What the user says next", text)], yes: "Add", submit });
}
