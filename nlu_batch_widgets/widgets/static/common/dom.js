/** Building elements. Strings only ever become text nodes, so nobody's text can become markup. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes Without their `nbw-` prefix.
 * @param {Record<string, string | number | boolean | null | ((event: any) => void)>} attributes
 *   A function listens to the event of that name.
 * @param {Child[]} children
 */
export function make(tag, classes = "", attributes = {}, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes.replace(/\S+/g, "nbw-$&");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** @param {string} classes @param {Child[]} children */
export const div = (classes, ...children) => make("div", classes, {}, ...children);

/** @param {string} classes @param {Child[]} children */
export const span = (classes, ...children) => make("span", classes, {}, ...children);

/** A user's name for something: cut to fit, whole on hover, and in its own writing direction.
 * @param {string} text @param {string} classes */
export const name = (text, classes = "") => make("bdi", `name ${classes}`, { title: text }, text);

/** @param {string} classes @param {() => void} click @param {Child[]} children */
export const button = (classes, click, ...children) =>
  make("button", classes, { type: "button", click }, ...children);

/** @param {keyof typeof ICONS} picture @param {string} label @param {() => void} click */
export const iconButton = (picture, label, click) =>
  make("button", "icon-button", { type: "button", title: label, "aria-label": label, click }, icon(picture));

/** A filter that is in force, with a button that takes it off. @param {string} text @param {() => void} clear */
export const filterChip = (text, clear) => span("filter", name(text), iconButton("cross", `Clear ${text}`, clear));

/** @param {string} label @param {(text: string) => void} typed */
export function searchBox(label, typed) {
  const input = make("input", "", { type: "search", placeholder: label, "aria-label": label, dir: "auto" });
  input.maxLength = 1000;
  input.addEventListener("input", () => typed(input.value));
  return { input, element: make("label", "search", {}, icon("search"), input) };
}

/** @param {string} title @param {Child[]} more */
export const emptyState = (title, ...more) => div("empty", make("strong", "", {}, title), ...more);

/** A titled part of a case's details. @param {string} title @param {string} classes @param {Child[]} content */
export const block = (title, classes, ...content) => div(`block ${classes}`, div("label", title), ...content);

/** @type {Record<string, [keyof typeof ICONS, string]>} */
const MARKS = { pass: ["check", "right"], fail: ["cross", "wrong"], error: ["alert", "warning"], invalid: ["barred", "warning"] };

/** The sign for a case's result or a check's state. @param {string} state @param {boolean} named */
export function stateMark(state, named = true) {
  const [picture, tone] = MARKS[state.replace(/ed$/, "")] ?? ["dash", "muted"];
  return make("span", `mark ${tone}`, named ? { role: "img", "aria-label": state, title: state } : {}, icon(picture));
}

/** @type {Record<string, keyof typeof ICONS>} */
const STATUS_ICONS = {
  success: "check",
  "success with warning": "alert",
  failed: "cross",
  cancelled: "stop",
  interrupted: "pause",
  running: "play",
};

/** How a run ended. @param {string} status @param {string} text */
export function statusBadge(status, text = status) {
  const title = "Whether the calls went through, not whether the tests passed";
  return make("span", "badge", { "data-status": status, title }, icon(STATUS_ICONS[status] ?? "dash"), text);
}

const ICONS = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  dot: "M8 6a2 2 0 100 4 2 2 0 000-4zM8 7.5v1",
  dash: "M4.5 8h7",
  alert: "M8 3.5v5.5M8 12.2v.3",
  barred: "M8 3a5 5 0 100 10A5 5 0 008 3zM4.5 11.5l7-7",
  pause: "M6 4v8M10 4v8",
  play: "M5.5 4l6 4-6 4z",
  stop: "M4.5 4.5h7v7h-7z",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  first: "M12 3.5L7.5 8l4.5 4.5M4 3.5v9",
  upload: "M8 10.5v-8M4.5 6L8 2.5 11.5 6M3 13.5h10",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7h-3",
  last: "M4 3.5L8.5 8 4 12.5M12 3.5v9",
};

/** @param {keyof typeof ICONS} picture @param {string} classes */
export function icon(picture, classes = "") {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `icon ${classes}`.replace(/\S+/g, "nbw-$&"));
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[picture]);
  return svg;
}

/** Return a test that says whether any of the values differs from those it was last given. */
export function changeDetector() {
  /** @type {unknown[] | null} */
  let last = null;
  return (/** @type {unknown[]} */ ...values) => {
    const changed = !last || values.some((value, place) => value !== last?.[place]);
    last = values;
    return changed;
  };
}
