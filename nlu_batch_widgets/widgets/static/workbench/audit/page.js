/** A suite's audit: what it is checked against, the kinds of finding, and the findings of one kind. */

import { div, emptyState, make, span } from "../../common/dom.js";
import { counted, percent, whole } from "../../common/format.js";
import { bar, card, dropdown, field, keyed, redraw, tick, toolbar } from "../kit.js";
import { findingList } from "./findings.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page */
export async function auditPage(page) {
  const { suite } = page.place;
  const offer = await page.ask("audit.offer", { suite });
  const [scores, body, notes] = [div("audit-scores"), div("audit-body"), make("p", "muted audit-notes")];
  let shown = { kind: page.place.kind == null ? null : String(page.place.kind), page: Number(page.place.at) || 0 };
  let turn = 0;

  const changed = () => page.attempt(() => page.ask("audit.choose", choice()).then(() => examine()));
  const against = dropdown(sources(offer), JSON.stringify(offer.chosen), { change: changed });
  const meaning = tick("Also compare meaning (slower)", Boolean(offer.semantic), { change: changed });
  const choice = () => ({ suite, ...JSON.parse(against.value), semantic: meaning.input.checked });

  async function examine(again = false) {
    const mine = ++turn;
    redraw(scores);
    redraw(notes);
    redraw(body, card(emptyState("Auditing the suite…", span("", "A few thousand cases take seconds, and 100,000 a minute or two."))));
    try {
      const found = await page.ask("audit.examine", { ...choice(), again });
      if (mine !== turn || page.signal.aborted) return;
      await look();
      redraw(scores, found.scores && scoreBar(page, found.scores));
      notes.textContent = found.notes.join(" ");
    } catch (error) {
      if (mine === turn) redraw(body);
      throw error;
    }
  }

  /** @param {Partial<typeof shown>} changes */
  async function look(changes = {}) {
    const view = await page.ask("audit.look", { suite, ...shown, ...changes });
    if (page.signal.aborted) return;
    shown = { kind: view.kind, page: view.page };
    page.shell.note({ page: "audit", suite, kind: view.kind, at: view.page || null });
    if (!view.kind) return redraw(body, card(nothingFound(page)));
    const kinds = view.kinds.map((/** @type {any} */ each) => kindButton(each, view.kind, () => page.attempt(() => look({ kind: each.kind, page: 0 }))));
    redraw(body, make("nav", "card audit-kinds", { "aria-label": "Kinds of finding" }, ...kinds), findingList(page, view, look));
  }

  const controls = div("audit-controls", field("Training data", against), offer.semantic !== null && meaning.element);
  const again = page.button("Audit again", () => examine(true));
  const download = page.button("Download findings", () => page.download("audit.download", { suite }), { picture: "download" });
  page.element.append(div("audit-top", toolbar(controls, again, download)), page.alert, scores, body, notes);
  // Not awaited, so that the page is there while a long audit runs.
  page.attempt(() => examine());
}

/** @param {any} offer @returns {[string, string][]} */
function sources({ teachers, targets }) {
  return [
    ...targets.map((/** @type {string} */ target) => [JSON.stringify({ target }), `What the target ${target} declares`]),
    ...teachers.map((/** @type {any} */ each) => [JSON.stringify({ train: each.id }), `${each.name} · ${counted(each.cases, "case")}`]),
    ["{}", teachers.length + targets.length ? "None" : "None: import it as a suite to find leaks"],
  ];
}

/** @param {any} kind @param {string} current @param {() => void} click */
function kindButton(kind, current, click) {
  const attributes = { type: "button", click, "aria-current": kind.kind === current, "data-harm": kind.left ? kind.harm : "none" };
  const harm = kind.left ? `${kind.harm[0].toUpperCase()}${kind.harm.slice(1)} harm` : "All fixed";
  const words = span("audit-kind-words", span("", kind.title), span("audit-harm", harm));
  return keyed(kind.kind, make("button", "audit-kind clickable", attributes, words, make("strong", "", {}, whole(kind.left))));
}

/** @param {Page} page @param {any} scores */
function scoreBar(page, scores) {
  const run = page.link({ page: "results", suite: page.place.suite, run: scores.run }, "", "The latest run");
  const figure = scores.figure.replace("_", " ");
  if (!scores.leaked) return bar("right", span("", run, ` has no leaked cases, so its ${figure} of ${percent(scores.with)} stands.`));
  const rest = scores.without === null ? "Without them, nothing is left to score." : `Without them it is ${percent(scores.without)}.`;
  const leaked = `${whole(scores.leaked)} of its ${counted(scores.cases, "case")} in the training data`;
  return bar("warning", span("", run, `’s ${figure} is ${percent(scores.with)}, with ${leaked}. `, make("strong", "", {}, rest)));
}

/** @param {Page} page */
function nothingFound(page) {
  const { suite } = page.place;
  if (page.suite?.cases === 0) return emptyState("No cases to audit", page.link({ page: "cases", suite }, "", "Write the first ones"));
  return emptyState("Nothing found", page.link({ page: "runs", suite }, "", "Run the suite"));
}
