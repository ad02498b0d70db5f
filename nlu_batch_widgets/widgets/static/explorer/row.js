/** A row of the utterance table. It lights its point, and opens to show the whole case. */

import { answerCells } from "./answer-cells.js";
import { correctionControls } from "./correct.js";
import { caseDetails, confidenceMeter } from "./details.js";
import { fill, make, span, stateMark } from "../common/dom.js";
import { neighbours } from "./training.js";
import { utterance } from "../common/utterance.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Kernel } from "./kernel.js" */
/** @import { About, Row } from "./types.js" */

const WRONG_INTENT = ["fp", "fn", "confused"];

/**
 * @param {Row} row
 * @param {Kernel} kernel
 * @param {(spots: [number, number][]) => void} light
 * @param {Set<number>} opened The cases whose rows are open, which outlasts the rows themselves.
 */
export function tableRow(row, kernel, light, opened) {
  const { about } = kernel.state;
  const element = make("tr", "row", { tabindex: 0, "data-case": row.case }, ...cellsOf(row, about));
  const body = make("tbody", "", {}, element);
  let isWhole = false;

  /** @param {boolean} open */
  async function setOpen(open) {
    element.ariaExpanded = String(open);
    opened[open ? "add" : "delete"](row.case);
    const details = open && (await kernel.describe(row.case).catch(kernel.listeners.failed));
    element.nextElementSibling?.remove();
    const shown = details && opened.has(row.case);
    // An opened row has its answers whole, and a closed one their beginnings.
    if (row.answer && (shown || isWhole)) fill(element, ...cellsOf(shown ? { ...row, answer: details.answer } : row, about));
    isWhole = Boolean(shown);
    if (!shown) return;
    const examples = about.training && neighbours(kernel, row.case);
    body.append(make("tr", "", {}, make("td", "cell-details", { colspan: element.cells.length }, caseDetails(details, about, examples))));
  }

  element.addEventListener("click", () => {
    const selectingText = !getSelection()?.isCollapsed && element.contains(getSelection()?.anchorNode ?? null);
    if (!selectingText) setOpen(!opened.has(row.case));
  });
  element.addEventListener("keydown", (event) => {
    const neighbour = { ArrowUp: body.previousElementSibling, ArrowDown: body.nextElementSibling }[event.key];
    if (neighbour) /** @type {HTMLElement} */ (neighbour.firstElementChild).focus();
    else if (event.target === element && (event.key === "Enter" || event.key === " ") && !event.shiftKey) setOpen(!opened.has(row.case));
    else return;
    event.preventDefault();
  });
  for (const event of ["pointerenter", "focusin"]) body.addEventListener(event, () => light(row.spots));
  for (const event of ["pointerleave", "focusout"]) body.addEventListener(event, () => light([]));
  setOpen(opened.has(row.case));
  return body;
}

/** @param {Row} row @param {About} about */
function cellsOf(row, about) {
  /** @type {Record<string, Child[]>} */
  const cells = { result: [stateMark(row.result)], ...(row.answer ? answerCells(row, row.answer) : intentCells(row, about)) };
  if (row.offer) cells.correct = [correctionControls(row, row.offer, about.tabs.includes("intents"))];
  return Object.entries(cells).map(([column, children]) => make("td", `cell-${column}`, {}, ...children));
}

/** @param {Row} row @param {About} about @returns {Record<string, Child[]>} */
function intentCells(row, about) {
  const expected = row.expected ?? (row.traits.length ? `trait: ${row.traits.join(", ")}` : null);
  return {
    utterance: [utterance(row.pieces, row.chips)],
    expected: [intentName(expected, "")],
    predicted: [intentName(row.predicted, WRONG_INTENT.includes(row.outcome) ? "wrong" : "")],
    confidence: [confidenceMeter(row.confidence, about)],
    why: [make("span", "why", { title: row.why }, row.why)],
  };
}

/** A long name breaks after an underscore or a dot, or before a capital, sooner than inside a word.
 * @param {string | null} text @param {string} tone */
function intentName(text, tone) {
  if (text === null) return span("muted", "–");
  const words = text.split(/(?<=[_./])|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => [word, document.createElement("wbr")]);
  return make("bdi", `intent ${tone}`, { title: text }, ...words);
}
