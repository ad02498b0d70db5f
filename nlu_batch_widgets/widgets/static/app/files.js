/** @import { Ask, Card, Model } from "./types.js" */
import { button, counted, make, progressBar } from "./dom.js";

const SLOTS = {
  test: { title: "Test file", hint: "Utterances and what the bot should make of them" },
  train: { title: "Training file", hint: "Other labelled utterances, for the model to learn from" },
  predictions: { title: "Predictions", hint: "A table with each utterance, its expected and its predicted intent" },
};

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
export function fileBox(slot, model, ask) {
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
    const listed = card.facts.flatMap((fact) => [" · ", make("span", "fact", {}, fact)]).slice(1);
    facts.replaceChildren(...(card.refusal ? ["Not imported"] : listed.length ? listed : [invitation]));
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
