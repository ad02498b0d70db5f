// The top of the dashboard page. The kernel holds the state; this draws it and sends requests.

/**
 * @typedef {object} Card One file, as `Slot.describe` gives it.
 * @property {string} name
 * @property {string[]} facts The format and the counts; empty unless the file was read.
 * @property {string} refusal Why no data set was made.
 * @property {boolean} has_good_rows
 * @property {string[]} problems The first few of `problem_count`, errors first.
 * @property {number} problem_count
 * @property {number} error_count
 *
 * @typedef {{label: string, fraction: number | null}} Progress
 *
 * @typedef {object} State
 * @property {string} tab
 * @property {Record<string, Card>} cards
 * @property {string} caption
 * @property {Progress | null} progress
 * @property {string} failure
 * @property {number} chunk_bytes
 * @property {number} max_megabytes
 *
 * @typedef {object} Model
 * @property {<K extends keyof State>(name: K) => State[K]} get
 * @property {(event: string, callback: (message: any) => void) => void} on
 * @property {(event: string, callback: (message: any) => void) => void} off
 * @property {(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 *
 * @typedef {(request: object, chunk?: ArrayBuffer) => Promise<{wanted_offset?: number | null}>} Ask
 */

const TABS = { demo: "Demo", files: "Your files", recorded: "Recorded predictions" };

const SLOTS = {
  test: { title: "Test file", hint: "Utterances and what the bot should make of them" },
  train: { title: "Training file", hint: "Other labelled utterances, for the model to learn from" },
  predictions: { title: "Predictions", hint: "A table with each utterance, its expected and its predicted intent" },
};

const LOGO = `<svg viewBox="0 0 24 24" aria-hidden="true">
  <circle cx="6.5" cy="6.5" r="5"/><circle cx="17.5" cy="17.5" r="5"/>
  <path d="M14.5 3.5l6 6m0-6l-6 6M3.5 14.5l6 6m0-6l-6 6"/></svg>`;

/**
 * Make an element. Strings become text nodes, so nothing from a file is ever read as markup.
 * @param {string} tag
 * @param {string} kind Its class, without the prefix.
 * @param {Record<string, any>} properties
 * @param {(Node | string | false)[]} children
 * @returns {any}
 */
function make(tag, kind = "", properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (kind) element.className = `nbw-app-${kind}`;
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick, kind = "button") => make("button", kind, { type: "button", onclick }, label);

/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function progressBar() {
  const bar = make("progress", "", { ariaLabel: "Progress" });
  const label = make("span", "", { role: "status" });
  const element = make("div", "progress", { hidden: true }, bar, label);
  /** @param {Progress | null} progress */
  function show(progress) {
    element.hidden = !progress;
    label.textContent = progress?.label ?? "";
    if (progress?.fraction == null) bar.removeAttribute("value");
    else bar.value = progress.fraction;
  }
  return { element, show };
}

/**
 * A red bar for a file that was refused, or a quiet fold for one read with warnings.
 * @param {Card} card
 * @param {(type: string) => void} act
 * @returns {HTMLElement[]}
 */
function problemReport(card, act) {
  const unlisted = card.problem_count - card.problems.length;
  const list = make("ul", "problems", { tabIndex: 0, ariaLabel: `Problems in ${card.name}` });
  for (const message of card.problems) list.append(make("li", "", {}, message));
  if (unlisted) {
    const more = button(`Show more (${unlisted.toLocaleString("en")} left)`, () => act("list_more"));
    list.append(make("li", "more", {}, more));
  }
  if (card.refusal) {
    const offer = card.has_good_rows && button("Use the good rows", () => act("use_good_rows"));
    const head = make("div", "refusal-head", {}, make("strong", "", {}, card.refusal), offer);
    return [make("div", "refusal", { role: "alert" }, head, card.problem_count > 0 && list)];
  }
  if (!card.problem_count) return [];
  const warnings = card.problem_count - card.error_count;
  const counts = [
    card.error_count && `rows left out for ${counted(card.error_count, "problem")}`,
    warnings && counted(warnings, "warning"),
  ];
  const summary = make("summary", "", {}, `${card.name}: ${counts.filter(Boolean).join(", ")}`);
  return [make("details", "warnings", {}, summary, list)];
}

/**
 * A box to choose or drop a file in, and the report on that file.
 * @param {keyof SLOTS} slot
 * @param {Model} model
 * @param {Ask} ask
 */
function fileBox(slot, model, ask) {
  const { title, hint } = SLOTS[slot];
  const input = make("input", "", { type: "file", hidden: true, name: slot });
  const name = make("div", "file-name");
  const facts = make("div", "facts");
  const progress = progressBar();
  const choose = button("", () => input.click());
  const remove = button("Remove", () => (choose.focus(), act("clear")), "quiet-button");
  remove.ariaLabel = `Remove the ${title.toLowerCase()}`;
  const words = make("div", "file-words", {}, make("h2", "", {}, title), name, facts, progress.element);
  const box = make("div", "file", { role: "group", ariaLabel: title }, words, remove, choose, input);
  const report = make("div", "report");
  let latestJob = 0;
  let drawn = "";

  /** @param {string} type */
  async function act(type) {
    if (type === "list_more") return void ask({ type, slot });
    const job = ++latestJob;
    progress.show(type === "clear" ? null : { label: "Reading…", fraction: null });
    await ask({ type, slot });
    if (job === latestJob) progress.show(null);
  }

  /** Send a chunk at a time, as the kernel asks. A newer choice takes over. @param {File} file */
  async function upload(file) {
    const job = ++latestJob;
    progress.show({ label: "Uploading…", fraction: 0 });
    let { wanted_offset: offset } = await ask({ type: "begin", slot, name: file.name, size: file.size });
    while (offset != null && job === latestJob) {
      const end = offset + model.get("chunk_bytes");
      const last = end >= file.size;
      progress.show(last ? { label: "Reading…", fraction: null } : { label: "Uploading…", fraction: end / file.size });
      // A folder, or a file that changed on disk, can't be read. The kernel takes no bytes to mean that.
      const chunk = await file.slice(offset, end).arrayBuffer().catch(() => new ArrayBuffer(0));
      if (job === latestJob) ({ wanted_offset: offset } = await ask({ type: "chunk", slot, offset }, chunk));
    }
    if (job === latestJob) progress.show(null);
  }

  input.onchange = () => {
    if (input.files.length) upload(input.files[0]);
    // So that the same file can be chosen again once it is mended.
    input.value = "";
  };
  box.ondragover = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    box.toggleAttribute("data-dragging", true);
  };
  box.ondragleave = () => box.toggleAttribute("data-dragging", false);
  box.ondrop = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    box.toggleAttribute("data-dragging", false);
    const file = event.dataTransfer?.files[0];
    if (file && !box.closest(":disabled")) upload(file);
  };

  function draw() {
    const card = model.get("cards")[slot];
    if (JSON.stringify(card) === drawn) return;
    drawn = JSON.stringify(card);
    box.dataset.state = card.refusal ? "refused" : card.facts.length ? "read" : "empty";
    name.textContent = name.title = card.name || hint;
    const invitation = `Drop a file here, up to ${model.get("max_megabytes")} MB`;
    facts.textContent = card.refusal ? "Not imported" : card.facts.join(" · ") || invitation;
    choose.textContent = card.name ? "Replace" : "Choose file";
    choose.ariaLabel = `${card.name ? "Replace" : "Choose"} the ${title.toLowerCase()}`;
    remove.hidden = !card.name;

    // Showing more problems must not lose the reader's place.
    const hadFocus = report.contains(document.activeElement);
    const wasOpen = report.querySelector("details")?.open;
    const top = report.querySelector("ul")?.scrollTop ?? 0;
    report.replaceChildren(...problemReport(card, act));
    report.querySelector("details")?.toggleAttribute("open", Boolean(wasOpen));
    report.querySelector("ul")?.scrollTo({ top });
    if (hadFocus) (report.querySelector(":is([open], [role=alert]) ul") ?? choose).focus();
  }
  return { box, report, draw };
}

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  /** @type {Map<string, (reply: any) => void>} */
  const waiting = new Map();
  /** @type {Ask} */
  const ask = (request, chunk) =>
    new Promise((resolve) => {
      const id = Math.random().toString(36).slice(2);
      waiting.set(id, resolve);
      model.send({ ...request, id }, undefined, chunk ? [chunk] : []);
    });
  /** @param {{id: string}} reply */
  function receive(reply) {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  }

  let running = false;
  async function runFiles() {
    if (run.ariaDisabled === "true") return;
    running = true;
    draw();
    await ask({ type: "run" });
    running = false;
    draw();
  }

  const tabs = Object.entries(TABS).map(([tab, label]) =>
    Object.assign(button(label, () => ask({ type: "tab", tab }), "tab"), { name: tab }),
  );
  const test = fileBox("test", model, ask);
  const train = fileBox("train", model, ask);
  const predictions = fileBox("predictions", model, ask);
  const run = button("Run", runFiles, "run");
  const progress = progressBar();
  const boxes = make("fieldset", "boxes", {}, test.box, train.box);
  /** @type {Record<string, HTMLElement>} */
  const panels = {
    files: make("section", "panel", {}, make("div", "row", {}, boxes, run), test.report, train.report, progress.element),
    recorded: make("section", "panel", {}, predictions.box, predictions.report),
  };
  const failure = make("div", "refusal", { role: "alert" });
  const caption = make("p", "caption");
  const advice = make("div", "advice");
  const brand = make("h1", "", { innerHTML: LOGO }, "NLU Batch");
  const header = make("header", "header", {}, brand, make("nav", "", { ariaLabel: "Data" }, ...tabs));
  el.classList.add("nbw-app");
  el.append(header, ...Object.values(panels), failure, caption, advice);

  function draw() {
    const tab = model.get("tab");
    const cards = model.get("cards");
    const ready = cards.test.facts.length > 0 && cards.train.facts.length > 0;
    for (const each of tabs) each.ariaCurrent = each.name === tab ? "page" : null;
    for (const [name, panel] of Object.entries(panels)) panel.hidden = name !== tab;
    for (const each of [test, train, predictions]) each.draw();
    // Not `disabled`, which would drop the keyboard's focus as the run starts.
    run.ariaDisabled = String(running || !ready);
    for (const control of [boxes, ...tabs]) control.disabled = running;
    progress.show(model.get("progress"));
    failure.textContent = model.get("failure");
    failure.hidden = !failure.textContent;
    caption.textContent = model.get("caption");
    caption.hidden = !caption.textContent;
    advice.hidden = running || !caption.hidden || !failure.hidden;
    advice.replaceChildren(...adviceFor(tab, ready));
  }

  draw();
  model.on("change", draw);
  model.on("msg:custom", receive);
  return () => {
    model.off("change", draw);
    model.off("msg:custom", receive);
  };
}

/** What to do next, where there is no result yet. @param {string} tab @param {boolean} ready */
function adviceFor(tab, ready) {
  if (tab === "files" && ready) {
    return [make("h2", "", {}, "Press Run"), make("p", "", {}, "The built-in model trains on this computer.")];
  }
  const [heading, formats, sample] =
    tab === "files"
      ? [
          "Add a test file and a training file, then press Run",
          "Kore.ai JSON or CSV, LUIS batch JSON, or a plain table like this one:",
          "text,intent\nwhere is my parcel,track_order\nsing me a song,None",
        ]
      : [
          "Explore what any bot has already answered",
          "Add a CSV or TSV table like this one. The confidence is optional.",
          "text,expected,predicted,confidence\nwhere is my parcel,track_order,track_order,0.93\nsing me a song,None,greet,0.41",
        ];
  return [make("h2", "", {}, heading), make("p", "", {}, formats), make("pre", "", {}, sample)];
}

export default { render };
