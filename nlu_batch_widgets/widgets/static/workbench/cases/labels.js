/** A case's entity labels: the words to pick from, the form for one label, and the list. */

import { button, div, fill, iconButton, make, name, span } from "../../common/dom.js";
import { dropdown, field, keyed, redraw, textInput } from "../kit.js";
import { listOf } from "./controls.js";
import { whenChanged } from "./session.js";
import { colourOf, covered, wordPicker } from "./words.js";

/** @import { Session } from "./session.js" */

/** A label in words. @param {string} text @param {any} label */
export function labelFacts(text, label) {
  return [
    label.start !== null && `“${covered(text, label)}”`,
    label.value !== null && `value ${[label.value, ...label.other_values].join(" or ")}`,
    label.role && `role ${label.role}`,
    label.group && `group ${label.group}`,
    label.parent && `part of ${label.parent}`,
  ].filter(Boolean).join(" · ");
}

/** @param {any} outer @param {any} inner */
const holds = (outer, inner) => outer !== inner && outer.start !== null && inner.start !== null && outer.start <= inner.start && inner.end <= outer.end;

/** @param {Session} session @param {(fields: object, seen: any) => Promise<unknown>} change */
export function labeller(session, change) {
  /** @type {any} */
  let record;
  /** @type {{label: any, seen: any} | null} The label in the form, and the case as it was when that opened. */
  let draft = null;
  let typed = false;
  const picker = wordPicker((stretch) => begin(stretch));
  const entity = textInput("", { list: listOf(session, "entities"), required: "" });
  const value = textInput();
  const role = textInput("", { list: listOf(session, "roles"), placeholder: "Optional" });
  const parent = dropdown([]);
  const parentField = field("Part of", parent);
  const title = make("strong", "", { dir: "auto" });
  const accept = make("button", "button primary", { type: "submit" });
  const form = make(
    "form",
    "stack cases-label-form",
    { hidden: "", submit, input: () => (typed = true), keydown: (event) => event.key === "Escape" && close() },
    title,
    div("cases-line", field("Entity", entity), field("Value", value), field("Role", role)),
    parentField,
    div("dialog-buttons", button("button", close, "Cancel"), accept),
  );
  const list = div("cases-labels");
  const hint = span("note", "Click or drag over words to label them, with Alt for part of a word. Keys: arrows, Shift, Enter.");

  /** @param {any} label */
  function begin(label) {
    const isNew = !record.entities.includes(label);
    // Picking other words keeps what has been typed for a new label.
    if (!(isNew && typed)) [entity.value, value.value, role.value] = [label.name ?? "", label.value ?? "", label.role ?? ""];
    draft = { label, seen: record };
    const isPlaced = label.start !== null;
    const outer = record.entities.filter((/** @type {any} */ each) => holds(each, label)).map((/** @type {any} */ each) => each.name);
    const parents = [...new Set([label.parent, ...outer])].filter(Boolean);
    fill(parent, new Option("No other label", ""), ...parents.map((each) => new Option(each, each, false, each === label.parent)));
    parentField.hidden = !parents.length;
    title.textContent = isPlaced ? `“${covered(record.text, label)}”` : "A value, wherever it is said";
    value.placeholder = isPlaced ? "As written" : "";
    value.required = !isPlaced;
    accept.textContent = isNew ? "Add label" : "Change label";
    form.hidden = false;
    picker.show(record, isPlaced ? label : null);
    entity.focus();
  }

  function close() {
    const hadFocus = form.contains(document.activeElement);
    [draft, typed, form.hidden] = [null, false, true];
    picker.show(record, null);
    if (hadFocus) picker.element.focus();
  }

  async function commit() {
    if (!draft) return;
    const { label, seen } = draft;
    const made = { ...label, name: entity.value, value: value.value, role: role.value, parent: parent.value };
    const labels = seen.entities;
    await change({ entities: labels.includes(label) ? labels.with(labels.indexOf(label), made) : [...labels, made] }, seen);
    close();
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    session.page.attempt(commit);
  }

  /** @param {any} gone */
  function remove(gone) {
    const others = record.entities.filter((/** @type {any} */ label) => label !== gone);
    const freed = (/** @type {any} */ label) => (label.parent === gone.name && holds(gone, label) ? { ...label, parent: null } : label);
    close();
    picker.element.focus();
    session.page.attempt(() => change({ entities: others.map(freed) }, record));
  }

  /** @param {any} label @param {number} place */
  function row(label, place) {
    const dot = span("cases-dot");
    dot.style.background = colourOf(label.name);
    return div(
      "cases-label",
      dot,
      make("strong", "", {}, name(label.name)),
      name(labelFacts(record.text, label), "muted"),
      keyed(`change ${place}`, iconButton("edit", `Change the label ${label.name}`, () => begin(label))),
      iconButton("cross", `Remove the label ${label.name}`, () => remove(label)),
    );
  }

  const draw = whenChanged((/** @type {any} */ wording) => {
    const isOtherCase = wording.id !== record?.id;
    record = wording;
    if (isOtherCase || !typed) close();
    else picker.show(record, null);
    redraw(list, ...record.entities.map(row));
  });
  const unplaced = button("button quiet", () => begin({ start: null, end: null }), "Expect a value without marking words");
  session.inputs.add({ ofCase: true, isTyping: () => typed, commit, reset: () => record && close() });
  return {
    element: div("field", span("label", "Entities"), picker.element, picker.spoken, hint, form, list, div("", unplaced)),
    show: (/** @type {any} */ { id, text, entities }) => draw({ id, text, entities }),
  };
}
