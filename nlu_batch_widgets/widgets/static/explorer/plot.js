/** The quadrant chart itself. Vega draws the marks; rings, boxes and tooltips lie over it and cost no redraw. */

import { caseTooltip } from "./details.js";
import { changeDetector, div, fill, make, span } from "../common/dom.js";
import { counted } from "../common/format.js";
import { WHOLE_CHART, boxOf, markAt, readMarks } from "./geometry.js";
import { listenForGestures } from "./gestures.js";
import { LiveChart } from "../common/vega.js";

/** @import { Mark } from "./geometry.js" */
/** @import { Kernel } from "./kernel.js" */
/** @import { Box, State } from "./types.js" */

const AXIS_PIXELS = 56;
const KEYS = "Quadrant chart. Plus and minus zoom, the arrows move, and Enter lists what is in view.";

/** @param {Kernel} kernel @param {(window: Box) => void} looked @param {AbortSignal} closed */
export function quadrantPlot(kernel, looked, closed) {
  const [canvas, picked, hovered, lit] = [div("canvas"), div(""), div(""), div("")];
  const surface = make("div", "surface", { tabindex: 0, role: "application", "aria-label": KEYS }, picked, hovered, lit);
  const tooltip = make("div", "tooltip", { role: "tooltip" });
  const element = div("plot", canvas, surface, tooltip);
  element.style.setProperty("--nbw-axis", `${AXIS_PIXELS}px`);
  const layout = { autosize: "none", width: 600, height: 340, padding: { left: AXIS_PIXELS, top: 0, right: 0, bottom: 0 } };
  const chart = new LiveChart(canvas, { ...kernel.state.specs.quadrants, ...layout }, kernel, closed);
  const changed = changeDetector();
  let window = WHOLE_CHART;
  /** @type {Mark[]} */
  let marks = [];
  /** @type {Mark | null} */
  let underPointer = null;

  /** Lay an element over a box of the chart. @param {HTMLElement} over @param {Box} box */
  function placed(over, [left, right, bottom, top]) {
    const [across, up] = [100 / (window[1] - window[0]), 100 / (window[3] - window[2])];
    over.style.left = `${(left - window[0]) * across}%`;
    over.style.top = `${(window[3] - top) * up}%`;
    over.style.width = `${(right - left) * across}%`;
    over.style.height = `${(top - bottom) * up}%`;
    return over;
  }

  const ring = (/** @type {number[]} */ [x, y]) => placed(div("ring"), [x, x, y, y]);
  const outline = (/** @type {Box} */ box) => placed(div("box"), box);

  /** @param {State} state */
  function showPick({ choice: { pick }, table }) {
    const spots = table.rows.find((row) => row.case === pick?.case)?.spots ?? [];
    fill(picked, pick?.box && outline(pick.box), ...spots.map(ring));
  }

  /** @param {number[]} place */
  const find = (place) =>
    markAt(marks, place, [surface.clientWidth / (window[1] - window[0]), surface.clientHeight / (window[3] - window[2])]);

  /** @param {Mark | null} mark */
  async function hover(mark) {
    if (mark === underPointer) return;
    underPointer = mark;
    surface.style.cursor = mark ? "pointer" : "";
    fill(hovered, mark && (mark.width ? outline(boxOf(mark)) : ring([mark.x, mark.y])));
    fill(tooltip);
    if (!mark) return;
    // A pointer that is only passing over asks the kernel nothing.
    await new Promise((wake) => setTimeout(wake, 30));
    if (mark !== underPointer) return;
    const content = mark.width
      ? [make("strong", "", {}, counted(mark.count, "point")), span("note", "Click to list them, or zoom in.")]
      : caseTooltip(await kernel.describe(mark.case), kernel.state.about);
    if (mark !== underPointer) return;
    const [across, down] = [(mark.x - window[0]) / (window[1] - window[0]), (window[3] - mark.y) / (window[3] - window[2])];
    fill(tooltip, ...content);
    const x = AXIS_PIXELS + across * surface.clientWidth + (across < 0.5 ? 14 : -14 - tooltip.offsetWidth);
    const y = down * surface.clientHeight + (down < 0.5 ? 14 : -14 - tooltip.offsetHeight);
    tooltip.style.translate = `${Math.max(0, Math.min(x, element.clientWidth - tooltip.offsetWidth))}px ${y}px`;
  }

  /** @param {Box} next */
  function moveTo(next) {
    window = next;
    hover(null);
    fill(lit);
    looked(window);
  }

  /** Zoom at once with the marks at hand, and ask for those of the new window. @param {Box} next */
  function look(next) {
    moveTo(next);
    showPick(kernel.state);
    chart.draw({ shown: window });
    kernel.choose({ window });
  }

  listenForGestures(
    surface,
    {
      window: () => window,
      look,
      hover: (place) => hover(place && find(place)).catch(kernel.listeners.failed),
      click(place) {
        const mark = find(place);
        kernel.choose({ pick: mark && (mark.width ? { box: boxOf(mark) } : { case: mark.case }) });
      },
      drag(box, finished) {
        fill(picked, box && outline(box));
        if (finished) kernel.choose({ pick: box && { box } });
      },
    },
    closed,
  );
  const resizing = new ResizeObserver(() => {
    if (surface.clientWidth) chart.draw({ width: surface.clientWidth, height: surface.clientHeight }).catch(kernel.listeners.failed);
  });
  resizing.observe(surface);
  closed.addEventListener("abort", () => resizing.disconnect());

  return {
    element,
    look,
    window: () => window,
    /** @param {[number, number][]} spots */
    light: (spots) => fill(lit, ...spots.map(ring)),
    /** @param {State} state */
    show(state) {
      const fresh = changed(state.marks);
      // While the reader is still zooming, the kernel's window is an older one.
      const next = kernel.behind ? window : state.choice.window;
      if (fresh || String(next) !== String(window)) moveTo(next);
      showPick(state);
      if (fresh) marks = readMarks(state.marks, state.panel.columns);
      return chart.draw({ ...state.panel.settings, shown: window }, fresh ? marks : undefined);
    },
  };
}
