/** The case editor: a list of cases, and beside it the open one or the box for new ones. */

import { div } from "../../common/dom.js";
import { formDialog } from "../dialogs.js";
import { failureBar } from "../kit.js";
import { addBox } from "./adding.js";
import { conflictList } from "./conflicts.js";
import { methodsControl, suggestions } from "./controls.js";
import { caseDetail } from "./detail.js";
import { filterBar } from "./filters.js";
import { saveBar } from "./saving.js";
import { Session } from "./session.js";
import { caseTable } from "./table.js";

/** @import { Page } from "../page.js" */

const WATCH_MILLISECONDS = 2000;

/** @param {Page} page */
export async function casesPage(page) {
  const session = new Session(page, await page.ask("cases.begin", { suite: page.place.suite }));
  const end = () => page.ask("cases.end", { visit: session.visit }, { quiet: true });
  if (page.signal.aborted) return end();
  page.signal.addEventListener("abort", end);
  page.unsaved = () => session.unsaved;

  /** @param {string | null} id */
  async function open(id) {
    await session.open(id);
    (id ? detail : adding).focus();
  }
  const filters = filterBar(session);
  const saving = saveBar(session);
  const conflicts = conflictList(session);
  const table = caseTable(session, (id) => page.attempt(() => open(id)), filters.clear);
  const detail = caseDetail(session);
  const adding = addBox(session, filters.clear);
  const names = suggestions(session);
  filters.element.append(
    page.button("Add cases", () => open(null), { picture: "plus" }),
    page.button("Test methods", () => chooseMethods(session)),
  );

  const showTable = afterAnyClick(page, table.show);
  session.draw = () => {
    const isOpen = session.view.case !== null;
    [detail.element.hidden, adding.element.hidden] = [!isOpen, isOpen];
    for (const part of [filters, conflicts, names, isOpen ? detail : adding, saving]) part.show();
    showTable();
  };

  session.opened = page.handed?.caseId ?? null;
  await session.look(true);
  const { rows, total } = session.view;
  if (!session.opened && session.filters.search && rows.length) await session.open(rows[0].id);
  const top = div("stack cases-top", div("cases-bar", filters.element, saving.element), page.alert);
  page.element.append(top, conflicts.element, div("cases-body", table.element, detail.element, adding.element), names.element);
  page.element.addEventListener("input", saving.show);
  page.element.addEventListener("keyup", saving.show);
  if (!total) adding.focus();
  watchColleagues(session);
}

/** Leaving a field redraws the list. If a click on the list did that, its row must outlast the click.
 * @param {Page} page @param {() => void} draw */
function afterAnyClick({ element, signal }, draw) {
  let isPressed = false;
  let isOwed = false;
  function released() {
    isPressed = false;
    if (isOwed) setTimeout(draw);
    isOwed = false;
  }
  element.addEventListener("pointerdown", (event) => {
    isPressed = event.button === 0 && event.target instanceof Element && Boolean(event.target.closest(".nbw-cases-table"));
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, released, { signal });
  return () => (isPressed ? (isOwed = true) : draw());
}

/** @param {Session} session */
function chooseMethods(session) {
  const hint = "They apply to cases with no methods of their own. With none ticked, each case is tested on what it expects.";
  const control = methodsControl(session, "Methods for the whole suite", hint);
  const seen = session.view.methods;
  control.show({ methods: seen });
  const submit = () => session.edit("set_methods", { ...control.read(), seen });
  return formDialog(session.page, { title: "How answers are tested", body: [control.element], yes: "Apply", submit });
}

/** @param {Session} session */
function watchColleagues(session) {
  const { page, visit } = session;
  async function check() {
    if (document.hidden || !(await page.ask("cases.is_behind", { visit }, { quiet: true }))) return;
    if (page.signal.aborted || !(await session.refresh())) return;
    page.shell.toast(`A colleague saved changes to this suite, and you now see them.${session.unsaved ? " Yours are kept." : ""}`);
  }
  async function tick() {
    if (page.signal.aborted) return;
    await check().catch((error) => page.alert.replaceChildren(failureBar(error)));
    setTimeout(tick, WATCH_MILLISECONDS);
  }
  setTimeout(tick, WATCH_MILLISECONDS);
}
