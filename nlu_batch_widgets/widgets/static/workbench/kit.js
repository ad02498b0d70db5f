/** The parts that pages are made of. Their looks are in kit.css. */

import { div, icon, iconButton, make, span } from "../common/dom.js";
import { whole } from "../common/format.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Progress } from "./kernel.js" */

/** @param {Child[]} children */
export const card = (...children) => make("section", "card", {}, ...children);

/** A row whose first child takes the room that is left. @param {Child[]} children */
export const toolbar = (...children) => div("tools", ...children);

/** @param {string} title @param {Child} [about] */
export const heading = (title, about) => div("heading", make("h2", "", {}, title), about && make("p", "muted", {}, about));

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  control.ariaLabel ??= label;
  return make("label", "field", {}, span("label", label), control, hint && span("note", hint));
}

/** @param {string} value @param {Parameters<typeof make>[2]} attributes */
export const textInput = (value = "", attributes = {}) =>
  Object.assign(make("input", "input", { type: "text", dir: "auto", ...attributes }), { value });

/** @param {string} value @param {Parameters<typeof make>[2]} attributes */
export const textArea = (value = "", attributes = {}) =>
  Object.assign(make("textarea", "input", { rows: 3, dir: "auto", ...attributes }), { value });

/** @param {[value: string, label: string][]} options @param {string | null} [chosen] @param {Parameters<typeof make>[2]} attributes */
export function dropdown(options, chosen, attributes = {}) {
  return make("select", "input", attributes, ...options.map(([value, label]) => new Option(label, value, false, value === chosen)));
}

/** A checkbox, or with `type: "radio"` one of a group.
 * @param {Child} label @param {boolean} checked @param {Parameters<typeof make>[2]} attributes */
export function tick(label, checked, attributes = {}) {
  const input = Object.assign(make("input", "", { type: "checkbox", ...attributes }), { checked });
  return { input, element: make("label", "tick", {}, input, span("", label)) };
}

/** @param {(string | [title: string, classes: string])[]} columns @param {HTMLElement[]} rows */
export function grid(columns, rows) {
  const titles = columns.map((column) => (typeof column === "string" ? [column, ""] : column));
  const head = make("tr", "", {}, ...titles.map(([title, classes]) => make("th", classes, { scope: "col" }, title)));
  return make("table", "grid", {}, make("thead", "", {}, head), make("tbody", "", {}, ...rows));
}

/** @param {string} classes @param {Child[]} children */
export const cell = (classes, ...children) => make("td", classes, {}, ...children);

/** A coloured bar with something to read. @param {"wrong" | "warning" | "right" | "info"} tone @param {Child[]} children */
export const bar = (tone, ...children) =>
  make("div", "bar", { "data-tone": tone, role: tone === "wrong" ? "alert" : "status" }, ...children);

/** @param {string[]} problems @param {number} unlisted */
export function problemList(problems, unlisted = 0) {
  const items = [...problems, ...(unlisted ? [`… and ${whole(unlisted)} more.`] : [])];
  return items.length > 0 && make("ul", "problem-list", { tabindex: 0 }, ...items.map((text) => make("li", "", {}, text)));
}

/** @param {any} error */
export const failureBar = (error) =>
  bar("wrong", div("bar-line", icon("alert"), span("", error.message)), problemList(error.problems ?? [], error.unlisted));

export function progressBar() {
  const meter = make("progress", "", { "aria-label": "Progress" });
  const label = make("span", "", { role: "status" });
  const element = make("div", "progress", { hidden: "" }, meter, label);
  /** @param {Progress | null} progress */
  function show(progress) {
    element.hidden = !progress;
    label.textContent = progress?.label ?? "";
    if (progress?.fraction == null) meter.removeAttribute("value");
    else meter.value = progress.fraction;
  }
  return { element, show };
}

/** Which rows are shown, and buttons for the other pages. One that leads nowhere stays, so that the focus does.
 * @param {{page: number, size: number, total: number}} shown @param {(to: number) => unknown} turn
 * @param {string} what Tells this pager from another on the same screen. */
export function pager({ page: at, size, total }, turn, what = "page") {
  const last = Math.ceil(total / size) - 1;
  /** @type {["first" | "previous" | "next" | "last", string, number][]} */
  const steps = [["first", "First", 0], ["previous", "Previous", at - 1], ["next", "Next", at + 1], ["last", "Last", last]];
  const buttons = steps.map(([picture, title, to]) => {
    const isOff = to === at || to < 0 || to > last;
    return keyed(picture, Object.assign(iconButton(picture, `${title} ${what}`, () => isOff || turn(to)), { ariaDisabled: String(isOff) }));
  });
  const range = `${whole(at * size + 1)}–${whole(Math.min(total, (at + 1) * size))} of ${whole(total)}`;
  return last > 0 && div("pages", make("span", "muted", { role: "status" }, range), ...buttons);
}

const MOMENT = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** A time in the reader's zone. @param {string | null} iso */
export function when(iso) {
  if (!iso) return span("muted", "–");
  const date = new Date(iso);
  const format = date.getFullYear() === new Date().getFullYear() ? MOMENT : DAY;
  return make("time", "", { datetime: iso, title: date.toString() }, format.format(date));
}

/** Replace what is in an element, and give the focus back to the control with the same `data-key`.
 * @param {HTMLElement} element @param {Child[]} children */
export function redraw(element, ...children) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && element.contains(focused) && focused.dataset.key;
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  if (key) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
}

/** Name a control for `redraw`. @template {HTMLElement} T @param {string} key @param {T} control */
export function keyed(key, control) {
  control.dataset.key = key;
  return control;
}
