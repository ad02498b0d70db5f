/** The tab bar, and the panel of the open tab. A tab is built when it is first opened. */

import { button, div, make } from "../common/dom.js";

/** @import { Kernel } from "./kernel.js" */
/** @import { Part } from "./types.js" */

/**
 * @param {Kernel} kernel
 * @param {Record<string, [title: string, build: () => Part]>} kinds
 * @param {Part | null} aside What stands beside the tabs.
 * @returns {Required<Part>}
 */
export function tabs(kernel, kinds, aside) {
  const names = kernel.state.about.tabs;
  /** @type {Record<string, Part>} */
  const built = {};
  const buttons = names.map((tab) => button("tab", () => kernel.choose({ tab }), kinds[tab][0]));
  const stage = make("div", "stage", { role: "tabpanel" });
  let open = "";

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = buttons.at((buttons.findIndex((tab) => tab === event.target) + step) % buttons.length);
    next?.focus();
    next?.click();
  }

  for (const tab of buttons) tab.role = "tab";
  return {
    element: div("", div("tab-bar", make("div", "tabs", { role: "tablist", keydown }, ...buttons), aside?.element), stage),
    show(state) {
      aside?.show(state);
      if (state.choice.tab !== open) {
        open = state.choice.tab;
        buttons.forEach((tab, place) => {
          tab.ariaSelected = String(names[place] === open);
          tab.tabIndex = names[place] === open ? 0 : -1;
        });
        stage.ariaLabel = kinds[open][0];
        stage.replaceChildren((built[open] ??= kinds[open][1]()).element);
      }
      return built[open].show(state);
    },
    light: (spots) => built[open]?.light?.(spots),
  };
}
