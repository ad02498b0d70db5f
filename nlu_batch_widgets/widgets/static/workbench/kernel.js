/** Requests to the kernel's actions, and their replies. */

/** @typedef {{label: string, fraction: number | null}} Progress */
/** @typedef {{buffers?: ArrayBuffer[], progress?: (progress: Progress) => void, quiet?: boolean}} Options */

const PATIENCE_MILLISECONDS = 8000;

/** What the kernel said when it could not do something. */
export class Failure extends Error {
  /** @param {{message: string, problems: string[], unlisted: number}} said */
  constructor({ message, problems, unlisted }) {
    super(message);
    this.problems = problems;
    this.unlisted = unlisted;
  }
}

export class Kernel {
  #model;
  #prefix = Math.random().toString(36).slice(2);
  #sent = 0;
  /** @type {Map<string, (reply: any, buffers: DataView[]) => void>} */
  #waiting = new Map();
  #silent;
  #impatience = 0;

  /** @param {any} model @param {(isSilent: boolean) => void} silent Told when replies stop coming, and when they come again. */
  constructor(model, silent) {
    this.#model = model;
    this.#silent = silent;
    // Replies go to every view of a widget, so those with another view's id are passed over.
    model.on("msg:custom", (/** @type {any} */ reply, /** @type {DataView[]} */ buffers) => {
      this.#waiting.get(reply.id)?.(reply, buffers);
      clearTimeout(this.#impatience);
      this.#impatience = 0;
      silent(false);
      this.#listen();
    });
  }

  #listen() {
    if (this.#waiting.size) this.#impatience ||= setTimeout(() => this.#silent(true), PATIENCE_MILLISECONDS);
  }

  /**
   * Return what the action returned. For a `File`, that is its `name` and `parts`.
   * @param {string} action @param {object} given @param {Options} options @returns {Promise<any>}
   */
  ask(action, given = {}, { buffers = [], progress } = {}) {
    const id = `${this.#prefix}-${++this.#sent}`;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (reply, parts) => {
        if (reply.progress) return progress?.(reply.progress);
        this.#waiting.delete(id);
        if (reply.failure) return reject(new Failure(JSON.parse(reply.failure)));
        const value = JSON.parse(reply.json);
        resolve(parts?.length ? { ...value, parts } : value);
      });
      this.#listen();
      this.#model.send({ id, action, arguments: given }, undefined, buffers);
    });
  }
}
