/** Any of our Altair charts in a page: as large as its element, themed, with tooltips and clicks. */

import { div, fill, make, span } from "../common/dom.js";
import { LiveChart } from "../common/vega.js";

/** @import { Page } from "./page.js" */

const GAP = 12;

/**
 * Give the element a height. `show` takes the `to_dict()` of a chart that went through `themed`.
 * @param {Page} page
 * @param {{label: string, click?: (datum: any) => unknown}} options `click` gets the row behind a mark that has a tooltip.
 */
export function pageChart(page, { label, click }) {
  const drawing = make("div", "chart-drawing", { role: "img", "aria-label": label });
  const tip = make("div", "chart-tip", { hidden: "" });
  const element = div("chart", drawing, tip);
  /** @type {LiveChart | null} */
  let live = null;
  let built = "";
  let replaced = new AbortController();
  /** @type {Record<string, unknown>} */
  let parameters = {};

  /** @param {unknown} _handler @param {MouseEvent} event @param {unknown} _item @param {unknown} value */
  function showTip(_handler, event, _item, value) {
    tip.hidden = value == null;
    if (value == null) return;
    const lines = typeof value === "object" ? Object.entries(value) : [["", value]];
    fill(tip, ...lines.flatMap(([title, text]) => [span("muted", String(title)), make("bdi", "", {}, String(text))]));
    const left = event.clientX + GAP + tip.offsetWidth < innerWidth ? GAP : -GAP - tip.offsetWidth;
    const { x, y } = element.getBoundingClientRect();
    tip.style.translate = `${event.clientX - x + left}px ${event.clientY - y + GAP}px`;
  }

  const size = () => ({ width: element.clientWidth, height: element.clientHeight });
  const resizing = new ResizeObserver(() => element.clientWidth && live?.draw(size()));
  resizing.observe(element);
  page.signal.addEventListener("abort", () => resizing.disconnect());

  return {
    element,
    /** @param {object} spec @param {object[]} [marks] For a chart of the named data `marks`. */
    async show(spec, marks) {
      // An empty legend can't be laid out. Rows may have gone since the page asked for them.
      if (marks?.length === 0) return;
      const isNew = built !== (built = JSON.stringify(spec));
      if (isNew) {
        replaced.abort();
        replaced = new AbortController();
        const datasets = { ...Object(spec).datasets, marks: marks ?? [] };
        // Vega replaces the label of its element with the description.
        const fitted = { ...spec, ...size(), description: label, datasets, autosize: { type: "fit", contains: "padding", resize: true } };
        live = new LiveChart(drawing, fitted, page, AbortSignal.any([page.signal, replaced.signal]), "svg", showTip);
      }
      const chart = /** @type {LiveChart} */ (live);
      await chart.draw({ ...parameters, ...size() }, isNew ? undefined : marks);
      if (!isNew) return;
      chart.view.addEventListener("click", (/** @type {Event} */ _, /** @type {any} */ item) => {
        if (item?.tooltip) page.attempt(() => click?.(item.datum));
      });
    },
    /** Set parameters of the chart, now or when it is shown. @param {Record<string, unknown>} changes */
    set(changes) {
      parameters = { ...parameters, ...changes };
      return live?.draw(changes);
    },
  };
}
