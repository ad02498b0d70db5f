/** The controls that say how a log is to be read. */

import { div, make, name, span } from "../../common/dom.js";
import { columnPicker, labelled } from "../imports/choices.js";
import { field, keyed, textInput, tick } from "../kit.js";

/** @import { Choices, Reading } from "./types.js" */

/** @type {[string, string][]} */
const USES = [
  ["", "Not kept"],
  ["text", "What was said"],
  ["speaker", "Who spoke"],
  ["intent", "Bot's intent"],
  ["confidence", "Bot's confidence"],
  ["entities", "Bot's entities"],
  ["outcome", "Outcome"],
  ["failure", "Sign of failure"],
  ["session", "Session (not kept)"],
  ["time", "Time (not kept)"],
];

/** @param {string} title @param {[string, boolean][]} values @param {(chosen: string[]) => void} picked */
function ticks(title, values, picked) {
  const change = () => picked(values.filter((_, at) => boxes[at].input.checked).map(([value]) => value));
  const boxes = values.map(([value, on]) => tick(name(value), on, { change, "data-key": `${title} ${value}` }));
  const all = div("logs-ticks", ...boxes.map((box) => box.element));
  return values.length > 0 && make("div", "field", { role: "group", "aria-label": title }, span("label", title), all);
}

/** @param {Reading} found @param {Choices} choices @param {(change: Choices) => void} choose */
export function logChoices(found, choices, choose) {
  const has = (/** @type {string} */ role) => found.columns.some((column) => column.role === role);
  const change = () => choose({ min_confidence: least.value ? Number(least.value) : null });
  const placeholder = has("outcome") ? "Any" : "Usual";
  const least = textInput(String(choices.min_confidence ?? ""), { type: "number", step: "any", min: 0, placeholder, change });
  const masking = tick("Mask personal details", choices.mask ?? true, {
    "data-key": "mask",
    change: () => choose({ mask: masking.input.checked }),
  });
  const sheets = found.sheets.map((sheet) => /** @type {[string, string]} */ ([sheet, sheet]));
  const afresh = { columns: {}, users: null, successes: null, min_confidence: null };
  const fields = div(
    "imports-fields",
    ticks("Speakers who are users", found.speakers, (users) => choose({ users })),
    ticks("Outcomes that are a success", found.log?.outcomes ?? [], (successes) => choose({ successes })),
    has("confidence") && field("Least confidence for a success", keyed("least", least)),
    sheets.length > 1 && labelled("Sheet", [["", "Find it"], ...sheets], choices.sheet ?? "", (sheet) => choose({ ...afresh, sheet: sheet || null })),
    found.encodings.length > 0 &&
      labelled("Encoding", [["", "Detect it"], ...found.encodings], choices.encoding ?? "", (encoding) => choose({ ...afresh, encoding: encoding || null })),
  );
  const picker = columnPicker(found.columns, USES, choices.columns, (columns) => {
    // What was said of a column's values lapses with that column.
    const moved = (/** @type {string} */ role) => columns[role] !== choices.columns?.[role];
    choose({
      columns,
      users: moved("speaker") ? null : choices.users,
      successes: moved("outcome") ? null : choices.successes,
      min_confidence: moved("confidence") ? null : choices.min_confidence,
    });
  });
  return div("stack", fields, masking.element, found.columns.length > 0 && picker);
}
