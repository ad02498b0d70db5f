/** What was run, the headline figures, and the threshold slider. */

import { button, changeDetector, div, fill, filterChip, make, name, span, statusBadge } from "../common/dom.js";
import { cellText, counted, shareOfRange, whole } from "../common/format.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { About, Figure, Part, State } from "./types.js" */

/** @param {Kernel} kernel @returns {Part} */
export function headline(kernel) {
  const figures = div("figures");
  const element = make("header", "headline");
  /** @type {Part | null} */
  let slider = null;
  const narrowing = div("narrowing");
  const [changed, whereChanged, aboutChanged] = [changeDetector(), changeDetector(), changeDetector()];

  /** @param {Figure} figure */
  function tile({ name, value, interval, notes, section }) {
    const small = span("figure-notes", ...notes.map((note) => span("note", note)));
    const range = interval && make("span", "note interval", { title: "95% confidence interval" }, interval);
    const lines = [span("label", name), span("figure-line", span("figure-value", value), range), small];
    const list = () => kernel.choose({ intent: null, entity: null, method: null, section: section ?? "all" });
    const figure = section ? button("figure alarming", list, ...lines) : div("figure", ...lines);
    figure.dataset.figure = name;
    return figure;
  }

  return {
    element,
    show(state) {
      const { about } = state;
      if (aboutChanged(about)) {
        slider = about.tabs.includes("intents") ? thresholdSlider(kernel, about) : null;
        fill(element, title(about, narrowing), circumstances(about), problems(about), div("readings", figures, slider?.element));
      }
      if (changed(state.figures)) fill(figures, ...state.figures.map(tile));
      if (whereChanged(JSON.stringify(state.choice.where))) fill(narrowing, ...whereChips(state, kernel));
      slider?.show(state);
    },
  };
}

/** @param {About} about @param {HTMLElement} narrowing */
function title(about, narrowing) {
  const suite = name(about.suite, "suite");
  suite.title = about.description || about.suite;
  const counting = `${about.counting === "kore" ? "Kore" : about.counting} counting`;
  return div(
    "title",
    suite,
    span("subtitle", about.target && name(about.target), span("", about.size), about.tabs.includes("intents") && span("", counting)),
    statusBadge(about.status, `Run: ${about.status}`),
    narrowing,
  );
}

/** How the run was made, and why it is not whole. @param {About} about */
function circumstances({ facts, notes, unfinished, status }) {
  return div(
    "circumstances",
    facts.length > 0 && div("run-facts", ...facts.map(([title, value]) => span("", span("muted", `${title} `), make("bdi", "", {}, value)))),
    notes && make("div", "run-notes", { dir: "auto" }, notes),
    unfinished && make("div", "unfinished", { "data-status": status }, unfinished),
  );
}

/** These filters change every figure, so they stand above them. @param {State} state @param {Kernel} kernel */
function whereChips({ choice: { where }, filters, about }, kernel) {
  const chips = where.map(([column, value]) =>
    filterChip(`${column}: ${cellText(value)}`, () => kernel.choose({ where: where.filter(([other]) => other !== column) })),
  );
  return chips.length ? [span("size", `Only the ${counted(filters.cases, about.unit)} with`), ...chips] : [];
}

/** @param {About} about */
function problems({ problems, problemCount }) {
  if (!problemCount) return null;
  const rest = problemCount - problems.length;
  const lines = [...problems, ...(rest ? [`… and ${whole(rest)} more.`] : [])];
  return make(
    "details",
    "problems",
    {},
    make("summary", "", {}, `${counted(problemCount, "problem")} in the suite`),
    make("ul", "", { tabindex: 0 }, ...lines.map((line) => make("li", "", {}, line))),
  );
}

/** @param {Kernel} kernel @param {About} about @returns {Part} */
function thresholdSlider(kernel, about) {
  const label = span("label", "Threshold");
  if (!about.confidences) {
    return { element: div("threshold", label, span("note", "None: this run has no confidences.")), show() {} };
  }
  const [low, high] = about.confidences;
  const digits = Math.max(0, 2 - Math.floor(Math.log10(high - low || 1)));
  const step = 10 ** -digits;
  const min = Math.floor(low / step) * step;
  const max = Math.ceil(high / step) * step;
  const input = make("input", "", { type: "range", min, max, step, "aria-label": "Threshold" });
  const reading = make("output", "threshold-value");

  /** @param {number | null} threshold */
  function display(threshold) {
    const rounded = threshold?.toFixed(digits);
    reading.value = threshold === null ? "none" : Number(rounded) === threshold ? `${rounded}` : `${+threshold.toPrecision(6)}`;
    input.ariaValueText = reading.value;
    input.style.setProperty("--nbw-share", String(shareOfRange(threshold, about)));
  }

  input.addEventListener("input", () => {
    const threshold = input.valueAsNumber > low ? input.valueAsNumber : null;
    display(threshold);
    kernel.choose({ threshold });
  });
  const note = `${about.scale === "points" ? "Fewer points mean" : "Less confidence means"} no intent`;
  return {
    element: div("threshold", div("threshold-top", label, reading), input, span("note", note)),
    show({ choice }) {
      if (kernel.behind) return;
      input.valueAsNumber = choice.threshold ?? min;
      display(choice.threshold);
    },
  };
}
