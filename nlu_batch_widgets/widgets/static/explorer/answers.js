/** The Answers tab: each method's pass rate, beside the distributions of those that give scores. */

import { distribution } from "./distribution.js";
import { button, div, make, name, span, stateMark } from "../common/dom.js";
import { percent, whole } from "../common/format.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { MethodTally, Part, State } from "./types.js" */

const SECTIONS = /** @type {const} */ ([
  ["passed", "pass"],
  ["failed", "fail"],
  ["invalid", "invalid"],
  ["errors", "error"],
]);

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function answersTab(kernel, closed) {
  const { methods } = kernel.state.about;
  const rows = methods.map(({ name, title }) => methodRow(kernel, name, title));
  const charts = methods.filter((method) => method.graded).map((method) => distribution(kernel, method, closed));
  const heading = div("list-heading", span("label", "Method"), span("label", "Pass rate"));
  const list = make("div", "methods", { role: "group", "aria-label": "Methods" }, heading, ...rows.map((row) => row.element));
  const element = div("answers", list, charts.length > 0 && div("distributions", ...charts.map((chart) => chart.element)));
  element.dataset.charts = String(charts.length);
  return {
    element,
    async show(state) {
      await Promise.all([...rows, ...charts].map((part) => part.show(state)));
    },
  };
}

/** @param {Kernel} kernel @param {string} method @param {string} title @returns {Part} */
function methodRow(kernel, method, title) {
  const reading = span("method-rate");
  const counts = SECTIONS.map(([section, state]) => {
    const count = span("section-count");
    const element = button(`count state-${state}`, () => kernel.choose({ method, section }), stateMark(state, false), count);
    return { section, count, element, word: element.appendChild(span("")), share: span(`share state-${state}`) };
  });
  const toggle = () => kernel.choose({ method: kernel.state.choice.method === method ? null : method, section: "mistakes" });
  const top = button("method-top", toggle, name(title), reading, span("shares", ...counts.map(({ share }) => share)));
  const element = make("div", "method", { role: "group", "aria-label": title }, top, div("counts", ...counts.map((count) => count.element)));
  return {
    element,
    /** @param {State} state */
    show({ panel, choice }) {
      const tally = /** @type {MethodTally} */ (panel[method]);
      const chosen = choice.method === method;
      reading.textContent = percent(tally.pass_rate);
      top.ariaPressed = String(chosen);
      for (const { section, count, element, word, share } of counts) {
        const pressed = chosen && !choice.pick && choice.section === section;
        count.textContent = whole(tally[section]);
        word.textContent = ` ${section === "errors" && tally.errors === 1 ? "error" : section}`;
        element.ariaPressed = String(pressed);
        element.hidden = !tally[section] && !pressed && (section === "invalid" || section === "errors");
        share.hidden = !tally[section];
        share.style.flexGrow = String(tally[section]);
      }
    },
  };
}
