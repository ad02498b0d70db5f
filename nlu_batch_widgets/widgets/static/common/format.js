/** Numbers for people, written as Python writes them elsewhere on the screen. */

const WHOLE = new Intl.NumberFormat("en-US");
const POINTS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/** @param {number} number */
export const whole = (number) => WHOLE.format(number);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A value of an extra column. @param {string} value */
export const cellText = (value) => value || "(blank)";

/** An undefined rate is a dash, and one short of perfect never rounds up to it.
 * @param {number | null} value */
export const rate = (value) => (value === null ? "–" : (value < 1 ? Math.min(value, 0.999) : 1).toFixed(3));

/** @param {number | null} value */
export const percent = (value) => (value === null ? "–" : `${(Number(rate(value)) * 100).toFixed(1)}%`);

/** @param {number | null} value @param {import("../explorer/types.js").About} about */
export function confidence(value, about) {
  if (value === null) return "–";
  return about.scale === "points" ? POINTS.format(value) : value.toFixed(3);
}

/** How far along the run's range a confidence is, from 0 to 1.
 * @param {number | null} value @param {import("../explorer/types.js").About} about */
export function shareOfRange(value, about) {
  const [low, high] = about.confidences ?? [0, 1];
  return value === null ? 0 : Math.max(0, Math.min(1, (value - low) / (high - low || 1)));
}
