/** A live Vega view, whose data and parameters are swapped without building the chart again. */

/** @typedef {{fetch: (what: "vega", type: string) => Promise<Blob>}} Kernel */

const COLOURS = ["surface", "line", "ink", "muted", "accent", "right", "wrong"];
const RETRY_MILLISECONDS = 30_000;
const LOOK_MILLISECONDS = 250;

/**
 * Vega is 0.9 MB, so the first chart on a page fetches it for all of them.
 * @type {{requested: number, ready: Promise<any>, resolve: (module: any) => void, loaded: boolean}}
 */
const shared = (/** @type {any} */ (globalThis)[Symbol.for("nlu-batch-widgets.vega")] ??= unloaded());

function unloaded() {
  /** @type {any} */
  const state = { requested: -Infinity, loaded: false };
  state.ready = new Promise((resolve) => (state.resolve = resolve));
  return state;
}

/** @param {Kernel} kernel @param {AbortSignal} [closed] */
export async function loadVega(kernel, closed) {
  // The widget that asked may have been closed, or its kernel restarted, before the answer came.
  while (!shared.loaded && (closed?.aborted || performance.now() - shared.requested < RETRY_MILLISECONDS)) {
    await Promise.race([shared.ready, new Promise((wake) => setTimeout(wake, LOOK_MILLISECONDS))]);
  }
  if (!shared.loaded) {
    shared.requested = performance.now();
    const giveWay = () => (shared.requested = -Infinity);
    closed?.addEventListener("abort", giveWay);
    await Promise.race([shared.ready, fetchVega(kernel)]).finally(giveWay);
  }
  return shared.ready;
}

/** @param {Kernel} kernel */
async function fetchVega(kernel) {
  const address = URL.createObjectURL(await kernel.fetch("vega", "text/javascript"));
  const module = await import(address).finally(() => URL.revokeObjectURL(address));
  shared.loaded = true;
  shared.resolve(module);
}

export class LiveChart {
  /** @type {any} Vega's View, once there is one. */
  view = null;
  /** @type {object[] | null} */
  #marks = null;
  /** @type {Record<string, unknown>} */
  #signals = {};
  /** @type {string[][]} Kept, because reading them forces a layout. Empty until the chart is in the page. */
  #colours = [];
  /** @type {Promise<void> | null} */
  #next = null;
  /** @type {Promise<unknown>} */
  #last;

  /**
   * @param {HTMLElement} element
   * @param {object} spec
   * @param {Kernel} kernel
   * @param {AbortSignal} closed
   * @param {"canvas" | "svg"} renderer
   * @param {false | ((...shown: any[]) => void)} tooltip Given later, it would make Vega draw everything again.
   */
  constructor(element, spec, kernel, closed, renderer = "canvas", tooltip = false) {
    this.element = element;
    this.#last = loadVega(kernel, closed).then(async ({ vegaEmbed }) => {
      const options = { actions: false, tooltip, defaultStyle: false, hover: false, renderer };
      const embedded = await vegaEmbed(element, { ...spec, datasets: { marks: [], ...Object(spec).datasets } }, options);
      this.view = embedded.view;
      if (closed.aborted) embedded.finalize();
      closed.addEventListener("abort", () => embedded.finalize());
    });
    const theme = new MutationObserver(() => {
      this.#colours = [];
      this.draw({});
    });
    for (const root of [document.body, document.documentElement]) {
      theme.observe(root, { attributeFilter: ["class", "theme", "data-jp-theme-light"] });
    }
    closed.addEventListener("abort", () => theme.disconnect());
  }

  /**
   * Draw with these parameters and, if given, these marks. Calls made during a drawing share the next one.
   * @param {Record<string, unknown>} signals
   * @param {object[]} [marks]
   */
  draw(signals, marks) {
    Object.assign(this.#signals, signals);
    this.#marks = marks ?? this.#marks;
    this.#last = this.#next ??= this.#last.then(() => this.#run());
    return this.#next;
  }

  async #run() {
    this.#next = null;
    if (!this.#colours.length) {
      const style = getComputedStyle(this.element);
      const colours = COLOURS.map((name) => [name, style.getPropertyValue(`--nbw-${name}`).trim()]);
      this.#colours = colours.filter(([, colour]) => colour);
    }
    const signals = { ...Object.fromEntries(this.#colours), ...this.#signals };
    for (const [name, value] of Object.entries(signals)) {
      if (JSON.stringify(this.view.signal(name)) !== JSON.stringify(value)) this.view.signal(name, value);
    }
    if (this.#marks) this.view.data("marks", this.#marks);
    this.#marks = null;
    await this.view.runAsync();
    this.element.dataset.drawn = "";
  }
}
