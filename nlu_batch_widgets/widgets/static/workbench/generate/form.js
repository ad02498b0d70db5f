/** What to ask the model for. Only the fields of the chosen kind are shown. */

import { div, fill, make, span } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { dropdown, field, textArea, textInput, tick } from "../kit.js";
import { knowledgeFiles } from "./knowledge.js";

/** @import { Page } from "../page.js" */

/** @type {Record<string, {title: string, about: string, count: number, ofIntents?: true}>} */
const KINDS = {
  utterances: { title: "Utterances", about: "Varied ways to say an intent, with their entities labelled.", count: 10, ofIntents: true },
  near_misses: { title: "Near misses", about: "Messages that only sound like an intent. They expect no intent.", count: 5, ofIntents: true },
  out_of_scope: { title: "Out of scope", about: "Messages that the bot is not meant for. They expect no intent.", count: 10 },
  quick_set: { title: "Quick set", about: "Questions from what the agent is said to do.", count: 10 },
  topics: { title: "From topics", about: "Questions, shared evenly among your topics.", count: 20 },
  knowledge: { title: "From files", about: "Questions from all over your files, each with its answer and its passage.", count: 20 },
};
const ALL = "all";
const NEW = "new";
const NAMED = "intent:";

/** @param {Page} page @param {any} choices @param {(request: object) => Promise<void>} start */
export function requestForm(page, choices, start) {
  /** @type {any[]} */
  const suites = choices.suites;
  /** @type {any[]} */
  const targets = choices.targets;
  let kind = page.suite.tests_answers ? "quick_set" : "utterances";
  let hasSuggestions = false;
  /** @type {string[]} */
  let names = [];
  let turns = 0;

  const train = dropdown([["", "None"], ...suites.map((each) => option(each.id, each.name))], String(choices.train), { change: () => page.attempt(sourcesChanged) });
  const usualTarget = targets.length === 1 && choices.target !== "" ? targets[0].name : choices.target;
  const target = dropdown([["", "None"], ...targets.map((each) => option(each.name))], usualTarget, { change: () => page.attempt(sourcesChanged) });
  const intent = dropdown([], null, { change: draw });
  const newName = textInput();
  const meaning = textArea("", { rows: 2 });
  const description = textArea();
  const instructions = textArea("", { rows: 2 });
  const capabilities = textArea("", { rows: 2 });
  const topics = textArea("", { rows: 4 });
  const files = knowledgeFiles(page, choices.files);
  const count = textInput(String(KINDS[kind].count), { type: "number", min: 1, max: choices.most, required: "", input: draw });
  const about = span("note");
  const total = span("note");
  const mixing = span("note warning");
  const go = page.button("Generate", generate, { kind: "primary" });

  /** @type {[HTMLElement, () => unknown][]} Each field, and when it is shown. */
  const fields = [
    [field("Intent", intent), () => KINDS[kind].ofIntents],
    [field("Name of the intent", newName), () => KINDS[kind].ofIntents && intent.value === NEW],
    [field("What it means", meaning), () => KINDS[kind].ofIntents && intent.value !== ALL],
    [field("What the bot is for", description), () => kind === "quick_set" || kind === "out_of_scope"],
    [field("Its instructions", instructions), () => kind === "quick_set"],
    [field("What it can do", capabilities, "One a line."), () => kind === "quick_set"],
    [field("Topics", topics, "One a line. To have answers checked against facts, write: Pets = Dogs travel free."), () => kind === "topics"],
    [files.element, () => kind === "knowledge"],
    [field("Bot", target, "What it declares is used, and its training data is never repeated."), () => targets.length],
    [field("Training data", train, "It gives examples, and is never repeated."), () => suites.length],
  ];

  const group = `generate-${Math.random()}`;
  const radios = Object.entries(KINDS).map(([each, { title }]) => {
    const change = () => {
      kind = each;
      count.value = String(KINDS[kind].count);
      fitCount();
    };
    return tick(title, each === kind, { type: "radio", name: group, change }).element;
  });

  const sources = () => ({ target: target.value || null, train: Number(train.value) || null });
  const times = () => (KINDS[kind].ofIntents && intent.value === ALL ? names.length || 1 : 1);

  function fitCount() {
    count.value = String(Math.max(1, Math.min(Number(count.value), Math.floor(choices.most / times()))));
    draw();
  }

  async function sourcesChanged() {
    const turn = ++turns;
    const found = await page.ask("generate.intents", { suite: page.place.suite, ...sources() });
    if (turn !== turns) return;
    names = found;
    const bot = targets.find((each) => each.name === target.value);
    const before = intent.value === NEW && !newName.value ? "" : intent.value;
    const offered = [...names.map((name) => option(NAMED + name, name)), option(ALL, "Every intent"), option(NEW, "A new intent…")];
    const chosen = offered.some(([value]) => value === before) ? before : names.length ? offered[0][0] : NEW;
    fill(intent, ...offered.map(([value, label]) => new Option(label, value, false, value === chosen)));
    for (const [part, control] of Object.entries({ description, instructions, capabilities })) {
      control.placeholder = bot?.declares.includes(part) ? `Leave empty to use what ${bot.name} declares` : "";
    }
    topics.placeholder = bot?.topics.length ? `Leave empty for: ${bot.topics.join(", ")}` : "";
    draw();
  }

  function draw() {
    for (const [element, isShown] of fields) element.hidden = !isShown();
    meaning.placeholder = intent.value === NEW ? "Such as: wants money back for a ticket" : "Optional";
    about.textContent = KINDS[kind].about;
    const each = times() > 1 ? `For each of ${counted(times(), "intent")}: ${whole(times() * Number(count.value))} in all. ` : "";
    total.textContent = `${each}At most ${whole(choices.most)} at a time.`;
    const asksQuestions = !KINDS[kind].ofIntents && kind !== "out_of_scope";
    mixing.hidden = !(asksQuestions && page.suite.cases && !page.suite.tests_answers);
    mixing.textContent = "This suite tests intents. With these questions added, it needs a bot that also answers.";
    go.textContent = hasSuggestions ? "Generate more" : "Generate";
  }

  async function generate() {
    if (!count.reportValidity()) return;
    /** @type {Record<string, unknown>} */
    const request = { kind, count: Number(count.value), ...sources() };
    if (KINDS[kind].ofIntents && intent.value !== ALL) {
      request.intent = intent.value === NEW ? newName.value.trim() : intent.value.slice(NAMED.length);
      request.text = meaning.value;
      if (!request.intent) throw new Error("Name the intent, and say what it means.");
    } else if (kind === "quick_set") {
      Object.assign(request, { text: description.value, instructions: instructions.value, capabilities: capabilities.value });
    } else if (kind === "topics" || kind === "out_of_scope") {
      request.text = (kind === "topics" ? topics : description).value;
    }
    if (kind === "knowledge") await files.arrived();
    await start(request);
  }

  /** @param {any} view */
  function show(view) {
    hasSuggestions = view.waiting.length + view.rejected > 0;
    draw();
  }

  // What was typed about one intent must not describe the next.
  intent.addEventListener("change", () => {
    meaning.value = "";
    fitCount();
  });
  draw();
  page.attempt(sourcesChanged);
  const element = make(
    "section",
    "card stack",
    { "aria-label": "Generate cases" },
    make("div", "generate-kinds", { role: "radiogroup", "aria-label": "Kind of case" }, ...radios),
    about,
    mixing,
    ...fields.map(([each]) => each),
    field("How many", count, total),
    div("tools", span("note", `This is sent to the model ${choices.model}.`), go),
  );
  return { element, show, focus: () => go.focus() };
}

/** @param {unknown} value @param {unknown} label @returns {[string, string]} */
const option = (value, label = value) => [String(value), String(label)];
