// Widgets read the theme where JupyterLab puts it.
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
function followTheme() {
  document.body.dataset.jpThemeLight = String(!prefersDark.matches);
  document.body.dataset.jpThemeName = prefersDark.matches ? "JupyterLab Dark" : "JupyterLab Light";
}
followTheme();
prefersDark.addEventListener("change", followTheme);

// A file dropped beside its box would replace the page, and the results with it.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

// Voila calls this during a slow start.
Object.assign(window, { voila_heartbeat() {} });

// Voila ends the kernel on `beforeunload`, which also fires for a visitor who then chooses to stay.
// It has no setting for that, so its listener is moved to `pagehide` as it is added.
const listen = window.addEventListener;
window.addEventListener = function (/** @type {string} */ type, /** @type {any} */ listener, /** @type {any} */ options) {
  const endsKernel = type === "beforeunload" && String(listener).includes("voila/api/shutdown");
  listen.call(this ?? window, endsKernel ? "pagehide" : type, listener, options);
};

let leaving = false;
addEventListener("pagehide", () => (leaving = true));
// Back can bring a page out of the browser's cache, but not its kernel.
addEventListener("pageshow", (event) => event.persisted && location.reload());

/**
 * Say so when the server or the kernel has gone: the page would otherwise just stop answering.
 * @param {any} kernel A kernel connection of JupyterLab's services package.
 */
function watchConnection(kernel) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("disconnected"));
  let stateLost = false;
  const update = () => {
    stateLost ||= ["dead", "restarting", "autorestarting"].includes(kernel.status);
    banner.hidden = leaving || (!stateLost && kernel.connectionStatus === "connected");
  };
  kernel.connectionStatusChanged.connect(update);
  kernel.statusChanged.connect(() => kernel.connectionStatus === "connected" && update());
}

// Voila announces its start in no other way.
const waitingForVoila = setInterval(() => {
  const kernel = /** @type {any} */ (window).jupyterapp?.widgetManager?.kernel;
  if (!kernel) return;
  clearInterval(waitingForVoila);
  watchConnection(kernel);
}, 200);

// Voila gives a busy kernel a few seconds to list its widgets, and never asks again.
const TRIED_AGAIN = "nlu-batch-tried-again";
const waitingForWorkbench = setInterval(() => {
  const hasStarted = document.querySelector(".nbw-workbench") !== null;
  const isLost = document.querySelector("main")?.textContent?.includes("model not found");
  if (!hasStarted && !isLost) return;
  clearInterval(waitingForWorkbench);
  if (hasStarted) return sessionStorage.removeItem(TRIED_AGAIN);
  if (!sessionStorage.getItem(TRIED_AGAIN)) {
    sessionStorage.setItem(TRIED_AGAIN, "yes");
    return location.reload();
  }
  const loading = /** @type {HTMLElement} */ (document.querySelector("#loading p"));
  loading.textContent = "The dashboard is too busy to start. Reload this page in a moment.";
}, 200);
