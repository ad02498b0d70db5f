/** The conversation with Python: state comes down as traits, and requests go up as messages. */

/** @import { Changes, Details, Model, State } from "./types.js" */

const PARTS = ["about", "choice", "figures", "filters", "table", "panel", "specs"];

/** Each method's pass score is a choice of its own. @param {Changes} changes */
const kindOf = (changes) => String([Object.keys(changes), changes.pass_score?.[0]]);

export class Kernel {
  #model;
  #prefix = Math.random().toString(36).slice(2);
  #sent = 0;
  /** @type {Map<string, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  /** @type {Changes[]} */
  #unsent = [];
  #choosing = false;
  /** @type {Record<string, {text: string, value: unknown}>} */
  #parsed = {};

  /**
   * @param {Model} model
   * @param {{changed: () => void, asked: () => void, failed: (error: unknown) => void}} listeners
   */
  constructor(model, listeners) {
    this.#model = model;
    this.listeners = listeners;
    for (const part of [...PARTS, "marks"]) model.on(`change:_${part}`, listeners.changed);
    model.on("change:_answered", () => this.#settle({ id: model.get("_answered") }, []));
    model.on("msg:custom", (reply, buffers) => this.#settle(reply, buffers));
  }

  /** Whether the reader has chosen something that the state does not show yet. */
  get behind() {
    return this.#choosing;
  }

  /** @returns {State} */
  get state() {
    /** @type {any} */
    const state = { marks: this.#model.get("_marks") };
    for (const part of PARTS) {
      const text = this.#model.get(`_${part}`);
      if (this.#parsed[part]?.text !== text) this.#parsed[part] = { text, value: JSON.parse(text) };
      state[part] = this.#parsed[part].value;
    }
    return state;
  }

  /**
   * Change the choice. One request is out at a time, and a waiting one gives way to a newer one of the same
   * kind, so that a dragged slider never builds up a queue.
   * @param {Changes} changes
   */
  async choose(changes) {
    const last = this.#unsent.at(-1);
    if (last && kindOf(last) === kindOf(changes)) this.#unsent.pop();
    this.#unsent.push(changes);
    if (this.#choosing) return;
    this.#choosing = true;
    this.listeners.asked();
    while (this.#unsent.length) await this.#ask({ choose: this.#unsent.shift() }).catch(this.listeners.failed);
    this.#choosing = false;
    this.listeners.changed();
  }

  /** @param {number} position @returns {Promise<Details>} */
  async describe(position) {
    return JSON.parse((await this.#ask({ describe: position })).json);
  }

  /** A refusal comes back as `trouble`. @param {"leaks" | "advice" | number} question @returns {Promise<any>} */
  training(question) {
    return this.#ask({ training: question }).then((reply) => JSON.parse(reply.json), (error) => ({ trouble: error.message }));
  }

  /** @param {"download" | "vega"} what @param {string} type */
  async fetch(what, type) {
    return new Blob((await this.#ask({ [what]: true })).buffers, { type });
  }

  /** @param {object} request @returns {Promise<any>} */
  #ask(request) {
    const id = `${this.#prefix}-${++this.#sent}`;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#model.send({ id, ...request });
    });
  }

  /** Replies go to every view of a widget, so those with another view's id are passed over.
   * @param {{id: string, error?: string}} reply @param {DataView[]} buffers */
  #settle(reply, buffers) {
    const request = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    if (reply.error) request?.reject(new Error(reply.error));
    else request?.resolve({ ...reply, buffers });
  }
}
