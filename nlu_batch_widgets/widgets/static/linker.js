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
 * Return the widget of the `entry` module. anywidget gives up on a module that takes two seconds to load, as a few dozen
 * imports can on a busy machine. So they wait for the first view, and are shared by all widgets on the page.
 *
 * @param {Record<string, string>} sources
 * @param {string} entry
 * @param {string} version Differs if the sources do.
 */
export function linkedWidget(sources, entry, version) {
  const page = /** @type {any} */ (globalThis);
  return {
    /** @param {unknown} context */
    async render(context) {
      const main = await (page[Symbol.for(`nlu-batch-widgets.${version}`)] ??= importLinked(sources, entry));
      return main.default.render(context);
    },
  };
}
