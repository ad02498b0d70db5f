/** A row of the utterance table. It lights its point, and opens to show the whole case. */

import { caseDetails, confidenceMeter } from "./details.js";
import { icon, make, span } from "./dom.js";
import { utterance } from "./utterance.js";

/** @import { Child } from "./dom.js" */
/** @import { Kernel } from "./kernel.js" */
/** @import { Row } from "./types.js" */

/** @type {Record<string, ["check" | "cross" | "alert" | "dash", string]>} */
const MARKS = {
  passed: ["check", "right"],
  failed: ["cross", "wrong"],
  error: ["alert", "warning"],
  invalid: ["alert", "warning"],
};
const WRONG_INTENT = ["fp", "fn", "confused"];

/**
 * @param {Row} row
 * @param {Kernel} kernel
 * @param {(spots: [number, number][]) => void} light
 * @param {Set<number>} opened The cases whose rows are open, which outlasts the rows themselves.
 */
export function tableRow(row, kernel, light, opened) {
  const { about } = kernel.state;
  const [picture, tone] = MARKS[row.result] ?? ["dash", "muted"];
  const cell = (/** @type {string} */ column, /** @type {Child[]} */ ...children) =>
    make("td", `cell-${column}`, {}, ...children);
  const expected = row.expected ?? (row.traits.length ? `trait: ${row.traits.join(", ")}` : null);
  const element = make(
    "tr",
    "row",
    { tabindex: 0, "data-case": row.case },
    cell("result", make("span", `mark ${tone}`, { role: "img", "aria-label": row.result, title: row.result }, icon(picture))),
    cell("utterance", utterance(row.pieces, row.chips)),
    cell("expected", intentName(expected, "")),
    cell("predicted", intentName(row.predicted, WRONG_INTENT.includes(row.outcome) ? "wrong" : "")),
    cell("confidence", confidenceMeter(row.confidence, about)),
    cell("why", make("span", "why", { title: row.why }, row.why)),
  );
  const body = make("tbody", "", {}, element);

  /** @param {boolean} open */
  async function setOpen(open) {
    element.ariaExpanded = String(open);
    opened[open ? "add" : "delete"](row.case);
    const details = open && (await kernel.describe(row.case).catch(kernel.listeners.failed));
    element.nextElementSibling?.remove();
    if (!details || !opened.has(row.case)) return;
    body.append(make("tr", "", {}, make("td", "cell-details", { colspan: 6 }, caseDetails(details, about))));
  }

  element.addEventListener("click", () => {
    const selectingText = !getSelection()?.isCollapsed && element.contains(getSelection()?.anchorNode ?? null);
    if (!selectingText) setOpen(!opened.has(row.case));
  });
  element.addEventListener("keydown", (event) => {
    const neighbour = { ArrowUp: body.previousElementSibling, ArrowDown: body.nextElementSibling }[event.key];
    if (neighbour) /** @type {HTMLElement} */ (neighbour.firstElementChild).focus();
    else if ((event.key === "Enter" || event.key === " ") && !event.shiftKey) setOpen(!opened.has(row.case));
    else return;
    event.preventDefault();
  });
  for (const event of ["pointerenter", "focusin"]) body.addEventListener(event, () => light(row.spots));
  for (const event of ["pointerleave", "focusout"]) body.addEventListener(event, () => light([]));
  setOpen(opened.has(row.case));
  return body;
}

/** A long name breaks after an underscore or a dot, or before a capital, sooner than inside a word.
 * @param {string | null} text @param {string} tone */
function intentName(text, tone) {
  if (text === null) return span("muted", "–");
  const words = text.split(/(?<=[_./])|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => [word, document.createElement("wbr")]);
  return make("bdi", `intent ${tone}`, { title: text }, ...words);
}
