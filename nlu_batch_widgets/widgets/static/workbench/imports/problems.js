/** A file's problems, a page at a time. */

import { div, fill, make } from "../../common/dom.js";
import { pager, redraw } from "../kit.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page @param {number} file @param {"error" | "warning"} severity @param {number} total */
export async function problemPages(page, file, severity, total) {
  const list = make("ul", "problem-list", { tabindex: 0, "aria-label": severity === "error" ? "Errors" : "Warnings" });
  const steps = div("");
  let wanted = 0;

  /** @param {number} to */
  async function show(to) {
    wanted = to;
    const { messages, page_size } = await page.ask("imports.problems", { file, severity, page: to });
    if (to !== wanted) return;
    fill(list, ...messages.map((/** @type {string} */ message) => make("li", "", {}, message)));
    list.scrollTop = 0;
    redraw(steps, pager({ page: to, size: page_size, total }, (next) => page.attempt(() => show(next)), `${severity}s`));
  }

  await show(0);
  return div("imports-problems", list, steps);
}
