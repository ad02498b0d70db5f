/** The utterance table. It holds one page; the rest stays in the kernel. */

import { button, changeDetector, div, emptyState, fill, filterChip, icon, iconButton, make, searchBox, span } from "../common/dom.js";
import { counted, whole } from "../common/format.js";
import { focusKeeper } from "./correct.js";
import { tableRow } from "./row.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Part, State } from "./types.js" */

const GROUPS = { mistakes: "Mistakes", errors: "Errors", all: "All" };
/** @type {Record<string, {direction: string, words: string}>} */
const ORDERS = {
  confident: { direction: "-1", words: "most confident first" },
  unsure: { direction: "1", words: "least confident first" },
  lowest: { direction: "1", words: "lowest score first" },
  highest: { direction: "-1", words: "highest score first" },
  suite: { direction: "", words: "in suite order" },
};
/** The two sets of columns. A click on the heading of the `sorted` one steps through `orders`. */
const LAYOUTS = {
  intents: {
    titles: { result: "", utterance: "Utterance", expected: "Expected", predicted: "Predicted", confidence: "Confidence", why: "Why" },
    sorted: "confidence",
    orders: ["confident", "unsure", "suite"],
  },
  answers: {
    titles: { result: "", question: "Question", wanted: "Expected", said: "Answer", checks: "Checks" },
    sorted: "checks",
    orders: ["lowest", "highest", "suite"],
  },
};

/** @param {Kernel} kernel @param {(spots: [number, number][]) => void} light @returns {Part} */
export function utteranceTable(kernel, light) {
  const caption = make("div", "caption", { role: "status" });
  const { about } = kernel.state;
  const search = searchBox(about.methods.length ? "Search questions and answers" : "Search utterances", (search) => kernel.choose({ search }));
  search.element.classList.toggle("nbw-long", about.methods.length > 0);
  const groups = Object.entries(GROUPS).map(([section, title]) => {
    const count = span("group-count");
    return { section, count, element: button("group", () => kernel.choose({ section }), title, count) };
  });
  const download = button("button", () => save(kernel, download), icon("download"), about.unfinished ? "Download partial" : "Download");
  download.title = `Save these rows, from all pages, as CSV${about.unfinished ? ". Each row will say that the run is unfinished" : ""}`;
  const heads = { intents: tableHead(kernel, LAYOUTS.intents), answers: tableHead(kernel, LAYOUTS.answers) };
  const [grid, nothing, footer] = [make("table", "table", { "aria-label": "Utterances" }), div(""), pager(kernel)];
  const [changed, pickChanged, rowsChanged] = [changeDetector(), changeDetector(), changeDetector()];
  /** @type {Set<number>} */
  const opened = new Set();

  const tools = div("tools", div("groups", ...groups.map((group) => group.element)), search.element, download);
  return {
    element: div("utterances", div("toolbar", caption, tools), grid, nothing, footer.element),
    show(state) {
      const { table, choice } = state;
      if (!kernel.behind && search.input.value !== choice.search) search.input.value = choice.search;
      if (!changed(table, choice.order, choice.intent, choice.entity, choice.method, choice.search)) return;
      if (pickChanged(choice.pick?.case) && choice.pick?.case !== undefined) opened.add(choice.pick.case);
      for (const position of opened) if (!table.rows.some((row) => row.case === position)) opened.delete(position);
      for (const { section, count, element } of groups) {
        count.textContent = whole(table.groups[section]);
        element.ariaPressed = String(!choice.pick && choice.section === section);
        element.hidden = section === "errors" && !table.groups.errors && choice.section !== section;
      }
      fill(caption, ...captionOf(state, kernel));
      const head = heads[table.layout];
      head.show(state);
      // Most moves of the threshold leave this page as it is.
      if (rowsChanged(JSON.stringify(table.rows), head, choice.pick?.case)) {
        const refocus = focusKeeper(grid);
        fill(grid, head.element, ...table.rows.map((row) => tableRow(row, kernel, light, opened)));
        refocus();
      }
      grid.hidden = download.disabled = table.total === 0;
      fill(nothing, table.total === 0 && noRows(state, kernel));
      footer.show(state);
      light([]);
    },
  };
}

/** @param {Kernel} kernel @param {(typeof LAYOUTS)[keyof typeof LAYOUTS]} layout @returns {Part} */
function tableHead(kernel, { titles, sorted, orders }) {
  const next = () => orders[(orders.indexOf(kernel.state.choice.order) + 1) % orders.length];
  const sort = button("sort", () => kernel.choose({ order: next() }));
  const more = kernel.state.about.correctable ? { correct: "Bot was right?" } : {};
  const headers = Object.entries({ ...titles, ...more }).map(([column, title]) => {
    if (column === sorted) sort.textContent = title;
    return make("th", `cell-${column}`, { scope: "col", "aria-label": title ? null : "Result" }, column === sorted ? sort : title);
  });
  return {
    element: make("thead", "", {}, make("tr", "", {}, ...headers)),
    show({ choice }) {
      sort.dataset.direction = orders.includes(choice.order) ? ORDERS[choice.order].direction : "";
    },
  };
}

/** Say what the table lists, with a way to undo each filter. @param {State} state @param {Kernel} kernel */
function captionOf({ table, choice, about }, kernel) {
  /** @param {string} text @param {Parameters<Kernel["choose"]>[0]} undo */
  const filter = (text, undo) => filterChip(text, () => kernel.choose(undo));
  const focus = choice.intent ?? choice.entity ?? about.methods.find((method) => method.name === choice.method)?.title ?? null;
  const narrowed = choice.pick || !(choice.section in GROUPS);
  return [
    narrowed ? filter(table.title, choice.pick ? { pick: null } : { section: "mistakes" }) : make("strong", "", {}, table.title),
    focus !== null && filter(focus, { intent: null, entity: null, method: null }),
    span("size", table.size),
  ];
}

/** @param {State} state @param {Kernel} kernel */
function noRows({ table, choice, about }, kernel) {
  const searching = choice.search.trim() !== "";
  const flawless = !searching && !choice.pick && choice.section === "mistakes";
  const others = `Show ${counted(table.groups.all, searching ? "other result" : about.unit)}`;
  return emptyState(
    flawless ? "No mistakes" : searching ? `No ${about.unit} here has that text` : `No ${about.unit}s here`,
    table.groups.all > 0 && button("button", () => kernel.choose({ section: "all" }), others),
  );
}

/** @param {Kernel} kernel @returns {Part} */
function pager(kernel) {
  const range = span("note range");
  let page = 0;
  /** @param {number} wanted */
  const go = (wanted) => kernel.choose({ page: (page = Math.max(0, Math.min(kernel.state.table.pages - 1, wanted))) });
  const back = [iconButton("first", "First page", () => go(0)), iconButton("previous", "Previous page", () => go(page - 1))];
  const on = [iconButton("next", "Next page", () => go(page + 1)), iconButton("last", "Last page", () => go(Infinity))];
  const legend = span("note legend", span("line agree", "agrees"), span("line differ", "differs"), span("line unjudged", "not judged"));
  const marks = span("note marks", make("del", "", {}, "only expected"), make("ins", "", {}, "only in the answer"));
  const element = div("pager", legend, marks, range, ...back, ...on);
  return {
    element,
    show({ table, choice, about, filters }) {
      page = table.page;
      const order = about.confidences || table.layout === "answers" ? `, ${ORDERS[choice.order].words}` : "";
      range.textContent = `${whole(table.first)}–${whole(table.first + table.rows.length - 1)} of ${whole(table.total)}${order}`;
      for (const control of back) control.ariaDisabled = String(page === 0);
      for (const control of on) control.ariaDisabled = String(page === table.pages - 1);
      legend.hidden = filters.entity.length === 0;
      marks.hidden = table.layout !== "answers";
      element.hidden = table.total === 0;
    },
  };
}

/** @param {Kernel} kernel @param {HTMLButtonElement} control */
async function save(kernel, control) {
  if (control.ariaDisabled === "true") return;
  control.ariaDisabled = "true";
  const file = await kernel.fetch("download", "text/csv").catch(kernel.listeners.failed);
  control.ariaDisabled = "false";
  if (!file) return;
  const { suite, unfinished } = kernel.state.about;
  const stem = suite.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 80) ?? "suite";
  const link = make("a", "", { href: URL.createObjectURL(file), download: `${stem}-${unfinished ? "partial-" : ""}results.csv` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
