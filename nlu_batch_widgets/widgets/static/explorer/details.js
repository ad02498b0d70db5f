/** One case in full: under its opened row, or in short over its point. */

import { answerBlocks } from "./answer-cells.js";
import { block, div, icon, make, name, span } from "../common/dom.js";
import { confidence, shareOfRange } from "../common/format.js";
import { utterance } from "../common/utterance.js";

/** @import { Child } from "../common/dom.js" */
/** @import { About, Details, Pairing, Rank } from "./types.js" */

/** @param {Details} details @param {About} about @param {Child} neighbours */
export function caseDetails({ whole, ranking, entities, facts, answer, more }, about, neighbours) {
  return div(
    "details",
    whole && block(`Whole ${about.unit}`, "wide", utterance(whole)),
    ...(answer && more ? answerBlocks(answer, more) : []),
    ranking.length > 0 && block("Ranking", "", ranks(ranking, about)),
    entities.length > 0 && block("Entities", "", div("pairings", ...entities.map(pairing))),
    block("Case", "", factList(facts)),
    neighbours,
  );
}

/** @param {Details} details @param {About} about @returns {Child[]} */
export function caseTooltip(details, about) {
  const facts = [
    ["Expected", details.expected ?? "–"],
    ["Predicted", details.predicted ?? "–"],
    ["Confidence", confidence(details.confidence, about)],
  ];
  const ranking = details.ranking.filter((rank) => rank.place <= 3 || rank.expected);
  return [utterance(details.pieces, details.chips), factList(facts), ranking.length > 1 && ranks(ranking, about)];
}

/** @param {number | null} value @param {About} about */
export function confidenceMeter(value, about) {
  const meter = span("meter");
  meter.style.setProperty("--nbw-share", String(shareOfRange(value, about)));
  return span("metered", value !== null && meter, confidence(value, about));
}

/** @param {Rank[]} ranking @param {About} about */
function ranks(ranking, about) {
  const lines = ranking.map(({ place, intent, confidence, expected }) =>
    div(
      `rank ${expected ? "right" : ""}`,
      span("muted", String(place)),
      span("rank-name", name(intent), expected && span("note", "expected")),
      confidenceMeter(confidence, about),
    ),
  );
  return div("ranks", ...lines);
}

/** @param {Pairing} pairing */
function pairing([verdict, outcome, label, found]) {
  const mark = verdict === "agree" ? icon("check", "right") : verdict === "differ" ? icon("cross", "wrong") : icon("dash", "muted");
  const got = label && found && found !== label && [span("muted", " got "), make("bdi", "", {}, found)];
  return div("pairing", mark, span("", make("bdi", "", {}, label ?? found), ...(got || []), " ", span("note", outcome)));
}

/** @param {string[][]} facts */
const factList = (facts) =>
  make("dl", "facts", {}, ...facts.flatMap(([title, value]) => [make("dt", "", {}, title), make("dd", "", {}, make("bdi", "", {}, value))]));
