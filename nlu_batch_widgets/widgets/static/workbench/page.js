/** All that a page can do. It lasts until the reader goes elsewhere. */

import { div, icon, make } from "../common/dom.js";
import { failureBar } from "./kit.js";
import { addressOf, ownsAddress } from "./places.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Options } from "./kernel.js" */
/** @import { Place } from "./places.js" */
/** @import { Shell } from "./shell.js" */

export class Page {
  element = div("page");
  /** Where `attempt` shows a failure. It is above the page, unless the page puts it elsewhere. */
  alert = div("page-alert");
  /** @type {any} The suite's row of `Workspace.suites()`, on a page of a suite. */
  suite = null;
  /** A page that holds unsaved work replaces this. Leaving asks first while it returns true. */
  unsaved = () => false;
  /** @type {() => Promise<void>} Reads `suite` again, and redraws its heading. */
  refreshSuite = async () => {};

  /**
   * @param {Shell} shell
   * @param {Place} place
   * @param {any} handed What the page before passed to `go`, such as the files that were dropped on it.
   * @param {AbortSignal} signal Aborted when the page is left.
   */
  constructor(shell, place, handed, signal) {
    this.shell = shell;
    this.place = place;
    this.handed = handed;
    this.signal = signal;
    this.readOnly = shell.readOnly;
  }

  /** Call an action. The shell shows that it is waiting, and any progress, unless `quiet`.
   * @param {string} action @param {object} [given] @param {Options} [options] */
  ask(action, given, options) {
    return this.shell.ask(action, given, options);
  }

  /** @param {Place} place @param {any} [handed] */
  go(place, handed) {
    return this.shell.go(place, handed);
  }

  /** Do something, and show its failure if it has one. @param {() => unknown} work */
  async attempt(work) {
    this.alert.replaceChildren();
    try {
      await work();
    } catch (error) {
      if (this.signal.aborted) return this.shell.toast(/** @type {Error} */ (error).message);
      this.alert.replaceChildren(failureBar(error));
      this.alert.scrollIntoView({ block: "nearest" });
    }
  }

  /**
   * A button that attempts its work once at a time. Set `ariaDisabled` to switch it off and keep its focus.
   * @param {string} label @param {(button: HTMLButtonElement) => unknown} work
   * @param {{kind?: "" | "primary" | "danger" | "quiet", picture?: Parameters<typeof icon>[0]}} looks
   */
  button(label, work, { kind = "", picture } = {}) {
    const click = async () => {
      if (button.ariaDisabled === "true" || "working" in button.dataset) return;
      button.dataset.working = "";
      await this.attempt(() => work(button));
      delete button.dataset.working;
    };
    const button = make("button", `button ${kind}`, { type: "button", click }, picture && icon(picture), label);
    return button;
  }

  /** @param {Place} place @param {string} classes @param {Child[]} children */
  link(place, classes, ...children) {
    /** @param {MouseEvent} event */
    const click = (event) => {
      if (ownsAddress() && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
      event.preventDefault();
      event.stopPropagation();
      this.go(place);
    };
    return make("a", classes, { href: addressOf(place), click }, ...children);
  }

  /**
   * Ask an action now, and again and again while the page is on screen. `show` gets each reply that differs
   * from the last. Returns, once the first is shown, a function that asks again at once.
   * @param {string} action @param {object | (() => object)} given @param {(reply: any) => unknown} show
   * @param {number | (() => number)} milliseconds
   */
  async follow(action, given, show, milliseconds = 1500) {
    let shown = "";
    let asked = 0;
    const refresh = async (quiet = false) => {
      const turn = ++asked;
      const reply = await this.ask(action, typeof given === "function" ? given() : given, { quiet });
      if (this.signal.aborted || turn !== asked || shown === (shown = JSON.stringify(reply))) return;
      await show(reply);
    };
    const later = () => setTimeout(tick, typeof milliseconds === "function" ? milliseconds() : milliseconds);
    const tick = async () => {
      if (this.signal.aborted) return;
      if (!document.hidden && this.element.isConnected) {
        await refresh(true).catch((error) => this.alert.replaceChildren(failureBar(error)));
      }
      later();
    };
    await refresh();
    later();
    return refresh;
  }

  /** Save the `File` that an action returns. @param {string} action @param {object} [given] */
  async download(action, given) {
    const { name, parts = [] } = await this.ask(action, given);
    const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
    make("a", "", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Show another widget, such as an Explorer, until `signal` is aborted.
   * @param {string} modelId @param {HTMLElement} element @param {AbortSignal} signal */
  async embed(modelId, element, signal = this.signal) {
    const widget = await this.shell.host.getWidget(`anywidget:${modelId}`);
    if (!signal.aborted) await widget.render({ el: element, signal });
  }

  /** What `LiveChart` needs of a kernel. @param {"vega"} _what @param {string} type */
  async fetch(_what, type) {
    return new Blob((await this.ask("suites.vega", {}, { quiet: true })).parts, { type });
  }
}
