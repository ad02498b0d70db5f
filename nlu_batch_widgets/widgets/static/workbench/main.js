import { Shell } from "./shell.js";

export default {
  /** @param {{model: any, host: any, el: HTMLElement, signal: AbortSignal}} context */
  render({ model, host, el, signal }) {
    el.append(new Shell(model, host, signal).element);
  },
};
