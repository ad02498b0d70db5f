/** A page of one kind of finding, each with its rows side by side and its fix. */

import { div, make, name, span } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { card, heading, keyed, pager, toolbar } from "../kit.js";

/** @import { Page } from "../page.js" */

const REMOVED = ["leak", "duplicate"];

/** @param {Page} page @param {any} view @param {(changes?: {page?: number}) => Promise<void>} look */
export function findingList(page, view, look) {
  const { suite } = page.place;
  const about = view.kinds.find((/** @type {any} */ each) => each.kind === view.kind);
  const removes = REMOVED.includes(view.kind);

  /** @param {string} said */
  async function saved(said) {
    page.shell.toast(said);
    await Promise.all([look(), page.refreshSuite()]);
  }

  /** @param {number | null} number */
  async function fix(number) {
    const count = await page.ask("audit.fix", { suite, kind: view.kind, number });
    await saved(`${removes ? `Removed ${counted(count, "case")}` : "Relabelled"}, in a new revision.`);
  }

  async function undo() {
    await page.ask("audit.undo", { suite });
    await saved("The last fix is undone.");
  }

  /** A button that has done its work stays, so that the focus does.
   * @param {string} key @param {string} label @param {boolean} isOn @param {() => unknown} work @param {Parameters<Page["button"]>[2]} [looks] */
  const control = (key, label, isOn, work, looks) => keyed(key, Object.assign(page.button(label, work, looks), { ariaDisabled: String(!isOn) }));

  /** @param {any} row @param {boolean} editable */
  function utterance(row, editable) {
    const place = { page: "cases", suite };
    const open = () => page.go(place, { caseId: row.id });
    const text = make("bdi", "", {}, row.text);
    const label = row.intent === null ? row.expected_response : [row.intent, ...row.other_intents].join(" | ");
    const words = editable ? make("button", "audit-open", { type: "button", title: "Open in the editor", click: open }, text) : text;
    return div("audit-row", words, label && name(label, "muted"));
  }

  /** @param {string} title @param {any[]} rows @param {boolean} editable */
  const side = (title, rows, editable) =>
    rows.length > 0 && div("audit-side", span("label", title), ...rows.map((row) => utterance(row, editable)));

  /** @param {any} found */
  function action(found) {
    const key = `fix-${found.number}`;
    if (found.settled) return control(key, "Done", false, () => {}, { kind: "quiet", picture: "check" });
    if (found.fixable) {
      const label = removes ? "Remove" : found.own.length ? "Take this label" : "Rename";
      return control(key, label, true, () => fix(found.number), { picture: removes ? "trash" : "edit" });
    }
    const handed = { caseId: (found.own[0] ?? found.related[0])?.id };
    return view.kind !== "intent_name" && control(key, "Open the editor", true, () => page.go({ page: "cases", suite }, handed));
  }

  /** @param {any} found */
  function finding(found) {
    const isOfCase = found.own.length > 0;
    const sides = [
      side("Test case", found.own, !(found.settled && removes)),
      side(isOfCase ? "Also in this suite" : "Test cases", found.related, true),
      side("Training data", found.related_train, false),
      isOfCase && found.suggestion && div("audit-side audit-suggested", span("label", "Suggested label"), name(found.suggestion)),
    ];
    const content = div(
      "audit-content",
      (!isOfCase || !found.fixable) && make("p", "", {}, found.message, " ", span("muted", found.fix)),
      sides.some(Boolean) && div("audit-sides", ...sides),
      found.unlisted > 0 && span("muted", `… and ${whole(found.unlisted)} more.`),
    );
    return make("li", "audit-finding", { "data-settled": found.settled }, content, action(found));
  }

  const steps = pager({ page: view.page, size: view.page_size, total: about.findings }, (to) => page.attempt(() => look({ page: to })));
  // A suggested label is a guess, so those are taken one at a time.
  const all = removes && control("all", view.fixable ? `Remove all ${whole(view.fixable)}` : "Remove all", view.fixable > 0, () => fix(null), { kind: "primary" });
  const list = card(
    toolbar(heading(about.title, `${about.meaning} ${about.advice}`), control("undo", "Undo", view.can_undo, undo, { picture: "undo" }), all),
    make("ul", "audit-findings", {}, ...view.findings.map(finding)),
    steps,
  );
  list.classList.add("nbw-audit-list");
  return list;
}
