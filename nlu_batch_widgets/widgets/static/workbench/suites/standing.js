/** How a suite stands, at a glance. */

import { span, statusBadge } from "../../common/dom.js";
import { percent } from "../../common/format.js";

const [WIDTH, HEIGHT, MARGIN] = [84, 22, 3];
// A line that filled its box whatever its range would make a tenth of a point look like a fall.
const LEAST_RANGE = 0.1;

/** The page that has the most to say about a suite. @param {any} suite @param {boolean} readOnly */
export const firstPlace = (suite, readOnly) => ({
  page: suite.last_run !== null || readOnly ? "results" : "cases",
  suite: suite.id,
});

/** @param {any} suite */
export function stateOf(suite) {
  if (suite.state === "new") return span("pill", suite.cases ? "not run" : "empty");
  return span("suites-state", statusBadge(suite.state), suite.edited && span("note", "edited since"));
}

/** @param {number[]} results Oldest first. */
export function trendLine(results) {
  if (results.length < 2) return span("muted", "–");
  const [low, high] = [Math.min(...results), Math.max(...results)];
  const scale = (HEIGHT - 2 * MARGIN) / Math.max(high - low, LEAST_RANGE);
  const points = results.map((result, place) => [
    MARGIN + (place * (WIDTH - 2 * MARGIN)) / (results.length - 1),
    HEIGHT / 2 - (result - (low + high) / 2) * scale,
  ]);
  const [x, y] = points[points.length - 1];
  const line = span("suites-trend");
  // Only numbers go into this markup.
  line.innerHTML = `<svg width="${WIDTH}" height="${HEIGHT}"><polyline points="${points.join(" ")}"/><circle cx="${x}" cy="${y}" r="2.5"/></svg>`;
  const change = (results[results.length - 1] - results[results.length - 2]) * 100;
  line.append(span("note", Math.abs(change) < 0.05 ? "±0.0" : `${change > 0 ? "+" : "−"}${Math.abs(change).toFixed(1)}`));
  const label = `The last ${results.length} results of this target: ${results.map(percent).join(", ")}`;
  return Object.assign(line, { role: "img", ariaLabel: label, title: label });
}
