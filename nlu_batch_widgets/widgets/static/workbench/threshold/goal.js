/** What the threshold is for: the best accuracy, a required precision, or the least cost. */

import { div } from "../../common/dom.js";
import { dropdown, field, textInput } from "../kit.js";

/** @type {[string, string][]} */
const GOALS = [["accuracy", "The best accuracy"], ["precision", "A required precision"], ["cost", "The least cost"]];

/** The choice outlasts the page, so that it is still there after a look at the Explorer. */
const kept = { goal: "accuracy", precision: "95", cost: "3" };

/** @param {() => unknown} changed */
export function goalChooser(changed) {
  function change() {
    Object.assign(kept, { goal: goal.value, precision: precision.value, cost: cost.value });
    showFields();
    changed();
  }
  const goal = dropdown(GOALS, kept.goal, { change });
  const precision = textInput(kept.precision, { type: "number", min: 0, max: 100, step: "any", change });
  const cost = textInput(kept.cost, { type: "number", min: 0, step: "any", change });
  const fields = { precision: field("Answers that must be right, in %", precision), cost: field("Fallbacks as bad as one wrong answer", cost) };

  function showFields() {
    for (const [name, element] of Object.entries(fields)) element.hidden = goal.value !== name;
  }
  showFields();

  return {
    element: div("threshold-controls", field("Aim for", goal), fields.precision, fields.cost),
    /** The arguments of `threshold.tune`. */
    read() {
      const [percent, fallbacks] = [precision.valueAsNumber, cost.valueAsNumber];
      if (goal.value === "precision" && !(percent > 0 && percent < 100)) throw new Error("Enter a percentage above 0 and below 100, such as 95. No test can vouch for 100%.");
      if (goal.value === "cost" && !(fallbacks > 0)) throw new Error("Enter a number above 0, such as 3 if a wrong answer is as bad as three needless fallbacks.");
      return { precision: goal.value === "precision" ? percent / 100 : null, wrong_cost: goal.value === "cost" ? fallbacks : null };
    },
  };
}
