/** The frame around every page: the top bar, going from page to page, waiting, and passing news. */

import { div, fill, iconButton, make } from "../common/dom.js";
import { confirmed } from "./dialogs.js";
import { Kernel } from "./kernel.js";
import { bar, progressBar } from "./kit.js";
import { Page } from "./page.js";
import { PAGES } from "./pages.js";
import { HOME, addressOf, ownsAddress, placeInAddress } from "./places.js";
import { suiteHeading } from "./suites/heading.js";

/** @import { Options } from "./kernel.js" */
/** @import { Place } from "./places.js" */

const WAITING = "Waiting for Python. Another cell is running, or the kernel has stopped: if it has, run this cell again.";
const TOAST_MILLISECONDS = 12_000;
const LOGO = `<svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="6.5" cy="6.5" r="5"/><circle cx="17.5" cy="17.5" r="5"/>
  <path d="M14.5 3.5l6 6m0-6l-6 6M3.5 14.5l6 6m0-6l-6 6"/></svg>`;

export class Shell {
  element = make("section", "root workbench", { "aria-label": "Workbench", "data-lm-suppress-shortcuts": true });
  #menu = make("nav", "top-menu", { "aria-label": "Main" });
  #stage = make("div", "page-stage", { tabindex: -1 });
  #toasts = make("div", "toasts", { role: "status" });
  #progress = progressBar();
  #kernel;
  #waiting = 0;
  #leaving = new AbortController();
  /** @type {Page | null} */
  #page = null;

  /** @param {any} model @param {any} host @param {AbortSignal} closed */
  constructor(model, host, closed) {
    const silence = div("page-alert silence");
    // The dashboard has a notice of its own for a lost connection.
    this.#kernel = new Kernel(model, (isSilent) => fill(silence, isSilent && !ownsAddress() && bar("warning", WAITING)));
    this.host = host;
    this.readOnly = Boolean(model.get("_hides_controls"));
    const brand = Object.assign(div("brand"), { innerHTML: LOGO });
    brand.append("NLU Batch");
    const mode = this.readOnly && make("span", "pill", {}, "Read only");
    const top = make("header", "top-bar", {}, brand, this.#menu, this.#progress.element, mode);
    this.element.append(top, silence, this.#stage, this.#toasts);
    // Without these, Jupyter typesets whatever lies between two dollar signs.
    this.element.classList.add("tex2jax_ignore", "mathjax_ignore");

    closed.addEventListener("abort", () => this.#leaving.abort());
    addEventListener("beforeunload", (event) => this.#page?.unsaved() && event.preventDefault(), { signal: closed });
    if (ownsAddress()) addEventListener("popstate", () => this.#followAddress(), { signal: closed });
    this.#show(placeInAddress());
  }

  /** @param {string} action @param {object} [given] @param {Options} options */
  async ask(action, given, options = {}) {
    if (options.quiet) return this.#kernel.ask(action, given, options);
    return this.#while(this.#kernel.ask(action, given, { progress: this.#progress.show, ...options }));
  }

  /** @param {Place} place @param {any} [handed] */
  async go(place, handed) {
    if (!(await this.#mayLeave())) return;
    if (ownsAddress() && location.hash !== addressOf(place)) history.pushState(null, "", addressOf(place));
    await this.#show(place, handed);
    if (!this.element.contains(document.activeElement)) this.#stage.focus({ preventScroll: true });
  }

  /** Change the place that a reload opens, and leave the page as it is. @param {Place} place */
  note(place) {
    if (this.#page) this.#page.place = place;
    if (ownsAddress()) history.replaceState(null, "", addressOf(place));
  }

  /** Say that something was done. It outlasts the page. @param {string} text @param {HTMLElement} [button] */
  toast(text, button) {
    const toast = div("toast", make("span", "", {}, text), button, iconButton("cross", "Dismiss", () => toast.remove()));
    button?.addEventListener("click", () => toast.remove());
    this.#toasts.replaceChildren(toast);
    setTimeout(() => toast.matches(":hover, :focus-within") || toast.remove(), TOAST_MILLISECONDS);
  }

  /** @template T @param {Promise<T>} work */
  async #while(work) {
    this.#waiting++;
    this.element.ariaBusy = "true";
    try {
      return await work;
    } finally {
      this.element.ariaBusy = String(--this.#waiting > 0);
      if (!this.#waiting) this.#progress.show(null);
    }
  }

  async #mayLeave() {
    if (!this.#page?.unsaved()) return true;
    const text = "This page has changes that are not saved. They are lost if you leave.";
    return confirmed(this.#page, { title: "Leave without saving?", text, yes: "Leave and lose them", no: "Stay" });
  }

  async #followAddress() {
    if (await this.#mayLeave()) return this.#show(placeInAddress());
    if (this.#page) history.pushState(null, "", addressOf(this.#page.place));
  }

  /** @param {Place} place @param {any} [handed] */
  async #show(place, handed) {
    const allowed = Object.entries(PAGES).filter(([, kind]) => kind.whenReadOnly || !this.readOnly);
    if (!allowed.some(([name]) => name === place.page)) place = HOME;
    const kind = PAGES[place.page];
    const before = this.#page;
    this.#leaving.abort();
    this.#leaving = new AbortController();
    const page = (this.#page = new Page(this, place, handed, this.#leaving.signal));

    const section = kind.inMenu ? place.page : HOME.page;
    const links = allowed.filter(([, each]) => each.inMenu).map(([name, { title }]) => {
      return Object.assign(page.link({ page: name }, "page-tab", title), { ariaCurrent: name === section ? "page" : null });
    });
    fill(this.#menu, ...links);
    const heading = kind.ofSuite && suiteHeading(page, allowed, before?.suite?.id === place.suite ? before?.suite : null);
    fill(this.#stage, heading && heading.element, page.alert, page.element);
    if (ownsAddress()) document.title = `${kind.title} · NLU Batch`;
    await this.#while(
      page.attempt(async () => {
        if (heading) await heading.follow();
        if (!page.signal.aborted) await kind.draw(page);
      }),
    );
  }
}
