/** Getting files from the reader. */

import { make } from "../shared/dom.js";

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
