/** The Generate tab: ask the model for cases on one side, and review what it suggests on the other. */

import { div, emptyState, fill, make, span } from "../../common/dom.js";
import { whole } from "../../common/format.js";
import { bar, card, keyed, problemList, progressBar, redraw } from "../kit.js";
import { requestForm } from "./form.js";
import { reviewList } from "./list.js";

/** @import { Page } from "../page.js" */

const SETTINGS = `[llm]
url = "http://localhost:11434/v1"
model = "llama3.2"
# key_env = "OPENAI_API_KEY"`;

const noModel = () =>
  card(
    emptyState(
      "Generating needs a language model",
      span("", "Ask whoever runs this dashboard to add any OpenAI-compatible server to nlu-batch.toml, and then open this tab again."),
      make("pre", "generate-settings", {}, SETTINGS),
    ),
  );

/** @param {Page} page */
export async function generatePage(page) {
  const suite = page.place.suite;
  const choices = await page.ask("generate.choices", { suite });
  let refresh = async () => {};
  let isRunning = false;
  let shownJob = "";
  const list = reviewList(page, () => refresh());
  const form = choices.model ? requestForm(page, choices, start) : null;
  const status = div("generate-status");
  const progress = progressBar();
  const stop = keyed("stop", page.button("Stop", () => page.ask("generate.stop"), { picture: "stop" }));
  const working = bar("info", div("tools", progress.element, stop));

  /** @param {object} request */
  async function start(request) {
    list.showWaiting();
    showJob({ is_running: true, suite, made: 0, wanted: 0 });
    try {
      await page.ask("generate.start", { suite, ...request }, { quiet: true });
    } finally {
      if (!page.signal.aborted) showJob((await page.ask("generate.view", { suite })).job);
      if (!page.signal.aborted) await refresh();
    }
  }

  /** @param {any} job */
  function showJob(job) {
    if (shownJob === (shownJob = JSON.stringify(job))) return;
    isRunning = Boolean(job?.is_running);
    if (isRunning) {
      const counts = job.wanted ? `: ${whole(job.made)} of ${whole(job.wanted)}` : "…";
      const label = `${choices.model} is writing${job.suite === suite ? "" : " for another suite"}${counts}`;
      progress.show({ label, fraction: job.made ? job.made / job.wanted : null });
      if (!working.isConnected) fill(status, working);
    } else {
      if (document.activeElement === stop) form?.focus();
      const tone = job?.made < job?.wanted ? "warning" : job?.notes.length ? "info" : "right";
      redraw(status, job?.headline && bar(tone, make("strong", "", {}, job.headline), problemList(job.notes)));
    }
  }

  /** @param {any} view */
  function show(view) {
    showJob(view.job);
    list.show(view);
    form?.show(view);
  }

  fill(page.element, div("generate-body", form ? form.element : noModel(), div("stack", page.alert, status, list.element)));
  refresh = await page.follow("generate.view", () => ({ suite, ...list.wanted() }), show, () => (isRunning ? 400 : 1500));
}
