/**
 * Import a module that imports others, given only their text. anywidget loads one module from a blob, where
 * a relative import has nothing to be relative to, so each one is pointed at a blob of its own.
 *
 * @param {Record<string, string>} sources The modules by file name. Their imports must not form a cycle.
 * @param {string} entry
 */
export async function importLinked(sources, entry) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @param {string} name @returns {string} */
  function addressOf(name) {
    if (!addresses[name]) {
      const linked = sources[name].replace(
        /^(import [^;]+ from )"\.\/([\w-]+\.js)";/gm,
        (_, start, other) => `${start}"${addressOf(other)}";`,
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
