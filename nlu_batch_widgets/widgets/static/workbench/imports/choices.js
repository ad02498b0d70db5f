/** The controls that say how a file is to be read. */

import { div, make, name } from "../../common/dom.js";
import { cell, dropdown, field, grid, keyed } from "../kit.js";

/** @import { Choices, Column, Findings } from "./types.js" */
/** @typedef {(change: Choices) => void} Choose */
/** @typedef {[value: string, label: string][]} Options */

/** @type {Options} */
const OF_CASES = [
  ["text", "Utterance"],
  ["intent", "Expected intent"],
  ["other_intents", "Other acceptable intents"],
  ["entities", "Expected entities"],
  ["expected_response", "Expected answer"],
  ["keywords", "Expected keywords"],
  ["expected_capabilities", "Expected capabilities"],
  ["methods", "Test method"],
  ["pass_score", "Pass score"],
  ["conversation", "Conversation"],
  ["id", "Case id"],
];
/** @type {Options} */
const OF_RESULTS = [
  ["predicted", "Bot's intent"],
  ["confidence", "Bot's confidence"],
  ["predicted_entities", "Bot's entities"],
  ["response", "Bot's answer"],
  ["error", "Error message"],
];

/** @param {string} label @param {Options} options @param {string} chosen @param {(value: string) => void} picked */
function picker(label, options, chosen, picked) {
  const change = (/** @type {any} */ event) => picked(event.target.value);
  return keyed(label, dropdown(options, chosen, { "aria-label": label, change }));
}

/** @type {(...given: Parameters<typeof picker>) => HTMLElement} */
export const labelled = (label, ...rest) => field(label, picker(label, ...rest));

/** @param {Findings} found @param {Choices} choices @param {{id: number, name: string}[]} suites @param {Choose} choose */
export function destination(found, choices, suites, choose) {
  const stored = suites.map((suite) => /** @type {Options[0]} */ ([String(suite.id), `${found.has_results ? "Results of" : "More cases in"} ${suite.name}`]));
  return labelled("Import as", [["", "A new suite"], ...stored], String(choices.into ?? ""), (id) =>
    choose({ into: id ? Number(id) : null, results: found.has_results, columns: found.has_results ? {} : choices.columns }),
  );
}

/** @param {Findings} found @param {Choices} choices @param {Choose} choose */
export function readingChoices(found, choices, choose) {
  /** @type {Options} */
  const kinds = [["", "Test cases or training data"], ["results", "A bot's results"]];
  /** @type {Options} */
  const blanks = [["", "Not labelled yet"], ["none", "The bot should find no intent"]];
  const sheets = found.sheets.map((sheet) => /** @type {Options[0]} */ ([sheet, sheet]));
  if (found.sheet === null) sheets.unshift(["", "Choose a sheet"]);
  const settings = div(
    "imports-fields",
    labelled("The file holds", kinds, found.has_results ? "results" : "", (kind) => choose({ results: Boolean(kind) })),
    found.sheets.length > 1 && labelled("Sheet", sheets, found.sheet ?? "", (sheet) => choose({ sheet: sheet || null, columns: {} })),
    found.encodings.length > 0 &&
      labelled("Encoding", [["", "Detect it"], ...found.encodings], choices.encoding ?? "", (encoding) => choose({ encoding: encoding || null, columns: {} })),
    Boolean(found.suite?.has_blank_intents || choices.blank_intent) &&
      labelled("An empty intent means", blanks, choices.blank_intent ?? "", (meaning) => choose({ blank_intent: meaning || null })),
  );
  return div("stack", settings, found.columns.length > 0 && columnTable(found, choices, choose));
}

/** @param {Findings} found @param {Choices} choices @param {Choose} choose */
function columnTable(found, choices, choose) {
  const joins = found.has_results && choices.into != null;
  /** @type {Options} */
  const uses = [
    ["", found.is_plain ? "Not tested" : "As the format has it"],
    ...OF_CASES.filter(([role]) => !joins || role === "text" || role === "id"),
    ...OF_RESULTS,
  ];
  return columnPicker(found.columns, uses, choices.columns, (columns, role) =>
    choose({ columns, results: found.has_results || OF_RESULTS.some(([each]) => each === role) }),
  );
}

/** A row for each of a table's columns, with its first values and what to use it as.
 * @param {Column[]} all @param {Options} uses @param {Choices["columns"]} chosen
 * @param {(columns: Record<string, string | null>, role: string) => void} choose */
export function columnPicker(all, uses, chosen, choose) {
  /** @param {Column} column @param {string} role */
  function use(column, role) {
    const columns = { ...chosen };
    if (column.role) columns[column.role] = null;
    if (role) columns[role] = column.heading;
    choose(columns, role);
  }
  const rows = all.map((column) => {
    const options = [...uses];
    const { role, heading, samples } = column;
    if (role && !uses.some(([each]) => each === role)) options.push([role, role[0].toUpperCase() + role.slice(1).replaceAll("_", " ")]);
    return make(
      "tr",
      "",
      {},
      cell("imports-heading", name(heading)),
      cell("imports-use", picker(`Use of ${heading}`, options, role ?? "", (picked) => use(column, picked))),
      cell("", div("imports-samples muted", ...samples.map((sample) => name(sample)))),
    );
  });
  return div("imports-table imports-columns", grid(["Column", "Use it as", "First values"], rows));
}
