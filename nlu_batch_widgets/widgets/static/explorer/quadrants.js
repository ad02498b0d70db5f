/** The Quadrants tab: the chart, its four section names, and the filter panel beside it. */

import { button, div, emptyState, fill, icon, iconButton, span } from "../common/dom.js";
import { filterPanel } from "./filters.js";
import { whole } from "../common/format.js";
import { WHOLE_CHART, zoomOf } from "./geometry.js";
import { zoomedAtCentre } from "./gestures.js";
import { quadrantPlot } from "./plot.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Part, State } from "./types.js" */

const SECTIONS = [
  { section: "tp", title: "True positive", right: true, meaning: "Expected, and predicted" },
  { section: "fp", title: "False positive", right: false, meaning: "Predicted, but not expected" },
  { section: "fn", title: "False negative", right: false, meaning: "Expected, but not predicted" },
  { section: "tn", title: "True negative", right: true, meaning: "Neither expected nor predicted" },
];

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function quadrantsTab(kernel, closed) {
  const zoomOut = iconButton("minus", "Zoom out", () => plot.look(zoomedAtCentre(plot.window(), 0.5)));
  const zoomIn = iconButton("plus", "Zoom in", () => plot.look(zoomedAtCentre(plot.window(), 2)));
  const reset = iconButton("fit", "Show the whole chart", () => plot.look(WHOLE_CHART));
  const [caption, hint, nothing] = [span("note"), span("note hint"), div("veil")];
  const plot = quadrantPlot(
    kernel,
    (window) => {
      const zoom = zoomOf(window);
      zoomOut.ariaDisabled = reset.ariaDisabled = String(zoom === 1);
      hint.textContent = zoom === 1 ? "Scroll to zoom, drag to select" : `×${whole(+zoom.toFixed(1))} · Shift-drag to move`;
    },
    closed,
  );
  plot.element.append(nothing);

  const names = SECTIONS.map(({ section, title, right, meaning }) => {
    const count = span("section-count");
    const element = button(
      `section ${right ? "right" : "wrong"}`,
      () => kernel.choose({ section: element.ariaPressed === "true" ? "mistakes" : section }),
      icon(right ? "dot" : "cross"),
      title,
      count,
    );
    element.title = meaning;
    element.dataset.section = section;
    return { section, count, element };
  });
  const [tp, fp, fn, tn] = names.map((name) => name.element);
  const filters = filterPanel(kernel, closed);
  const footer = div("chart-footer", caption, hint, zoomOut, zoomIn, reset);

  return {
    element: div("split", div("quadrants", div("sections", tp, fp), plot.element, div("sections", fn, tn), footer), filters.element),
    light: plot.light,
    show(state) {
      const { choice } = state;
      /** @type {Record<string, number>} */
      const counts = state.panel.counts;
      for (const { section, count, element } of names) {
        count.textContent = whole(counts[section]);
        element.ariaPressed = String(!choice.pick && choice.section === section);
      }
      caption.textContent = caption.title = explanation(state);
      const empty = Object.values(counts).every((count) => count === 0);
      fill(nothing, empty && emptyState("Nothing to plot", whyEmpty(state)));
      filters.show(state);
      return plot.show(state);
    },
  };
}

/** Name the unit, and say what the height means. @param {State} state */
function explanation({ choice, about }) {
  const height = about.confidences ? "Further from the middle is more confident." : "Height means nothing here.";
  if (choice.entity !== null) return `Counts are labels and predictions; true negatives, utterances. ${height}`;
  const twice = choice.intent === null && about.counting === "standard";
  return `Counts are utterances${twice ? "; a wrong intent is in both red sections" : ""}. ${height}`;
}

/** @param {State} state */
function whyEmpty({ about, choice }) {
  if (about.status === "failed") return "Every call failed. The table says why.";
  if (choice.entity !== null) return "This entity is not judged in any answered utterance.";
  return "No answered utterance has an expected intent.";
}
