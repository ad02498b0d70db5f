/** The controls for a case's fields. Each shows a record, and reads back the fields that it stands for. */

import { button, div, fill, make, span } from "../../common/dom.js";
import { dropdown, field, textArea, textInput, tick } from "../kit.js";
import { whenChanged } from "./session.js";

/** @import { Session } from "./session.js" */
/** @typedef {{element: HTMLElement, show: (record: any) => void, read: () => Record<string, any>}} Control */

const KINDS = /** @type {const} */ (["intents", "entities", "roles", "capabilities"]);
const MOST_INTENTS = 3;

/** The id of the list of names to suggest. @param {Session} session @param {(typeof KINDS)[number]} kind */
export const listOf = (session, kind) => `nbw-${session.visit}-${kind}`;

/** @param {Session} session */
export function suggestions(session) {
  const lists = KINDS.map((kind) => {
    const list = make("datalist", "", { id: listOf(session, kind) });
    const show = whenChanged((/** @type {string[]} */ names) => fill(list, ...names.map((name) => new Option("", name))));
    return { list, show: () => show(session.names(kind)) };
  });
  return { element: make("div", "", { hidden: "" }, ...lists.map(({ list }) => list)), show: () => lists.forEach(({ show }) => show()) };
}

/** @param {string} name @param {string} label @param {number} rows @returns {Control} */
export function textControl(name, label, rows = 2) {
  const input = textArea("", { rows });
  return { element: field(label, input), show: (record) => (input.value = record[name] ?? ""), read: () => ({ [name]: input.value }) };
}

/** @param {string} name @param {string} label @param {string} placeholder @returns {Control} */
function linesControl(name, label, placeholder) {
  const input = textArea("", { rows: 2, placeholder });
  return {
    element: field(label, input),
    show: (record) => (input.value = (record[name] ?? []).join("\n")),
    read: () => ({ [name]: input.value.split("\n") }),
  };
}

/** @param {string} name @param {string} label @param {string} placeholder @param {string | null} list @returns {Control} */
export function chainControl(name, label, placeholder, list = null) {
  const input = textInput("", { placeholder, list });
  return {
    element: field(label, input),
    show: (record) => (input.value = (record[name] ?? []).join(" > ")),
    read: () => ({ [name]: input.value.split(">") }),
  };
}

/** @param {string} name @param {string} label @returns {Control} */
export function flagControl(name, label) {
  const { input, element } = tick(label, false);
  return { element, show: (record) => (input.checked = Boolean(record[name])), read: () => ({ [name]: input.checked }) };
}

/** @param {Session} session @returns {Control} */
export function intentsControl(session) {
  const list = listOf(session, "intents");
  const inputs = Array.from({ length: MOST_INTENTS }, (_, place) =>
    textInput("", { list, placeholder: place ? "or…" : "Not labelled", "aria-label": place ? `Acceptable intent ${place + 1}` : "Intent" }),
  );
  /** @type {string[]} A file may accept more intents than there are boxes. */
  let beyond = [];
  const rest = span("note");
  /** @param {string[]} names */
  function put(names) {
    inputs.forEach((input, place) => (input.value = names[place] ?? ""));
    beyond = names.slice(MOST_INTENTS);
    rest.textContent = beyond.length ? `Also accepted: ${beyond.join(", ")}` : "";
  }
  const none = button("button", () => {
    put(session.view.names.no_intent.slice(0, 1));
    for (const type of ["input", "change"]) inputs[0].dispatchEvent(new Event(type, { bubbles: true }));
  }, "No intent");
  none.title = "The bot should recognise no intent here";
  return {
    element: div("field", span("label", "Expected intent"), div("cases-line", inputs[0], none), div("cases-line", ...inputs.slice(1)), rest),
    show: (record) => put([record.intent, ...(record.other_intents ?? [])]),
    read() {
      const [intent = null, ...other_intents] = [...new Set([...inputs.map((input) => input.value.trim()), ...beyond])].filter(Boolean);
      return { intent, other_intents };
    },
  };
}

/** @param {Session} session @returns {Control[]} */
export const contextControls = (session) => [
  chainControl("parent_intents", "Parent intent", "None", listOf(session, "intents")),
  chainControl("entity_order", "Entity order", "First > Second"),
];

/** @param {Session} session @param {string} label @param {string} hint @returns {Control} */
export function methodsControl(session, label, hint) {
  const rows = session.methods.map(({ name, title, score }) => {
    const box = tick(title, false);
    const limits = { type: "number", min: 0, max: 100, step: "any", placeholder: score, "aria-label": `Pass score of ${title}` };
    const setting =
      name === "keyword_match"
        ? dropdown([["", "All keywords"], ["any", "Any keyword"]], "", { "aria-label": "Keywords needed" })
        : score !== null && textInput("", limits);
    if (setting) setting.addEventListener("input", () => (box.input.checked = true));
    return { name, box, setting, element: div("cases-method", box.element, score !== null && span("note", "Pass score"), setting) };
  });
  return {
    element: make("div", "field", { role: "group", "aria-label": label }, span("label", label), ...rows.map((row) => row.element), span("note", hint)),
    show(record) {
      const chosen = new Map((record.methods ?? []).map((/** @type {string} */ text) => text.split(":")));
      for (const { name, box, setting } of rows) {
        box.input.checked = chosen.has(name);
        if (setting) setting.value = chosen.get(name) ?? "";
      }
    },
    read: () => ({
      methods: rows.filter(({ box }) => box.input.checked).map(({ name, setting }) => (setting && setting.value ? `${name}:${setting.value}` : name)),
    }),
  };
}

/** @param {Session} session @returns {Control} */
function capabilitiesControl(session) {
  const lines = linesControl("expected_capabilities", "Expected capabilities", "Tools or topics, one a line");
  const input = /** @type {HTMLTextAreaElement} */ (lines.element.querySelector("textarea"));
  const known = dropdown([], null, { "aria-label": "Add a known capability" });
  known.addEventListener("input", () => (input.value = `${input.value.trim()}\n${known.value}`.trim()));
  known.addEventListener("change", () => (known.value = ""));
  /** @param {any} record */
  function show(record) {
    lines.show(record);
    fill(known, new Option("Add a known one…", ""), ...session.names("capabilities").map((name) => new Option(name, name)));
    known.hidden = known.length < 2;
  }
  return { element: div("field", lines.element, known), show, read: lines.read };
}

/** @param {Session} session @returns {Control[]} */
export const answerControls = (session) => [
  textControl("expected_response", "Expected answer", 3),
  linesControl("keywords", "Keywords", "One a line. Write refund{or}credit to accept either."),
  capabilitiesControl(session),
  methodsControl(session, "Test methods", "With none ticked, the suite's own methods apply."),
];

/** A part of a form that folds away. @param {string} title @param {import("../../common/dom.js").Child[]} children */
export const section = (title, ...children) => make("details", "cases-section", {}, make("summary", "", {}, title), div("stack", ...children));

/** Unfold the answer's part of a form, and put it straight after the utterance.
 * @param {HTMLDetailsElement} part @param {HTMLElement} utterance */
export function lead(part, utterance) {
  part.open = true;
  part.classList.add("nbw-cases-leading");
  utterance.after(part);
}

/** @param {Control[]} controls */
export const elements = (controls) => controls.map(({ element }) => element);
