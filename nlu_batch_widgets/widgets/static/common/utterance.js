/** An utterance with its entities underlined. Python has cut it into pieces already. */

import { make, span } from "./dom.js";

/** @import { Piece, Tag } from "../explorer/types.js" */

/** @param {Piece[]} pieces @param {Tag[]} chips Entities that have a value but no place in the text. */
export function utterance(pieces, chips = []) {
  const depth = Math.max(0, ...pieces.map((piece) => piece.lines.length));
  const text = make("span", "text", { dir: "auto" }, ...pieces.flatMap((piece) => [underlined(piece), ...piece.tags.map(tag)]));
  text.style.setProperty("--nbw-depth", String(depth));
  const values = chips.map(([value, verdict, note]) => make("bdi", `chip ${verdict}`, { title: note }, value));
  return make("div", "utterance", {}, text, values.length > 0 && span("chips", ...values));
}

/** @param {Piece} piece */
function underlined({ text, lines }) {
  /** @type {Node} */
  let node = document.createTextNode(text);
  lines.forEach((verdict, level) => {
    if (!verdict) return;
    const line = span(`line ${verdict}`, node);
    line.style.setProperty("--nbw-level", String(level));
    node = line;
  });
  return node;
}

/** The style sheet draws the name, so copying the utterance copies the utterance alone. @param {Tag} tag */
const tag = ([name, verdict, note]) => make("span", `tag ${verdict}`, { "data-name": name, title: `${name}: ${note}` });
