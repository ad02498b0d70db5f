/** Choosing what to ask: a target with its versions and a profile, or the built-in model and what it learns from. */

import { div, make, span } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { chooseFiles } from "../files.js";
import { bar, dropdown, field, keyed, redraw, tick } from "../kit.js";

/** @import { Page } from "../page.js" */
/** @typedef {{target: string, versions: string[], profile: string | null, train: number | null}} Choice */

export const BUILT_IN = "built-in";
const CROSS_VALIDATION = "cross-validation";
/** The targets that need no settings. @type {Record<string, string>} */
export const MODELS = { [BUILT_IN]: "Built-in model", [CROSS_VALIDATION]: "Built-in model, cross-validated" };
/** @type {Record<string, string>} */
export const VERSIONS = { development: "In development", published: "Published" };

const EXAMPLE = `[targets.my-bot]
type = "rasa"
url = "http://localhost:5005"`;

/**
 * `value()` has what `Workspace.target` takes, with `versions` for `version`: none for the built-in model.
 * `lack()` is a sentence while the choice is not complete, and `remembered` says that the suite made it.
 * @param {Page} page
 * @param {{suite?: number, several?: boolean, chosen?: Partial<Choice> | null, changed?: () => unknown}} options
 *   With `several`, more than one version can be ticked. `chosen` replaces the first choice, where it can be made.
 */
export async function targetChooser(page, { suite, several = false, chosen, changed } = {}) {
  const offer = await page.ask("runs.offer", { suite });
  /** @type {Map<string, string[]>} */
  const targets = new Map([...offer.targets, [BUILT_IN, []]]);
  if (suite) targets.set(CROSS_VALIDATION, []);
  const element = div("runs-chooser");
  /** @type {Choice} */
  const choice = offer.chosen;
  const versions = () => targets.get(choice.target) ?? [];
  const usualVersions = () => (several ? versions() : versions().slice(0, 1));

  if (chosen?.target && targets.has(chosen.target)) choice.target = chosen.target;
  if (offer.profiles.includes(chosen?.profile)) choice.profile = chosen?.profile ?? null;
  if (offer.teachers.some((/** @type {any} */ each) => each.id === chosen?.train)) choice.train = chosen?.train ?? null;
  const wanted = chosen?.versions ?? choice.versions;
  choice.versions = versions().filter((each) => wanted.includes(each)).slice(0, several ? undefined : 1);
  if (!choice.versions.length) choice.versions = usualVersions();

  /** @param {Partial<Choice>} changes */
  function choose(changes) {
    Object.assign(choice, changes);
    if (changes.target) choice.versions = usualVersions();
    draw();
    changed?.();
  }

  /** @param {string} label @param {[string, string][]} options @param {string} value @param {(value: string) => void} set */
  function select(label, options, value, set) {
    const change = (/** @type {any} */ event) => set(event.target.value);
    return field(label, keyed(label, dropdown(options, value, { change })));
  }

  function versionField() {
    if (!several) {
      const options = versions().map((each) => /** @type {[string, string]} */ ([each, VERSIONS[each]]));
      return select("Version", options, choice.versions[0], (version) => choose({ versions: [version] }));
    }
    const change = () => choose({ versions: versions().filter((_, place) => ticks[place].input.checked) });
    const ticks = versions().map((each) => tick(VERSIONS[each], choice.versions.includes(each), { change, "data-key": each }));
    const boxes = div("runs-versions", ...ticks.map((each) => each.element));
    return make("div", "field", { role: "group", "aria-label": "Versions" }, span("label", "Versions"), boxes);
  }

  function profileField() {
    const options = [["", "No profile"], ...offer.profiles.map((/** @type {string} */ name) => [name, name])];
    return select("Profile", options, choice.profile ?? "", (profile) => choose({ profile: profile || null }));
  }

  function trainingFields() {
    const options = offer.teachers.map((/** @type {any} */ each) => [
      String(each.id),
      `${each.name} · ${counted(each.cases, "case")}`,
    ]);
    if (choice.train === null) options.unshift(["", "Choose a suite…"]);
    const teacher = select("Learns from", options, String(choice.train ?? ""), (id) => choose({ train: Number(id) || null }));
    return [offer.teachers.length > 0 && teacher, importButton(Boolean(choice.train))];
  }

  /** @param {boolean} quiet */
  const importButton = (quiet) =>
    keyed("import", page.button("Import a training file", importTraining, { kind: quiet ? "quiet" : "", picture: "upload" }));

  function foldFields() {
    const text = "The suite is cut into five parts, and each is answered by a model that has learnt from the other four.";
    return [importButton(true), div("runs-help muted", text)];
  }

  async function importTraining() {
    const files = await chooseFiles();
    if (files.length) await page.go({ page: "imports" }, { files, then: page.place });
  }

  const help = offer.fault ? bar("warning", `Only the built-in model can be chosen. ${offer.fault}`) : !offer.targets.length && howToAdd();

  function draw() {
    const names = [...targets.keys()].map((name) => /** @type {[string, string]} */ ([name, MODELS[name] ?? name]));
    const fields =
      choice.target === BUILT_IN
        ? trainingFields()
        : choice.target === CROSS_VALIDATION
          ? foldFields()
          : [versions().length > 1 && versionField(), offer.profiles.length > 0 && profileField()];
    redraw(element, select("Target", names, choice.target, (target) => choose({ target })), ...fields, help);
  }

  /** @returns {Choice} */
  function value() {
    const train = choice.target === BUILT_IN ? choice.train : null;
    return choice.target in MODELS ? { ...choice, versions: [], profile: null, train } : { ...choice, train };
  }

  function lack() {
    if (choice.target !== BUILT_IN) return choice.versions.length || choice.target === CROSS_VALIDATION ? "" : "Tick at least one version.";
    return choice.train ? "" : "The built-in model needs other labelled examples to learn from. Import a training file, or choose a suite.";
  }

  draw();
  return { element, value, lack, remembered: Boolean(offer.remembered) };
}

function howToAdd() {
  const text = "Whoever runs this dashboard names it in nlu-batch.toml, in the workspace's folder, as below. Then reload this page.";
  const summary = make("summary", "", {}, "How to test your own bot");
  return make("details", "runs-help", {}, summary, make("p", "muted", {}, text), make("pre", "", {}, EXAMPLE));
}
