/** An utterance with its labels drawn on it. Offsets count code points, as Python does. */

import { make, span } from "../../common/dom.js";

/** @typedef {{start: number, end: number}} Stretch */

const HUES = [225, 160, 30, 300, 190, 350, 95, 265];
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

/** @param {string} text */
const length = (text) => [...text].length;

/** @param {string} text @param {Stretch} stretch */
export const covered = (text, { start, end }) => [...text].slice(start, end).join("");

/** @type {Map<string, number>} Entities take the hues in turn, so that those seen together differ. */
const hues = new Map();

/** @param {string} name */
export function colourOf(name) {
  if (!hues.has(name)) hues.set(name, HUES[hues.size % HUES.length]);
  return `hsl(${hues.get(name)} 70% 52%)`;
}

/** Return the text in pieces, with a line under each piece for each label that covers it.
 * @param {string} text @param {any[]} labels @param {Stretch | null} chosen */
export function marked(text, labels, chosen = null) {
  const letters = [...text];
  const placed = labels.filter(({ start }) => start !== null).sort((a, b) => a.end - a.start - (b.end - b.start));
  /** @type {number[]} A label lies one line below the shorter ones that it overlaps. */
  const depths = [];
  for (const label of placed) {
    const above = depths.filter((_, other) => placed[other].start < label.end && label.start < placed[other].end);
    depths.push(Math.max(-1, ...above) + 1);
  }
  const edges = [...placed, ...(chosen ? [chosen] : [])].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, letters.length, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const isOver = (/** @type {Stretch} */ stretch) => stretch.start <= start && end <= stretch.end;
    const piece = span(chosen && isOver(chosen) ? "cases-chosen" : "", letters.slice(start, end).join(""));
    const over = placed.filter(isOver);
    if (!over.length) return piece;
    const lines = over.map((label) => ({ colour: colourOf(label.name), depth: depths[placed.indexOf(label)] }));
    piece.title = over.map((label) => label.name).join(", ");
    const deepest = Math.max(...lines.map(({ depth }) => depth));
    piece.style.paddingBottom = `${3 * deepest + 2}px`;
    piece.style.backgroundImage = lines.map(({ colour }) => `linear-gradient(${colour}, ${colour})`).join();
    piece.style.backgroundPosition = lines.map(({ depth }) => `left 0 bottom ${3 * (deepest - depth)}px`).join();
    piece.classList.add("nbw-cases-marked");
    return piece;
  });
}

/** @param {string} text @returns {Stretch[]} */
function wordsOf(text) {
  let end = 0;
  return [...WORDS.segment(text)].flatMap(({ segment }) => {
    const start = end;
    end += length(segment);
    return segment.trim() ? [{ start, end }] : [];
  });
}

/** Words to pick from, with the mouse or the arrow keys. @param {(stretch: Stretch) => void} picked */
export function wordPicker(picked) {
  let text = "";
  /** @type {any[]} */
  let labels = [];
  let anchor = -1;
  let cursor = -1;
  const about = "Words to label. Arrow keys choose a word, Shift adds more, Enter labels them.";
  const element = make("div", "cases-words", { tabindex: 0, dir: "auto", role: "application", "aria-label": about, keydown, mousedown });
  const spoken = make("span", "cases-spoken", { role: "status" });

  /** @param {Stretch | null} chosen */
  const draw = (chosen) => element.replaceChildren(...marked(text, labels, chosen));

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const words = wordsOf(text);
    const forwards = element.matches(":dir(rtl)") ? -1 : 1;
    const step = { ArrowRight: forwards, ArrowLeft: -forwards, Home: -words.length, End: words.length, Enter: 0 }[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    cursor = Math.max(0, Math.min(words.length - 1, cursor + step));
    if (anchor < 0 || (step && !event.shiftKey)) anchor = cursor;
    const chosen = { start: words[Math.min(anchor, cursor)].start, end: words[Math.max(anchor, cursor)].end };
    draw(chosen);
    spoken.textContent = covered(text, chosen);
    if (!step) picked(chosen);
  }

  function mousedown() {
    addEventListener("mouseup", mouseup, { once: true });
  }

  /** @param {Node} node @param {number} offset */
  function placeOf(node, offset) {
    const before = new Range();
    before.selectNodeContents(element);
    const side = before.comparePoint(node, offset);
    if (side) return side < 0 ? 0 : length(text);
    before.setEnd(node, offset);
    return length(before.toString());
  }

  /** @param {MouseEvent} event */
  function mouseup(event) {
    const selection = getSelection();
    if (!selection?.rangeCount) return;
    const range = selection.getRangeAt(0);
    const start = placeOf(range.startContainer, range.startOffset);
    const end = placeOf(range.endContainer, range.endOffset);
    const words = wordsOf(text);
    const touched = words.filter((word) => word.start < Math.max(end, start + 1) && start < word.end);
    if (!touched.length && start === end) touched.push(...words.filter((word) => word.end === start));
    if (!touched.length) return;
    const whole = { start: touched[0].start, end: touched[touched.length - 1].end };
    selection.removeAllRanges();
    picked(event.altKey && start < end ? { start, end } : whole);
  }

  /** @param {any} record @param {Stretch | null} chosen */
  function show(record, chosen) {
    if (text !== record.text) anchor = cursor = -1;
    ({ text, entities: labels } = record);
    draw(chosen);
  }

  return { element, spoken, show };
}
