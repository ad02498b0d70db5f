/** @import { Progress } from "./types.js" */

/**
 * Make an element. Strings become text nodes, so nothing from a file is ever read as markup.
 * @param {string} tag
 * @param {string} kind Its class, without the prefix.
 * @param {Record<string, any>} properties
 * @param {(Node | string | false)[]} children
 * @returns {any}
 */
export function make(tag, kind = "", properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (kind) element.className = `nbw-app-${kind}`;
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** @param {string} label @param {() => unknown} onclick */
export const button = (label, onclick, kind = "button") => make("button", kind, { type: "button", onclick }, label);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function progressBar() {
  const bar = make("progress", "", { ariaLabel: "Progress" });
  const label = make("span", "", { role: "status" });
  const element = make("div", "progress", { hidden: true }, bar, label);
  /** @param {Progress | null} progress */
  function show(progress) {
    element.hidden = !progress;
    label.textContent = progress?.label ?? "";
    if (progress?.fraction == null) bar.removeAttribute("value");
    else bar.value = progress.fraction;
  }
  return { element, show };
}
