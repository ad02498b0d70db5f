/** An answer in the table and under its opened row: expected beside actual, the checks, and its conversation. */

import { block, div, make, name, span, stateMark } from "../common/dom.js";
import { utterance } from "../common/utterance.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Answer, AnswerDetails, Check, Row, Turn } from "./types.js" */

/** @param {Row} row @param {Answer} answer @returns {Record<string, Child[]>} */
export function answerCells(row, answer) {
  const wanted = (/** @type {string} */ title, /** @type {string[]} */ names) =>
    names.length > 0 && span("chips", span("note", title), ...names.map((text) => make("bdi", "word", {}, text)));
  const expected = [
    answer.expected && markedText(answer.expected, "del"),
    wanted("Keywords", answer.keywords),
    wanted("Should use", answer.expected_capabilities),
  ];
  const silence = span("muted", answer.error ? "–" : "No answer");
  const used = answer.expected_capabilities.length > 0 && wanted("Used", answer.capabilities ?? []);
  return {
    question: [utterance(row.pieces, row.chips), answer.turn && span("note", `Turn ${answer.turn[0]} of ${answer.turn[1]}`)],
    wanted: expected.some(Boolean) ? expected : [span("muted", "–")],
    said: [answer.error ? make("bdi", "answer warning", {}, answer.error) : answer.actual ? markedText(answer.actual, "ins") : silence, used],
    checks: answer.checks.map((check) => checkLine(answer.error ? { ...check, reason: "" } : check)),
  };
}

/** @param {Answer} answer @param {AnswerDetails} details @returns {Child[]} */
export function answerBlocks(answer, { conversation, capabilities, passages }) {
  const cited = passages.map(([title, text]) => div("passage", span("note", title), make("div", "answer", { dir: "auto" }, text)));
  return [
    answer.checks.length > 0 && block("Checks", "roomy", ...answer.checks.map(checkInFull)),
    conversation.length > 0 && block("Conversation", "roomy", make("ol", "turns", { tabindex: 0 }, ...conversation.map(turn))),
    capabilities.length > 0 && block("Capabilities", "", ...capabilities.map(capability)),
    cited.length > 0 && block("Sources", "roomy", make("div", "passages", { tabindex: 0 }, ...cited)),
  ];
}

/** @param {[text: string, differs: boolean][]} pieces @param {"del" | "ins"} tag */
const markedText = (pieces, tag) =>
  make("div", "answer", { dir: "auto" }, ...pieces.map(([text, differs]) => (differs ? make(tag, "", {}, text) : text)));

/** @param {Check} check */
function checkLine({ title, state, score, pass_score, reason }) {
  const scored = score !== null && pass_score !== null;
  return make(
    "div",
    "check",
    { title: reason },
    stateMark(state),
    name(title),
    span(`tally ${state === "fail" ? "wrong" : "muted"}`, scored ? score : ["invalid", "error"].includes(state) ? state : null),
    state !== "pass" && !scored && reason && span("why", reason),
  );
}

/** @param {Check} check */
function checkInFull({ title, state, score, pass_score, reason, judge }) {
  const facts = [state, score !== null && `score ${score}`, pass_score !== null && `pass score ${pass_score}`, judge && `judged by ${judge}`];
  const top = span("", make("strong", "", {}, title), " ", span("note", facts.filter(Boolean).join(" · ")));
  return div("pairing", stateMark(state), div("", top, make("div", "reason", { dir: "auto" }, reason)));
}

/** @param {AnswerDetails["capabilities"][number]} line */
const capability = ([text, state, note]) =>
  div("pairing", stateMark(state, false), span("", make("bdi", "", {}, text), " ", span("note", note)));

/** @param {Turn} turn */
function turn({ number, question, answer, result, current }) {
  const said = make("div", `bubble ${answer ? "" : "muted"}`, { dir: "auto" }, answer ?? "No answer");
  const asked = make("div", "bubble asked", { dir: "auto" }, question);
  return make("li", "turn", { "aria-current": current, value: number }, span("note", String(number)), asked, stateMark(result), said);
}
