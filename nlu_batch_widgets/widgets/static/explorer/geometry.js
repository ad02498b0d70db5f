/** The arithmetic of the quadrant chart: places, zooming, and finding the mark under the pointer. */

/** @import { Box } from "./types.js" */
/** @typedef {{x: number, y: number, width: number, height: number, count: number, case: number}} Mark */

/** @type {Box} As in charts/placement.py. */
export const WHOLE_CHART = [-1, 1, -1.0625, 1.0625];
const DEEPEST_ZOOM = 4096;
const REACH_PIXELS = 9;

/** @param {DataView} bytes @param {string[]} columns @returns {Mark[]} */
export function readMarks(bytes, columns) {
  const length = bytes.byteLength / 4 / columns.length;
  return Array.from({ length }, (_, row) => {
    /** @type {any} */
    const mark = {};
    columns.forEach((name, column) => (mark[name] = bytes.getFloat32((column * length + row) * 4, true)));
    return mark;
  });
}

/** @param {Box} window */
export const zoomOf = ([left, right]) => (WHOLE_CHART[1] - WHOLE_CHART[0]) / (right - left);

/** Zoom by a factor, keeping one place still. @param {Box} window @param {number} factor @param {number[]} place */
export function zoomed(window, factor, [x, y]) {
  const shrink = zoomOf(window) / Math.min(zoomOf(window) * factor, DEEPEST_ZOOM);
  if (zoomOf(window) / shrink < 1.001) return WHOLE_CHART;
  const edges = window.map((edge, side) => (side < 2 ? x + (edge - x) * shrink : y + (edge - y) * shrink));
  return moved(/** @type {Box} */ (edges), 0, 0);
}

/** Move as far as the chart's edges allow. @param {Box} window @param {number} across @param {number} up @returns {Box} */
export function moved([left, right, bottom, top], across, up) {
  const x = Math.max(WHOLE_CHART[0] - left, Math.min(WHOLE_CHART[1] - right, across));
  const y = Math.max(WHOLE_CHART[2] - bottom, Math.min(WHOLE_CHART[3] - top, up));
  return [left + x, right + x, bottom + y, top + y];
}

/** @param {Mark} bin @returns {Box} */
export const boxOf = ({ x, y, width, height }) => [x - width / 2, x + width / 2, y - height / 2, y + height / 2];

/**
 * Return the bin that holds a place, or else the nearest point within reach.
 * @param {Mark[]} marks @param {number[]} place @param {number[]} pixelsPerUnit
 */
export function markAt(marks, [x, y], [across, up]) {
  let nearest = null;
  let reach = REACH_PIXELS;
  for (const mark of marks) {
    const [dx, dy] = [Math.abs(mark.x - x), Math.abs(mark.y - y)];
    if (mark.width > 0) {
      if (dx <= mark.width / 2 && dy <= mark.height / 2) return mark;
    } else if (Math.hypot(dx * across, dy * up) < reach) {
      [nearest, reach] = [mark, Math.hypot(dx * across, dy * up)];
    }
  }
  return nearest;
}
