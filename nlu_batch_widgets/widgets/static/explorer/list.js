/** A list to choose from, of any length: only the rows in sight exist, and the arrow keys move through all. */

import { div, make } from "../common/dom.js";

/**
 * @typedef {object} Item
 * @property {() => HTMLElement} draw
 * @property {() => void} [choose] A heading has none.
 * @property {boolean} [chosen]
 */

const ROW_HEIGHT = 28;
const SPARE_ROWS = 4;

/** @param {string} label @param {AbortSignal} closed */
export function choiceList(label, closed) {
  const prefix = `nbw-${Math.random().toString(36).slice(2)}`;
  const rows = div("list-rows");
  const element = make("div", "list", { role: "listbox", "aria-label": label, tabindex: 0 }, rows);
  /** @type {Item[]} */
  let items = [];
  /** @type {Map<number, HTMLElement>} */
  const drawn = new Map();
  let cursor = 0;
  // Kept here because reading them from the element would force a layout in the middle of an update.
  let scrolled = 0;
  let height = 420;

  function draw() {
    const top = Math.min(scrolled, Math.max(0, items.length * ROW_HEIGHT - height));
    const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(items.length, Math.ceil((top + height) / ROW_HEIGHT) + SPARE_ROWS);
    const places = Array.from({ length: end - first }, (_, offset) => first + offset);
    for (const [place, row] of drawn) {
      if (place >= first && place < end) continue;
      row.remove();
      drawn.delete(place);
    }
    for (const place of places.filter((place) => !drawn.has(place))) {
      rows.insertBefore(drawRow(place), drawn.get(places.find((later) => later > place && drawn.has(later)) ?? -1) ?? null);
    }
    for (const [place, row] of drawn) {
      row.classList.toggle("nbw-cursor", place === cursor);
      if (items[place].choose) row.ariaSelected = String(Boolean(items[place].chosen));
    }
    element.setAttribute("aria-activedescendant", drawn.get(cursor)?.id ?? "");
  }

  /** @param {number} place */
  function drawRow(place) {
    const { draw, choose } = items[place];
    const row = draw();
    row.classList.add("nbw-list-row");
    Object.assign(row, { id: `${prefix}-${place}`, role: choose ? "option" : "presentation" });
    Object.assign(row.style, { top: `${place * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
    drawn.set(place, row);
    return row;
  }

  /** @param {number} place */
  function reveal(place) {
    const top = place * ROW_HEIGHT;
    const wanted = Math.min(top, Math.max(scrolled, top + ROW_HEIGHT - height));
    if (wanted !== scrolled) element.scrollTop = scrolled = wanted;
  }

  // Rows are replaced whenever a reply comes, so a click is found by its place and not by its target.
  rows.addEventListener("pointerdown", (event) => event.button === 0 && rows.setPointerCapture(event.pointerId));
  rows.addEventListener("click", (event) => {
    const row = [...drawn].find(([, row]) => row.contains(/** @type {Node} */ (event.target)));
    cursor = row?.[0] ?? Math.floor((event.clientY - rows.getBoundingClientRect().top) / ROW_HEIGHT);
    items[cursor]?.choose?.();
  });
  element.addEventListener("keydown", (event) => {
    const page = Math.floor(height / ROW_HEIGHT);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const step = { ...steps, Enter: 0, " ": 0 }[event.key];
    if (step === undefined || !items.length || event.shiftKey) return;
    event.preventDefault();
    cursor = Math.max(0, Math.min(items.length - 1, cursor + step));
    if (!items[cursor].choose) cursor += step < 0 && cursor > 0 ? -1 : 1;
    reveal(cursor);
    draw();
    items[cursor]?.choose?.();
  });
  element.addEventListener("scroll", () => {
    scrolled = element.scrollTop;
    draw();
  });
  const resizing = new ResizeObserver(() => {
    height = element.clientHeight || height;
    scrolled = element.scrollTop;
    draw();
  });
  resizing.observe(element);
  closed.addEventListener("abort", () => resizing.disconnect());

  return {
    element,
    /**
     * @param {Item[]} newItems
     * @param {boolean} [toChosen] Whether to scroll to the chosen row.
     * @param {boolean} [sameRows] Whether only the choice has changed, so that no row need be laid out again.
     */
    show(newItems, toChosen, sameRows) {
      items = newItems;
      if (!sameRows) {
        drawn.clear();
        rows.replaceChildren();
      }
      rows.style.height = `${items.length * ROW_HEIGHT}px`;
      const chosen = items.findIndex((item) => item.chosen);
      cursor = Math.max(chosen, 0);
      if (toChosen && chosen >= 0) reveal(chosen);
      draw();
    },
  };
}
