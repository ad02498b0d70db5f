/** Dialogs and menus. The browser's own keep the focus inside, and close on Escape. */

import { button, div, make } from "../common/dom.js";
import { failureBar } from "./kit.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Page } from "./page.js" */

/**
 * Show a form until `submit` has worked, and return whether it did. A failure is shown in the form.
 * @param {Page} page
 * @param {{title: string, body: Child[], yes: string, no?: string, danger?: boolean, submit?: () => unknown}} form
 * @returns {Promise<boolean>}
 */
export function formDialog(page, { title, body, yes, no = "Cancel", danger = false, submit }) {
  const alert = div("page-alert");
  const accept = make("button", `button ${danger ? "danger" : "primary"}`, { type: "submit" }, yes);
  /** @param {Event} event */
  async function submitted(event) {
    event.preventDefault();
    if ("working" in accept.dataset) return;
    accept.dataset.working = "";
    try {
      await submit?.();
      dialog.close("done");
    } catch (error) {
      alert.replaceChildren(failureBar(error));
    }
    delete accept.dataset.working;
  }
  const buttons = div("dialog-buttons", button("button", () => dialog.close(), no), accept);
  const form = make("form", "", { submit: submitted }, make("h2", "", {}, title), ...body, alert, buttons);
  const dialog = make("dialog", "dialog", { "aria-label": title }, form);
  page.shell.element.append(dialog);
  dialog.showModal();
  page.signal.addEventListener("abort", () => dialog.close(), { once: true });
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    }),
  );
}

/** Ask before something that is hard to take back. The safe answer has the focus.
 * @param {Page} page @param {{title: string, text: Child, yes: string, no?: string}} question */
export const confirmed = (page, { title, text, yes, no }) =>
  formDialog(page, { title, body: [div("", text)], yes, no, danger: true });

/**
 * Open a menu under a button.
 * @param {Page} page @param {HTMLElement} opener
 * @param {([label: string, work: () => unknown, classes?: string] | false)[]} choices
 */
export function openMenu(page, opener, choices) {
  const items = choices.filter((choice) => choice !== false).map(([label, work, classes = ""]) => {
    const choose = () => {
      menu.hidePopover();
      page.attempt(work);
    };
    return Object.assign(button(`menu-item ${classes}`, choose, label), { role: "menuitem" });
  });
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    items.at((items.findIndex((item) => item === event.target) + step) % items.length)?.focus();
  }
  const toggle = (/** @type {ToggleEvent} */ event) => event.newState === "closed" && menu.remove();
  const menu = make("div", "menu", { popover: "auto", role: "menu", keydown, toggle }, ...items);
  page.shell.element.append(menu);
  opener.focus();
  menu.showPopover();
  const { right, top, bottom } = opener.getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight + 8 < innerHeight;
  menu.style.left = `${scrollX + Math.max(8, right - menu.offsetWidth)}px`;
  menu.style.top = `${scrollY + (fitsBelow ? bottom + 4 : Math.max(8, top - menu.offsetHeight - 4))}px`;
  items[0].focus({ preventScroll: true });
}
