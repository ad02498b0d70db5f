/** A file's first cases, as they were read. */

import { div, make, span } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { cell, grid } from "../kit.js";

/** @import { Child } from "../../common/dom.js" */
/** @import { Cases, PreviewRow } from "./types.js" */

/** @param {Child[]} children */
const text = (...children) => make("div", "imports-text", { dir: "auto" }, ...children);

/** @param {PreviewRow} row */
function utterance({ parts, values }) {
  const words = parts.map(([said, [outer, ...inner]]) => {
    if (!outer) return said;
    const tag = make("bdi", "imports-tag", { title: [outer, ...inner].join(", ") }, outer, inner.length > 0 && ` +${inner.length}`);
    return span("", span("imports-label", said), tag);
  });
  return text(...words, ...values.map((value) => make("bdi", "imports-tag", {}, value)));
}

/** @type {[title: string, key: "intent" | "traits" | "answer" | "methods" | "predicted" | "response" | "error"][]} */
const COLUMNS = [
  ["Expected intent", "intent"],
  ["Traits", "traits"],
  ["Expected answer", "answer"],
  ["Methods", "methods"],
  ["Bot's intent", "predicted"],
  ["Bot's answer", "response"],
  ["Error", "error"],
];

/** @param {Cases} suite */
export function preview({ preview: rows, cases }) {
  const filled = COLUMNS.filter(([, key]) => rows.some((row) => row[key]));
  const shown = filled.length ? filled : COLUMNS.slice(0, 1);
  const lines = rows.map((row) =>
    make("tr", "", {}, cell("", utterance(row)), ...shown.map(([, key]) => cell("", text(row[key] || span("muted", "–"))))),
  );
  const table = grid(["Utterance", ...shown.map(([title]) => title)], lines);
  table.ariaLabel = "The first cases";
  const rest = cases - rows.length;
  return div("imports-table imports-preview", table, rest > 0 && div("imports-rest note", `and ${counted(rest, "more case")}`));
}
