// The top of the dashboard page. The kernel holds the state; this draws it and sends requests.

/** @import { Ask, Model } from "./types.js" */
import { button, make, progressBar } from "./dom.js";
import { fileBox } from "./files.js";

const TABS = { demo: "Intents demo", answers: "Answers demo", files: "Your files", recorded: "Recorded predictions" };

const LOGO = `<svg viewBox="0 0 24 24" aria-hidden="true">
  <circle cx="6.5" cy="6.5" r="5"/><circle cx="17.5" cy="17.5" r="5"/>
  <path d="M14.5 3.5l6 6m0-6l-6 6M3.5 14.5l6 6m0-6l-6 6"/></svg>`;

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
  const warning = make("p", "warning", { role: "status" });
  const advice = make("div", "advice");
  const brand = make("h1", "", { innerHTML: LOGO }, "NLU Batch");
  const header = make("header", "header", {}, brand, make("nav", "", { ariaLabel: "Data" }, ...tabs));
  el.classList.add("nbw-app");
  el.append(header, ...Object.values(panels), failure, warning, caption, advice);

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
    say(failure, model.get("failure"));
    say(warning, model.get("warning"));
    say(caption, model.get("caption"));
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

/** @param {HTMLElement} element @param {string} text */
function say(element, text) {
  element.textContent = text;
  element.hidden = !text;
}

/** What to do next, where there is no result yet. @param {string} tab @param {boolean} ready */
function adviceFor(tab, ready) {
  if (tab === "files" && ready) {
    return [make("h2", "", {}, "Press Run"), make("p", "", {}, "The built-in model learns from the training file, then answers the tests.")];
  }
  const [heading, formats, sample] =
    tab === "files"
      ? [
          "Add a test file and a training file, then press Run",
          "Kore.ai JSON or CSV, LUIS batch JSON, a Copilot Studio test set, or a plain table like one of these:",
          "text,intent\nwhere is my parcel,track_order\nsing me a song,None\n\ntext,expected_response,methods\nwhen do you open,We open at 9.,Text similarity",
        ]
      : [
          "Explore what any bot has already answered",
          "Add a CSV or TSV table like this one. The confidence is optional.",
          "text,expected,predicted,confidence\nwhere is my parcel,track_order,track_order,0.93\nsing me a song,None,greet,0.41",
        ];
  return [make("h2", "", {}, heading), make("p", "", {}, formats), make("pre", "", {}, sample)];
}

export default { render };
