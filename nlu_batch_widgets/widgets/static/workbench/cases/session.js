/** The page's end of the kernel's editor. Requests go one at a time, so that edits arrive in order. */

import { changeDetector } from "../../common/dom.js";

/** @import { Page } from "../page.js" */
/** @typedef {{isTyping: () => boolean, commit: () => Promise<unknown>, reset: () => unknown, ofCase?: boolean}} Input Holds typing. */

export class Session {
  /** @type {{search: string, intent: string | null, changed: boolean}} */
  filters = { search: "", intent: null, changed: false };
  pageNumber = 0;
  /** @type {string | null} The id of the case that is open. */
  opened = null;
  /** @type {Set<string>} */
  selected = new Set();
  /** @type {any} What `cases.view` last returned. */
  view = null;
  /** @type {Set<Input>} */
  inputs = new Set();
  draw = () => {};
  #editsUnderWay = 0;
  #looks = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Page} page @param {{visit: string, methods: any[], declared: Record<string, string[]>}} begun */
  constructor(page, { visit, methods, declared }) {
    this.page = page;
    this.visit = visit;
    this.methods = methods;
    this.declared = declared;
  }

  get unsaved() {
    return Boolean(this.view?.has_changes) || this.#editsUnderWay > 0 || [...this.inputs].some((each) => each.isTyping());
  }

  /** Whether the suite tests answers and names no intent, so that answers take the intents' place. */
  get isOfAnswers() {
    return this.view.tests_answers && !this.view.names.intents.length;
  }

  /** @param {string} action @param {object} [given] */
  ask(action, given) {
    return this.page.ask(`cases.${action}`, { visit: this.visit, ...given });
  }

  /**
   * Call an action, and show the cases as they are after it, even if it failed.
   * @param {string} action @param {object | (() => object)} [given] A function is read when its turn comes.
   * @param {(reply: any) => unknown} [done] Runs before the drawing. It returns true to turn to the open case.
   */
  edit(action, given, done) {
    this.#editsUnderWay++;
    return this.#inTurn(async () => {
      let reveal = false;
      try {
        const reply = await this.ask(action, typeof given === "function" ? given() : given);
        reveal = done?.(reply) === true;
        return reply;
      } finally {
        await this.#look(reveal).finally(() => this.#editsUnderWay--);
      }
    });
  }

  /** Take in what colleagues have saved, and return whether there was any. It is no edit of the reader's. */
  refresh() {
    return this.#inTurn(() => this.ask("refresh").finally(() => this.#look(false)));
  }

  /** Show the cases anew. Of several looks that are waiting, only the last is taken. */
  look(reveal = false) {
    const turn = ++this.#looks;
    return this.#inTurn(async () => (turn === this.#looks || reveal) && this.#look(reveal));
  }

  /** Hand in whatever is still being typed. */
  async commit() {
    await this.#queue;
    for (const input of [...this.inputs]) if (input.isTyping()) await input.commit();
  }

  /** Open a case, or with null the add box. @param {string | null} id */
  async open(id, reveal = false) {
    await this.#queue;
    for (const input of [...this.inputs]) if (input.ofCase && input.isTyping()) await input.commit();
    this.opened = id;
    await this.look(reveal);
  }

  /** Return the names to suggest. @param {"intents" | "entities" | "roles" | "capabilities"} kind @returns {string[]} */
  names(kind) {
    const used = this.view.names[kind].map((/** @type {any} */ each) => (kind === "intents" ? each[0] : each));
    return [...new Set([...used, ...(this.declared[kind] ?? [])])];
  }

  /** @param {boolean} reveal */
  async #look(reveal) {
    const asked = this.pageNumber;
    const view = await this.ask("view", { filters: this.filters, page: asked, case: this.opened, reveal });
    if (this.pageNumber === asked) this.pageNumber = view.page;
    this.view = view;
    this.draw();
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}

/** Return a function that draws only when what it is given differs, so that focus and selections last.
 * @template T @param {(value: T) => void} draw */
export function whenChanged(draw) {
  const changed = changeDetector();
  return (/** @type {T} */ value) => void (changed(JSON.stringify(value)) && draw(value));
}
