/** The knowledge files of this tab. They go to the kernel as soon as they are chosen. */

import { div, iconButton, name, span } from "../../common/dom.js";
import { acceptDrops, chooseFiles, sendFile } from "../files.js";
import { failureBar, redraw } from "../kit.js";

/** @import { Page } from "../page.js" */

/** @param {Page} page @param {string[]} held The files that the kernel has already. */
export function knowledgeFiles(page, held) {
  /** @type {Map<string, string>} Each file, with how far it has come. */
  const files = new Map(held.map((each) => [each, ""]));
  const list = div("");
  const refusals = div("stack page-alert");
  let sending = Promise.resolve();
  const choose = page.button("Choose files", async () => take(await chooseFiles()), { picture: "upload" });

  /** @param {File[]} chosen */
  function take(chosen) {
    refusals.replaceChildren();
    for (const file of chosen) sending = sending.then(() => send(file)).catch((error) => refusals.append(failureBar(error)));
  }

  /** @param {File} file */
  async function send(file) {
    const chunkBytes = await page.ask("generate.begin", { name: file.name, size: file.size });
    let isWhole = false;
    try {
      await sendFile(file, chunkBytes, page.signal, (offset, chunk) => {
        files.set(file.name, `${Math.round((100 * offset) / (file.size || 1))}%`);
        draw();
        return page.ask("generate.chunk", { name: file.name, offset }, { buffers: [chunk] });
      });
      isWhole = !page.signal.aborted;
    } finally {
      if (isWhole) files.set(file.name, "");
      else await remove(file.name);
      draw();
    }
  }

  /** @param {string} file */
  async function remove(file) {
    await page.ask("generate.discard", { name: file });
    files.delete(file);
    draw();
  }

  function draw() {
    const rows = [...files].map(([file, share]) => {
      const cross = iconButton("cross", `Remove ${file}`, () => page.attempt(() => remove(file).then(() => choose.focus())));
      return div("generate-file", name(file), share ? span("note", share) : cross);
    });
    redraw(list, ...rows);
  }

  const hint = span("note", "Or drop them here: text, Markdown, Word, Excel, CSV or PDF. Only the passages that questions come from are stored.");
  const element = div("field generate-files", list, refusals, div("", choose), hint);
  acceptDrops(element, take);
  draw();
  return { element, arrived: () => sending };
}
