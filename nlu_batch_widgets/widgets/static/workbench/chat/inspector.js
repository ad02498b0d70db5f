/** One turn of the chat: what the target made of it, and what it should have. */

import { block, div, make, name, span } from "../../common/dom.js";
import { field, textArea, textInput, tick } from "../kit.js";

const NO_INTENT = "None";

/** @param {any} turn */
export const intentOf = (turn) => turn.intent ?? "(no intent)";

/** @param {number} value */
export const confidenceOf = (value) => (Math.abs(value) <= 1 ? value.toFixed(3) : value.toLocaleString("en-US"));

/** @param {any} turn */
export const isCorrected = (turn) => Object.keys(turn.expected).length > 0;

/** @param {any} turn @param {() => void} corrected Called once `turn.expected` has changed. */
export function inspector(turn, corrected) {
  /** @type {[string, number | null][]} */
  const ranking = turn.ranking.length || turn.intent === null ? turn.ranking : [[turn.intent, turn.confidence]];
  const top = Math.max(1, ...ranking.map(([, value]) => value ?? 0));
  const ranks = ranking.map(([intent, value]) => {
    const meter = span("meter");
    meter.style.setProperty("--nbw-share", String(Math.max(0, value ?? 0) / top));
    return div("chat-line", name(intent), value !== null && span("metered", meter, confidenceOf(value)));
  });
  const entities = turn.entities.map((/** @type {any} */ each) =>
    div("chat-line", name(each.role ? `${each.name} (${each.role})` : each.name), name(each.value ?? "", "muted")),
  );
  const time = turn.latency < 1 ? `${Math.max(1, Math.round(turn.latency * 1000))} ms` : `${turn.latency.toFixed(1)} s`;
  return div(
    "stack",
    div("chat-line", make("strong", "name", { dir: "auto" }, turn.text), span("note", time)),
    ranks.length > 0 && block("Ranking", "", ...ranks),
    entities.length > 0 && block("Entities", "", ...entities),
    turn.capabilities?.length > 0 && block("Used", "", turn.capabilities.join(", ")),
    turn.reason && block("Why", "", turn.reason),
    div("stack chat-expected", ...expectations(turn, ranking, corrected)),
  );
}

/** @param {any} turn @param {[string, number | null][]} ranking @param {() => void} corrected */
function expectations(turn, ranking, corrected) {
  /** @type {Record<string, string | boolean>} */
  const said = { intent: turn.intent ?? NO_INTENT, expected_response: turn.response ?? "", entities: true };
  const now = { ...said, ...turn.expected };
  /** @param {string} key @param {"value" | "checked"} property */
  const setter = (key, property) => (/** @type {any} */ event) => {
    turn.expected[key] = event.target[property];
    if (turn.expected[key] === said[key]) delete turn.expected[key];
    corrected();
  };
  const id = `nbw-intents-${Math.random().toString(36).slice(2)}`;
  const names = new Set([...ranking.map(([intent]) => intent), NO_INTENT]);
  const known = make("datalist", "", { id }, ...[...names].map((each) => new Option(each, each)));
  const labels = ranking.length > 0 || turn.response === null;
  return [
    labels && field("Expected intent", textInput(now.intent, { list: id, input: setter("intent", "value") }), "None means no intent."),
    known,
    turn.entities.length > 0 && tick("These entities are right", now.entities, { change: setter("entities", "checked") }).element,
    turn.response !== null && field("Expected answer", textArea(now.expected_response, { rows: 5, input: setter("expected_response", "value") })),
  ];
}
