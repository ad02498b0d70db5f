/** A file's problems, a page at a time. */

import { div, fill, iconButton, make, span } from "../../common/dom.js";
import { whole } from "../../common/format.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page @param {number} file @param {"error" | "warning"} severity @param {number} total */
export async function problemPages(page, file, severity, total) {
  const list = make("ul", "problem-list", { tabindex: 0, "aria-label": severity === "error" ? "Errors" : "Warnings" });
  const range = make("span", "note", { role: "status" });
  let at = 0;
  let last = 0;

  /** @param {number} wanted */
  async function show(wanted) {
    const asked = (at = Math.max(0, Math.min(last, wanted)));
    const { messages, page_size } = await page.ask("imports.problems", { file, severity, page: asked });
    if (asked !== at) return;
    last = Math.ceil(total / page_size) - 1;
    fill(list, ...messages.map((/** @type {string} */ message) => make("li", "", {}, message)));
    list.scrollTop = 0;
    range.textContent = `${whole(at * page_size + 1)}–${whole(at * page_size + messages.length)} of ${whole(total)}`;
    buttons.forEach((button, place) => (button.ariaDisabled = String(at === (place < 2 ? 0 : last))));
  }

  /** @param {Parameters<typeof iconButton>[0]} picture @param {string} label @param {() => number} where */
  const turn = (picture, label, where) => iconButton(picture, `${label} ${severity}s`, () => page.attempt(() => show(where())));
  const buttons = [
    turn("first", "First", () => 0),
    turn("previous", "Previous", () => at - 1),
    turn("next", "Next", () => at + 1),
    turn("last", "Last", () => last),
  ];
  await show(0);
  return div("imports-problems", list, last > 0 && span("imports-pager", ...buttons.slice(0, 2), range, ...buttons.slice(2)));
}
