/** One method's scores: a histogram whose bins can be chosen, over a slider for its pass score. */

import { button, changeDetector, div, fill, make, name, span } from "../common/dom.js";
import { whole } from "../common/format.js";
import { LiveChart } from "../common/vega.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Method, MethodTally, Part } from "./types.js" */

// answers.css lays the bins and the slider over the same area.
const PADDING = { left: 34, right: 12, top: 8, bottom: 20 };

/** @param {Kernel} kernel @param {Method} method @param {AbortSignal} closed @returns {Part} */
export function distribution(kernel, method, closed) {
  const canvas = div("canvas");
  const bins = binButtons(kernel, method);
  const nothing = div("veil");
  const plot = div("plot", canvas, bins.element, nothing);
  const spec = { ...kernel.state.specs.scores, autosize: "none", width: 300, height: 100, padding: PADDING };
  const chart = new LiveChart(canvas, spec, kernel, closed);
  const slider = method.adjustable ? passScoreSlider(kernel, method) : null;
  const changed = changeDetector();
  const size = () => ({
    width: Math.max(1, plot.clientWidth - PADDING.left - PADDING.right),
    height: Math.max(1, plot.clientHeight - PADDING.top - PADDING.bottom),
  });
  const resizing = new ResizeObserver(() => plot.clientWidth && chart.draw(size()).catch(kernel.listeners.failed));
  resizing.observe(plot);
  closed.addEventListener("abort", () => resizing.disconnect());

  const top = div("distribution-top", name(method.title, "strong"), span("note", "answers by score"), slider?.reading);
  return {
    element: make("div", "distribution", { role: "group", "aria-label": `${method.title} scores` }, top, plot, slider?.element),
    show(state) {
      const tally = /** @type {MethodTally} */ (state.panel[method.name]);
      slider?.show(state);
      bins.show(state);
      if (!changed(JSON.stringify([tally.bins, tally.pass_score]))) return;
      fill(nothing, !tally.bins.some((bin) => bin.passed || bin.failed) && span("muted", "No answer has a score."));
      return chart.draw({ cut: tally.pass_score ?? -1 }, tally.bins.map((bin) => ({ ...bin })));
    },
  };
}

/** The bins are buttons, and one tab stop between them. @param {Kernel} kernel @param {Method} method @returns {Part} */
function binButtons(kernel, method) {
  const buttons = /** @type {MethodTally} */ (kernel.state.panel[method.name]).bins.map((_, bin) =>
    button("bin", () => kernel.choose({ method: method.name, pick: buttons[bin].ariaPressed === "true" ? null : { bin } })),
  );

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    const place = buttons.findIndex((bin) => bin === event.target);
    buttons[Math.max(0, Math.min(buttons.length - 1, place + step))].focus();
  }

  return {
    element: make("div", "bins", { role: "toolbar", "aria-label": "Score ranges", keydown }, ...buttons),
    show({ panel, choice }) {
      const chosen = choice.method === method.name ? choice.pick?.bin : undefined;
      /** @type {MethodTally} */ (panel[method.name]).bins.forEach(({ low, high, passed, failed }, bin) => {
        const title = `Score ${low} to ${high}: ${whole(passed)} passed, ${whole(failed)} failed`;
        Object.assign(buttons[bin], { title, ariaPressed: String(bin === chosen), tabIndex: bin === (chosen ?? 0) ? 0 : -1 });
      });
    },
  };
}

/** @param {Kernel} kernel @param {Method} method */
function passScoreSlider(kernel, method) {
  const input = make("input", "", { type: "range", min: 0, max: 100, step: 1, "aria-label": `Pass score of ${method.title}` });
  const value = make("output", "threshold-value");
  const reset = button("reset note", () => (input.focus(), choose(null)), "Reset");
  reset.title = "Go back to the pass score that this was opened with";

  /** @param {number | null} score */
  const choose = (score) => kernel.choose({ pass_score: [method.name, score] });

  /** @param {number | null} score Null if the cases have different ones. */
  function display(score) {
    input.ariaValueText = value.value = score === null ? "varies by case" : String(score);
    input.style.setProperty("--nbw-share", String(input.valueAsNumber / 100));
  }

  input.addEventListener("input", () => {
    display(input.valueAsNumber);
    choose(input.valueAsNumber);
  });
  return {
    element: div("threshold pass-score", input),
    reading: span("pass-reading", reset, span("label", "Pass score"), value),
    /** @type {Part["show"]} */
    show({ panel, choice }) {
      if (kernel.behind) return;
      const score = /** @type {MethodTally} */ (panel[method.name]).pass_score;
      input.valueAsNumber = score ?? 50;
      display(score);
      reset.hidden = !choice.pass_scores.some(([moved]) => moved === method.name);
    },
  };
}
