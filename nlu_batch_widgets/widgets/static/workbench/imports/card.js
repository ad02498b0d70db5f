/** One file: its upload, what was found in it, and how it is to be stored. */

import { div, icon, iconButton, make, name, span } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { uploadFile } from "../files.js";
import { bar, failureBar, field, keyed, progressBar, redraw, textInput, tick } from "../kit.js";
import { destination, readingChoices } from "./choices.js";
import { preview } from "./preview.js";
import { problemPages } from "./problems.js";

/** @import { Page } from "../page.js" */
/** @import { Choices, Findings } from "./types.js" */
/**
 * @typedef {object} Tray What a card needs of the page around it.
 * @property {{id: number, name: string}[]} suites
 * @property {(work: () => Promise<void>) => void} inTurn
 * @property {() => void} changed
 * @property {(card: FileCard) => void} remove
 */

export class FileCard {
  /** @type {Findings | null} */
  found = null;
  /** @type {Choices} */
  choices = {};
  #jobs = 0;
  #page;
  #tray;
  #id = 0;
  #gone = new AbortController();
  #progress = progressBar();
  #facts = div("imports-facts muted");
  #alert = div("page-alert");
  #body = div("stack imports-body");
  #name = keyed("name", textInput("", { maxlength: 200, input: () => (this.#name.dataset.edited = "") }));
  #description = keyed("description", textInput("", { placeholder: "Optional", input: () => (this.#description.dataset.edited = "") }));
  #consent = tick("", false, { "data-key": "consent", change: () => this.#tray.changed() });
  #choicesOpen = false;

  /** @param {Page} page @param {File} file @param {Tray} tray */
  constructor(page, file, tray) {
    this.#page = page;
    this.#tray = tray;
    this.fileName = file.name;
    const title = div("imports-title", make("h3", "", {}, name(file.name)), this.#facts);
    const remove = iconButton("cross", `Remove ${file.name}`, () => tray.remove(this));
    const head = div("tools", title, this.#progress.element, remove);
    this.element = make("section", "card stack imports-file", { "aria-label": file.name }, head, this.#alert, this.#body);
    this.#progress.show({ label: "Waiting…", fraction: 0 });
    this.#work(() => this.#upload(file));
  }

  get busy() {
    return this.#jobs > 0;
  }

  /** Whether the reader need say nothing more. */
  get ready() {
    return !this.busy && Boolean(this.found?.suite) && (!this.found?.errors || this.#consent.input.checked);
  }

  discard() {
    this.#gone.abort();
    this.element.remove();
    if (this.#id) this.#page.ask("imports.discard", { file: this.#id }, { quiet: true });
  }

  /** @returns {Promise<{suite: number, run: number | null} | null>} Null if it failed, which the card then says. */
  async store() {
    this.#alert.replaceChildren();
    const given = { name: this.#name.value, description: this.#description.value, good_rows_only: this.#consent.input.checked };
    try {
      return await this.#page.ask("imports.store", { file: this.#id, ...given }, { progress: this.#progress.show });
    } catch (error) {
      this.#fail(error);
      this.#alert.scrollIntoView({ block: "nearest" });
      return null;
    } finally {
      this.#progress.show(null);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#alert.replaceChildren(failureBar(error));
  }

  /** @param {() => Promise<void>} work */
  #work(work) {
    this.#jobs++;
    this.#tray.inTurn(async () => {
      try {
        if (!this.#gone.signal.aborted && !this.#page.signal.aborted) await work();
      } catch (error) {
        this.found = null;
        this.#fail(error);
      }
      if (!--this.#jobs) this.#progress.show(null);
      this.#tray.changed();
    });
  }

  /** @param {File} file */
  async #upload(file) {
    const stop = AbortSignal.any([this.#gone.signal, this.#page.signal]);
    await uploadFile(this.#page, file, stop, this.#progress.show, (id) => (this.#id = id));
    if (stop.aborted) this.discard();
    else await this.#read();
  }

  /** @param {Choices} change */
  #choose = (change) => {
    Object.assign(this.choices, change);
    this.#work(() => this.#read());
    this.#tray.changed();
  };

  async #read() {
    this.#progress.show({ label: "Reading…", fraction: null });
    /** @type {Findings} */
    const found = await this.#page.ask("imports.read", { file: this.#id, ...this.choices });
    const errors = found.errors > 0 && (await problemPages(this.#page, this.#id, "error", found.errors));
    const warnings = found.warnings > 0 && (await problemPages(this.#page, this.#id, "warning", found.warnings));
    this.found = found;
    this.#alert.replaceChildren();
    // Other choices leave out other rows, so the reader is asked afresh.
    this.#consent.input.checked = false;
    if (!("edited" in this.#name.dataset)) this.#name.value = found.name;
    if (!("edited" in this.#description.dataset)) this.#description.value = found.description;
    redraw(this.#facts, found.format && span("pill", found.format), span("", countsOf(found)));
    redraw(
      this.#body,
      this.#verdict(found, errors),
      warnings && fold("warnings", span("warning", counted(found.warnings, "warning")), warnings),
      this.#readingChoices(found),
      found.suite && preview(found.suite),
      (found.suite || found.has_results || this.choices.into != null) && this.#titles(found),
    );
  }

  /** @param {Findings} found @param {HTMLElement | false} errors */
  #verdict({ refusal, suite, bad_rows, has_results }, errors) {
    const line = (/** @type {string} */ text) => div("bar-line", icon("alert"), span("", text));
    if (!suite) return bar("wrong", line(refusal ?? ""), errors);
    if (errors) {
      const joins = has_results && this.choices.into != null;
      const offer = joins ? "Import it anyway, and count these as errors" : `Import only the ${counted(suite.cases, "good case")}`;
      this.#consent.element.lastElementChild?.replaceChildren(make("strong", "", {}, offer));
      const text = `${counted(bad_rows, "row")} can't be used. Mend the file and choose it again, or go on without ${bad_rows > 1 ? "them" : "it"}.`;
      return bar("wrong", line(text), errors, this.#consent.element);
    }
    const advice = "No case says what is expected. Choose the column of intents or answers, or label the cases after the import.";
    return !suite.can_be_scored && bar("warning", line(advice));
  }

  /** @param {Findings} found */
  #readingChoices(found) {
    const needed = found.suite ? !found.suite.can_be_scored : Boolean(found.columns.length) || ["sheet", "encoding"].includes(found.reason ?? "");
    const title = found.columns.length ? "Columns and other choices" : "How the file is read";
    const element = fold("choices", title, readingChoices(found, this.choices, this.#choose));
    element.open = this.#choicesOpen ||= needed;
    element.addEventListener("toggle", () => (this.#choicesOpen = element.open));
    return element;
  }

  /** @param {Findings} found */
  #titles(found) {
    const isNew = found.suite && this.choices.into == null;
    return div(
      "imports-fields",
      this.#tray.suites.length > 0 && destination(found, this.choices, this.#tray.suites, this.#choose),
      isNew && field("Name", this.#name),
      isNew && field("Description", this.#description),
    );
  }
}

/** @param {string} key @param {Node | string} title @param {HTMLElement} content */
const fold = (key, title, content) => make("details", "imports-fold", {}, make("summary", "", { "data-key": key }, title), content);

/** @param {Findings} found */
function countsOf({ suite, has_results }) {
  if (!suite) return "Can't be imported as it is";
  /** @type {[number, string][]} */
  const counts = [[suite.cases, "case"], [suite.intents, "intent"], [suite.labels, "entity label"], [suite.answers, "expected answer"]];
  const said = counts.filter(([count]) => count).map(([count, noun]) => counted(count, noun));
  return [...said, ...(has_results ? ["with a bot's results"] : [])].join(" · ");
}
