/** Getting files from the reader. */

import { make } from "../common/dom.js";

/** Open the browser's file chooser. @returns {Promise<File[]>} Empty if it was dismissed. */
export function chooseFiles() {
  return new Promise((resolve) => {
    const done = () => resolve([...(input.files ?? [])]);
    const input = make("input", "", { type: "file", multiple: "", change: done, cancel: done });
    input.click();
  });
}

/** @param {HTMLElement} element @param {(files: File[]) => unknown} dropped */
export function acceptDrops(element, dropped) {
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    element.dataset.dropping = "";
  });
  element.addEventListener("dragleave", () => delete element.dataset.dropping);
  element.addEventListener("drop", (event) => {
    delete element.dataset.dropping;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    dropped([...event.dataTransfer.files]);
  });
}

/** Put a file in the kernel's memory, and return its number there. `begun` gets that before the first chunk goes.
 * @param {import("./page.js").Page} page @param {File} file @param {AbortSignal} stop
 * @param {(progress: import("./kernel.js").Progress) => void} show @param {(id: number) => void} [begun]
 * @returns {Promise<number>} */
export async function uploadFile(page, file, stop, show, begun) {
  const { file: id, chunk_bytes } = await page.ask("imports.begin", { name: file.name.toWellFormed(), size: file.size });
  begun?.(id);
  await sendFile(file, chunk_bytes, stop, (offset, chunk) => {
    show({ label: `Uploading… ${Math.round((100 * offset) / file.size)}%`, fraction: offset / file.size });
    return page.ask("imports.chunk", { file: id, offset }, { buffers: [chunk] });
  });
  return id;
}

/** Hand a file over a chunk at a time, each once the last has arrived.
 * @param {File} file @param {number} chunkBytes @param {AbortSignal} stop
 * @param {(offset: number, chunk: ArrayBuffer) => Promise<unknown>} send */
export async function sendFile(file, chunkBytes, stop, send) {
  let offset = 0;
  // A dropped folder may claim a size of nothing, so even that is read once.
  do {
    const chunk = await (file.size ? file.slice(offset, offset + chunkBytes) : file).arrayBuffer().catch(() => {
      throw new Error(`${file.name} can't be opened. If it is a folder, choose the files in it. If it has changed, choose it again.`);
    });
    if (chunk.byteLength && !stop.aborted) await send(offset, chunk);
  } while ((offset += chunkBytes) < file.size && !stop.aborted);
}
