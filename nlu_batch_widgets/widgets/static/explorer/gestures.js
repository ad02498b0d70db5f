/** Turns the pointer, the wheel and the keys into what they mean on the quadrant chart. */

import { WHOLE_CHART, moved, zoomOf, zoomed } from "./geometry.js";

/** @import { Box } from "./types.js" */

const DRAG_PIXELS = 4;
const SCROLL_PAUSE_MILLISECONDS = 350;

/**
 * @param {HTMLElement} surface Covers the plotting area exactly.
 * @param {object} chart
 * @param {() => Box} chart.window
 * @param {(window: Box) => void} chart.look
 * @param {(place: number[] | null) => void} chart.hover
 * @param {(place: number[]) => void} chart.click
 * @param {(box: Box | null, finished: boolean) => void} chart.drag
 * @param {AbortSignal} closed
 */
export function listenForGestures(surface, chart, closed) {
  /** @type {{event: PointerEvent, place: number[], dragging: boolean} | null} */
  let pressed = null;
  let lastScroll = -Infinity;

  /** @param {MouseEvent} event */
  function placeOf(event) {
    const [left, right, bottom, top] = chart.window();
    const area = surface.getBoundingClientRect();
    const within = (/** @type {number} */ share) => Math.max(0, Math.min(1, share));
    const [across, down] = [(event.clientX - area.left) / area.width, (event.clientY - area.top) / area.height];
    return [left + within(across) * (right - left), top - within(down) * (top - bottom)];
  }

  /** @param {number[]} one @param {number[]} other @returns {Box} */
  const between = ([x, y], [x2, y2]) => [Math.min(x, x2), Math.max(x, x2), Math.min(y, y2), Math.max(y, y2)];

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressed = { event, place: placeOf(event), dragging: false };
    surface.setPointerCapture(event.pointerId);
  });
  // JupyterLab takes a press with Shift for a choice of several cells.
  surface.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
  surface.addEventListener("pointermove", (event) => {
    const place = placeOf(event);
    if (!pressed) return chart.hover(place);
    const distance = Math.hypot(event.clientX - pressed.event.clientX, event.clientY - pressed.event.clientY);
    if (!(pressed.dragging ||= distance > DRAG_PIXELS)) return;
    chart.hover(null);
    if (!pressed.event.shiftKey) return chart.drag(between(pressed.place, place), false);
    chart.look(moved(chart.window(), pressed.place[0] - place[0], pressed.place[1] - place[1]));
  });
  surface.addEventListener("pointerup", (event) => {
    if (pressed && !pressed.dragging) chart.click(pressed.place);
    else if (pressed && !pressed.event.shiftKey) chart.drag(between(pressed.place, placeOf(event)), true);
    pressed = null;
  });
  surface.addEventListener("pointercancel", () => {
    if (pressed?.dragging) chart.drag(null, true);
    pressed = null;
  });
  surface.addEventListener("pointerleave", () => chart.hover(null));
  surface.addEventListener("dblclick", () => chart.look(WHOLE_CHART));

  // The wheel is left to the page while the reader scrolls past, and when there is nothing to zoom out of.
  document.addEventListener(
    "wheel",
    (event) => event.defaultPrevented || event.target === surface || (lastScroll = event.timeStamp),
    { passive: true, signal: closed },
  );
  surface.addEventListener(
    "wheel",
    (event) => {
      if (event.timeStamp - lastScroll < SCROLL_PAUSE_MILLISECONDS) return void (lastScroll = event.timeStamp);
      if (event.deltaY >= 0 && zoomOf(chart.window()) === 1) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 32;
      chart.look(zoomed(chart.window(), 2 ** (-pixels / (event.ctrlKey ? 60 : 240)), placeOf(event)));
    },
    { passive: false },
  );

  surface.addEventListener("keydown", (event) => {
    const window = chart.window();
    const [across, up] = [(window[1] - window[0]) / 5, (window[3] - window[2]) / 5];
    /** @type {Record<string, () => void>} */
    const actions = {
      "+": () => chart.look(zoomedAtCentre(window, 2)),
      "=": () => chart.look(zoomedAtCentre(window, 2)),
      "-": () => chart.look(zoomedAtCentre(window, 0.5)),
      0: () => chart.look(WHOLE_CHART),
      ArrowLeft: () => chart.look(moved(window, -across, 0)),
      ArrowRight: () => chart.look(moved(window, across, 0)),
      ArrowUp: () => chart.look(moved(window, 0, up)),
      ArrowDown: () => chart.look(moved(window, 0, -up)),
      Enter: () => chart.drag(window, true),
      Escape: () => chart.drag(null, true),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** @param {Box} window @param {number} factor */
export const zoomedAtCentre = (window, factor) =>
  zoomed(window, factor, [(window[0] + window[1]) / 2, (window[2] + window[3]) / 2]);
