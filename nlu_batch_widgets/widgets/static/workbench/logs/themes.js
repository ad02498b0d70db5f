/** A log's themes: a bar and examples for each, its questions, and a suite of it. */

import { div, make, name, span } from "../../common/dom.js";
import { counted, percent, whole } from "../../common/format.js";
import { card, cell, dropdown, field, grid, heading, textInput, tick, toolbar } from "../kit.js";
import { questionTable, suiteDialog } from "./suites.js";

/** @import { Page } from "../page.js" */
/** @import { Log, Offers, Theme } from "./types.js" */

/** @param {Page} page @param {Log} log @param {Offers} offers */
export function themesCard(page, log, offers) {
  const semantic = tick("By meaning (better, slower)", false);
  const unsuccessful = tick("Only unsuccessful turns", false);
  const found = div("stack");
  async function find() {
    const reply = await page.ask("logs.find", { semantic: semantic.input.checked, unsuccessful: unsuccessful.input.checked });
    /** @type {Theme[]} */
    const themes = [...reply.rows];
    const none = { theme: 0, name: "No theme", size: reply.ungrouped, distinct: 0, success_rate: null, intent: null, examples: [] };
    const rows = [...themes, ...(none.size ? [none] : [])].flatMap((theme) => themeRows(page, log, theme, Math.max(themes[0]?.size ?? 0, none.size)));
    const titles = /** @type {Parameters<typeof grid>[0]} */ (["Theme", "Turns", ["Successful", "numeric"], "Examples", ""]);
    found.replaceChildren(
      make("div", "muted", { role: "status" }, `${counted(themes.length, "theme")} in ${counted(reply.turns, "turn")}. Choose one to see its questions.`),
      div("imports-table logs-themes", grid(titles, rows)),
    );
  }
  const about = heading("Themes", "What users ask about, in groups. No language model sees the questions.");
  const start = page.button("Find themes", find, { kind: "primary" });
  return card(div("stack", toolbar(about, log.rule !== null && unsuccessful.element, offers.semantic && semantic.element, start), found));
}

/** @param {Page} page @param {Log} log @param {Theme} theme @param {number} largest */
function themeRows(page, log, theme, largest) {
  const inside = make("td", "", { colspan: 5 });
  const details = make("tr", "", { hidden: "" }, inside);
  const ask = () => page.ask("logs.questions", { theme: theme.theme });
  async function toggle() {
    if (!inside.hasChildNodes()) {
      const { rows, distinct } = await ask();
      inside.replaceChildren(questionTable(rows), div("note", `${rows.length < distinct ? `The ${rows.length} commonest of ` : ""}${counted(distinct, "different question")}`));
    }
    details.hidden = !details.hidden;
    opener.ariaExpanded = String(!details.hidden);
  }
  const opener = make("button", "logs-theme", { type: "button", "aria-expanded": false, click: () => page.attempt(toggle) }, name(theme.name));
  const made = div("");
  const store = page.button("Make a suite", async () => themeDialog(page, made, log, theme, (await ask()).distinct), { kind: "quiet" });
  store.ariaLabel = `Make a suite of ${theme.name}`;
  const good = span("logs-good");
  good.style.width = `${100 * (theme.success_rate ?? 0)}%`;
  const size = make("span", "logs-bar", { "data-rated": theme.success_rate !== null }, good);
  size.style.width = `${(75 * theme.size) / largest}%`;
  const row = make(
    "tr",
    "",
    {},
    cell("", opener, theme.intent && div("note logs-line", "Bot: ", name(theme.intent)), made),
    cell("", div("logs-size", size, whole(theme.size))),
    cell("numeric", percent(theme.success_rate)),
    cell("muted", ...theme.examples.slice(0, 2).map((example) => div("logs-line", name(example)))),
    cell("numeric", store),
  );
  return [row, details];
}

/** @param {Page} page @param {HTMLElement} made @param {Log} log @param {Theme} theme @param {number} cases */
function themeDialog(page, made, log, theme, cases) {
  /** @type {[string, string][]} */
  const kinds = [
    ["own", "The bot's own intents, where it succeeded"],
    ["answers", "A good answer, judged by a language model"],
    ["intent", "One intent for every question"],
  ];
  const kind = dropdown(kinds.slice(log.has_intents ? 0 : 1), null, { change: () => (named.hidden = !(intent.required = kind.value === "intent")) });
  const intent = textInput(theme.intent ?? "");
  const named = Object.assign(div("", field("Intent", intent)), { hidden: true });
  const given = () => ({ theme: theme.theme, answers: kind.value === "answers", intent: kind.value === "intent" ? intent.value : null });
  return suiteDialog(page, made, { title: theme.name, cases, more: [field("Expect", kind), named], action: "logs.store_theme", given });
}
