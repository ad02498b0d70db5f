/** A row's controls for correcting its labels. The page around the Explorer hears of a click, and does the work. */

import { div, icon, make } from "../common/dom.js";

/** @import { Correction, Offer, Row } from "./types.js" */

/** @param {Row} row @param {Offer} offer @param {boolean} hasIntents */
export function correctionControls(row, offer, hasIntents) {
  /** @param {string | null} accept @param {string} title @param {Parameters<typeof make>[3][]} children */
  function control(accept, title, ...children) {
    /** @param {MouseEvent} event */
    function click(event) {
      event.stopPropagation();
      // The second half of a double click would land on the row that has moved up.
      if (event.detail > 1) return;
      const { expected, predicted } = row;
      const text = row.pieces.map((piece) => piece.text).join("");
      /** @type {Correction} */
      const detail = { id: offer.id, accept, text, expected, predicted };
      button.dispatchEvent(new CustomEvent("nbw-correct", { bubbles: true, detail }));
    }
    const attributes = { type: "button", title, "aria-label": title, "data-part": accept ?? "other", click };
    const button = make("button", accept ? "accept" : "icon-button", attributes, ...children);
    return button;
  }
  const accepts = offer.parts.map((part) => control(part, `Accept ${part}: make the bot's the expected one`, `Accept ${part}`));
  const relabel = hasIntents && control(null, "Choose another expected intent", icon("edit"));
  return div("corrections", div("accepts", ...accepts), relabel);
}

/**
 * Note where in the table the focus is, and return a function that puts it there again after a redraw.
 * A corrected row usually leaves, so the focus goes to the one that takes its place.
 * @param {HTMLTableElement} grid
 */
export function focusKeeper(grid) {
  const focused = document.activeElement;
  const place = [...grid.tBodies].findIndex((body) => body.contains(focused));
  const part = focused instanceof HTMLElement && focused.dataset.part;
  return () => {
    const body = place < 0 ? null : grid.tBodies[Math.min(place, grid.tBodies.length - 1)];
    const control = body?.querySelector(`[data-part="${part}"]`) ?? body?.firstElementChild;
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  };
}
