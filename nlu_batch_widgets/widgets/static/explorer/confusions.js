/** The Confusions tab: the worst pairs, and a matrix of the intents in them. */

import { changeDetector, div, emptyState, fill, make, name, span } from "../common/dom.js";
import { counted, whole } from "../common/format.js";
import { choiceList } from "./list.js";
import { LiveChart } from "../common/vega.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Part, State } from "./types.js" */
/**
 * @typedef {object} Confusions
 * @property {[expected: string, predicted: string, cases: number][]} pairs
 * @property {number} pairCount
 * @property {string} total
 * @property {number} intentCount
 * @property {[row: number, column: number, cases: number][]} cells
 * @property {{names: string[], worst: number}} settings
 */

const NARROWEST_NAMED_COLUMN = 24;

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function confusionsTab(kernel, closed) {
  const list = choiceList("Confused pairs", closed);
  const matrix = confusionMatrix(kernel, closed);
  const [total, caption, nothing] = [span("note"), span("note"), div("veil")];
  const pairs = div("side pairs", div("list-heading", span("label", "Expected → predicted"), total), list.element);
  const changed = changeDetector();

  /** @param {State} state */
  function showPairs({ panel, choice }) {
    const { pairs, pairCount } = /** @type {Confusions} */ (panel);
    const items = pairs.map(([expected, predicted, cases]) => ({
      draw() {
        const row = div("pair", name(expected), span("muted", "→"), name(predicted), span("tally wrong", whole(cases)));
        row.style.setProperty("--nbw-share", String(cases / pairs[0][2]));
        return row;
      },
      choose: () => kernel.choose({ pick: { pair: [expected, predicted] } }),
      chosen: choice.pick?.pair?.[0] === expected && choice.pick.pair[1] === predicted,
    }));
    const rest = `${whole(pairCount - pairs.length)} more pairs: choose an intent to see its own.`;
    list.show(pairCount > pairs.length ? [...items, { draw: () => div("list-heading", span("note", rest)) }] : items, true);
  }

  return {
    element: div("split confusions", pairs, div("quadrants", matrix.element, div("chart-footer", caption)), nothing),
    show(state) {
      const { pairCount, intentCount, settings } = /** @type {Confusions} */ (state.panel);
      const { intent, pick } = state.choice;
      if (!kernel.behind && changed(state.panel, JSON.stringify(pick))) showPairs(state);
      total.textContent = state.panel.total;
      total.title = `In ${counted(pairCount, "pair")}`;
      const shown = settings.names.length;
      const part = `The ${shown} of ${whole(intentCount)} intents in the worst pairs${intent === null ? "" : ` with ${intent}`}. `;
      caption.textContent = `${shown < intentCount ? part : ""}Counts are utterances.`;
      const reason = intent === null ? "No intent was taken for another." : `${intent} was never taken for another, nor another for it.`;
      fill(nothing, !pairCount && emptyState("No confusions", reason));
      return matrix.show(state);
    },
  };
}

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
function confusionMatrix(kernel, closed) {
  const [canvas, picked, hovered] = [div("canvas"), div(""), div("")];
  const surface = make("div", "surface", { role: "img", "aria-label": "Confusion matrix" }, picked, hovered);
  const element = div("plot matrix", canvas, surface);
  const spec = { ...kernel.state.specs.confusions, autosize: "none", width: 300, height: 300 };
  const chart = new LiveChart(canvas, spec, kernel, closed);
  const changed = changeDetector();
  /** @type {Confusions} */
  let panel = kernel.state.panel;

  /** @param {number} row @param {number} column */
  function outline(row, column) {
    const [box, side] = [div("box"), 100 / panel.settings.names.length];
    Object.assign(box.style, { left: `${column * side}%`, top: `${row * side}%`, width: `${side}%`, height: `${side}%` });
    return box;
  }

  /** @param {MouseEvent} event */
  function cellAt(event) {
    const [area, size] = [surface.getBoundingClientRect(), panel.settings.names.length];
    const place = (/** @type {number} */ share) => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    return panel.cells[place((event.clientY - area.top) / area.height) * size + place((event.clientX - area.left) / area.width)];
  }

  /** Give the names the room that they need, and the cells what is left. */
  function layout() {
    const { names } = panel.settings;
    const longest = Math.max(0, ...names.map((name) => name.length));
    const room = Math.min(longest * 6 + 30, 190, element.clientWidth * 0.33);
    const numbered = (element.clientWidth - room * 1.6 - 34) / names.length < NARROWEST_NAMED_COLUMN;
    const slant = numbered ? 0 : room;
    const padding = { left: room + 34, top: slant * 0.46 + 40, right: slant * 0.6, bottom: 2 };
    const width = Math.max(1, Math.min(element.clientWidth - padding.left - padding.right, names.length * 56));
    const height = Math.max(1, Math.min(element.clientHeight - padding.top - padding.bottom, names.length * 40));
    padding.left += Math.max(0, element.clientWidth - padding.left - padding.right - width) / 2;
    Object.assign(surface.style, { left: `${padding.left}px`, top: `${padding.top}px`, width: `${width}px`, height: `${height}px` });
    return { room, numbered, padding, width, height };
  }

  surface.addEventListener("pointermove", (event) => {
    const [row, column, cases] = cellAt(event);
    const { names } = panel.settings;
    surface.title = `Expected ${names[row]}, predicted ${names[column]}: ${counted(cases, "utterance")}`;
    fill(hovered, outline(row, column));
  });
  surface.addEventListener("pointerleave", () => fill(hovered));
  surface.addEventListener("click", (event) => {
    const [row, column] = cellAt(event);
    kernel.choose({ pick: { pair: [panel.settings.names[row], panel.settings.names[column]] } });
  });
  const resizing = new ResizeObserver(() => element.clientWidth && chart.draw(layout()).catch(kernel.listeners.failed));
  resizing.observe(element);
  closed.addEventListener("abort", () => resizing.disconnect());

  return {
    element,
    show(state) {
      panel = state.panel;
      const [row, column] = (state.choice.pick?.pair ?? []).map((name) => panel.settings.names.indexOf(name));
      fill(picked, row >= 0 && column >= 0 && outline(row, column));
      if (!changed(panel)) return chart.draw({});
      const cells = panel.cells.map(([row, column, cases]) => ({ row, column, cases }));
      return chart.draw({ ...panel.settings, ...layout() }, cells);
    },
  };
}
