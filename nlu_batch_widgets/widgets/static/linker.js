/**
 * Import a module that imports others, given only their text. anywidget loads one module from a blob, where
 * a relative import has nothing to be relative to, so each one is pointed at a blob of its own.
 *
 * @param {Record<string, string>} sources The modules by path. Their imports must not form a cycle.
 * @param {string} entry
 */
async function importLinked(sources, entry) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @param {string} name @returns {string} */
  function addressOf(name) {
    if (!addresses[name]) {
      const linked = sources[name].replace(
        /^(import [^;]+ from )"(\.[\w./-]+\.js)";/gm,
        (_, start, other) => `${start}"${addressOf(new URL(other, `file:///${name}`).pathname.slice(1))}";`,
      );
      const named = `${linked}\n//# sourceURL=nlu-batch-widgets/${name}`;
      addresses[name] = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
    }
    return addresses[name];
  }
  try {
    return await import(addressOf(entry));
  } finally {
    for (const address of Object.values(addresses)) URL.revokeObjectURL(address);
  }
}

/**
 * If a model takes two seconds to start, as it can on a busy machine, anywidget still draws it but drops every
 * message that it is ever sent. Such a model is connected as any other widget's is, and asks for what it missed.
 *
 * @param {any} model
 */
async function keepListening(model) {
  const nothing = { content: { data: {} } };
  await model._handle_comm_msg(nothing).catch(() => {
    const plainModel = Object.getPrototypeOf(model.constructor).prototype;
    model.comm.on_msg(plainModel._handle_comm_msg.bind(model));
    model.comm.send({ method: "request_state" }, {});
  });
}

/** See widgets/base.py. The summary stays hidden once the widget is closed. @param {string} id */
function hideSummary(id) {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `.nbw-summary-${id}, .jp-OutputArea-child:has(> * > .nbw-summary-${id}) { display: none; }`;
}

/**
 * Return the widget of the `entry` module. The modules wait for the first view, and are shared by all widgets on the page.
 *
 * @param {Record<string, string>} sources
 * @param {string} entry
 * @param {string} version Differs if the sources do.
 */
export function linkedWidget(sources, entry, version) {
  const page = /** @type {any} */ (globalThis);
  return {
    /** @param {{model: any}} context */
    async render(context) {
      const id = context.model.get("_id");
      const model = await context.model.widget_manager.get_model(id);
      // Restored from a saved notebook, no control would answer.
      if (model.comm_live === false) return;
      hideSummary(id);
      await keepListening(model);
      const main = await (page[Symbol.for(`nlu-batch-widgets.${version}`)] ??= importLinked(sources, entry));
      return main.default.render(context);
    },
  };
}
