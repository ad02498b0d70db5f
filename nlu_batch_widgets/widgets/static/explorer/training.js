/** What the training data says: the leak warning, the tab of advice, and the examples beside a mistake. */

import { block, button, changeDetector, div, emptyState, fill, icon, make, name, span } from "../common/dom.js";
import { counted, whole } from "../common/format.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Example, Part, State, Step } from "./types.js" */

const SETTLING_MILLISECONDS = 250;
const TONES = { "move or remove an example": "wrong", "unknown to the bot": "wrong", "merge or sharpen": "doubtful" };

/**
 * Ask again whenever the figures change, once they have settled, with one question out at a time.
 * @param {Kernel} kernel @param {"leaks" | "advice"} question @param {HTMLElement} element
 * @param {(reply: any) => void} draw @param {AbortSignal} closed @returns {(state: State) => void}
 */
function follower(kernel, question, element, draw, closed) {
  const changed = changeDetector();
  let [timer, wanted, isAsking] = [0, 0, false];

  async function ask() {
    if (isAsking || closed.aborted) return;
    isAsking = true;
    const asked = wanted;
    const reply = await kernel.training(question);
    isAsking = false;
    if (asked !== wanted) return ask();
    element.dataset.stale = "false";
    draw(reply);
  }

  return ({ about, figures, filters }) => {
    if (!changed(about, figures, filters)) return;
    element.dataset.stale = "true";
    clearTimeout(timer);
    timer = setTimeout(ask, wanted++ ? SETTLING_MILLISECONDS : 0);
  };
}

/** It stands beside the tabs, so that nothing moves when it arrives.
 * @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function leakWarning(kernel, closed) {
  const element = make("div", "leaks", { role: "status" });
  const words = span("");
  const list = () => kernel.choose({ intent: null, entity: null, method: null, pick: { leaked: true } });
  const warning = button("leak-warning", list, icon("alert"), words);
  warning.title = "The bot has seen these cases or near-copies, so they make it look better than it is. List them";

  /** @param {{count: number, headline: string, effect: string, trouble?: string}} leaks */
  function draw({ count, headline, effect, trouble }) {
    if (trouble) return fill(element, make("span", "note", { title: trouble }, "Not checked for leaks"));
    fill(words, make("strong", "", {}, `${headline}.`), ` ${effect}`);
    if (!count || !warning.isConnected) fill(element, count > 0 && warning);
  }

  return { element, show: follower(kernel, "leaks", element, draw, closed) };
}

/** @param {Kernel} kernel @param {AbortSignal} closed @returns {Part} */
export function trainingTab(kernel, closed) {
  const element = div("advice", emptyState("Comparing the mistakes with the training data…"));
  /** @type {Map<HTMLElement, Step>} */
  let openers = new Map();
  const follow = follower(kernel, "advice", element, draw, closed);

  /** @param {{steps: Step[], count: number, train: string, trouble?: string}} advice */
  function draw({ steps, count, train, trouble }) {
    openers = new Map();
    if (trouble) return fill(element, emptyState("No advice", trouble));
    if (!count) return fill(element, emptyState("Nothing to train", "No intent or entity was wrong."));
    const part = count > steps.length ? `The worst ${whole(steps.length)} of ${whole(count)}` : "Worst first";
    const note = div("note", `${part}, going by the training suite “`, make("bdi", "", {}, train), "”. Choose a name to list its mistakes. Write new examples: a copied test stops being a test.");
    fill(element, note, make("ol", "steps", {}, ...steps.map(stepRow)));
    mark();
  }

  /** @param {Step} step */
  function stepRow(step) {
    const toggle = () => kernel.choose({ [step.kind]: kernel.state.choice[step.kind] === step.name ? null : step.name, section: "mistakes" });
    const opener = button("step-name", toggle, name(step.name), step.kind === "entity" && span("note", "entity"));
    openers.set(opener, step);
    const trained = counted(step.trained, step.kind === "entity" ? "training label" : "training example");
    const under = step.taken_for ? ` under ${step.taken_for}` : "";
    return make(
      "li",
      "step",
      {},
      div("", opener, div("note", `${counted(step.mistakes, "mistake")} · ${whole(step.tested)} tested`), div("note", trained)),
      div("", span(`step-action ${/** @type {Record<string, string>} */ (TONES)[step.action] ?? ""}`, step.action), div("step-advice", step.advice)),
      div("step-evidence", div("example", span("note", "Test"), name(step.text)), step.nearest.length > 0 && div("note", `Nearest in training${under}`), ...step.nearest.map(exampleLine)),
    );
  }

  function mark() {
    for (const [opener, step] of openers) opener.ariaPressed = String(kernel.state.choice[step.kind] === step.name);
  }

  return {
    element,
    show(state) {
      follow(state);
      mark();
    },
  };
}

/** Blocks for an opened row, which come when they are ready. @param {Kernel} kernel @param {number} position */
export function neighbours(kernel, position) {
  const element = div("neighbours");
  const timer = setTimeout(() => fill(element, span("note", "Looking through the training data…")), SETTLING_MILLISECONDS);
  kernel.training(position).then((/** @type {{blocks?: [string, Example[]][], trouble?: string}} */ { blocks = [], trouble }) => {
    clearTimeout(timer);
    const shown = blocks.map(([title, examples]) => block(title, "", ...(examples.length ? examples.map(exampleLine) : [span("note", "None is like it.")])));
    fill(element, trouble && span("note", trouble), ...shown);
  });
  return element;
}

/** @param {Example} example */
const exampleLine = ([text, similarity]) =>
  similarity === null ? div("", name(text)) : div("example", make("span", "note", { title: "How alike the wording is" }, `${Math.round(similarity * 100)}%`), name(text));
