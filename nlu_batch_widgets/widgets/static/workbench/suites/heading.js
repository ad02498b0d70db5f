/** A suite's name, facts and tabs, above each of its pages. */

import { div, fill, icon, iconButton, make, name } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { keyed, redraw } from "../kit.js";
import { HOME } from "../places.js";
import { suiteMenu } from "./menu.js";

/** @import { Page } from "../page.js" */
/** @import { Kind } from "../pages.js" */

/** @param {Page} page @param {[string, Kind][]} pages @param {any} known The suite, if the last page had it too. */
export function suiteHeading(page, pages, known) {
  const title = div("suite-title");
  const tabs = make("nav", "page-tabs", { "aria-label": "Suite", hidden: "" });
  const links = pages.filter(([, kind]) => kind.ofSuite).map(([each, kind]) => {
    const link = page.link({ page: each, suite: page.place.suite }, "page-tab", kind.title);
    return Object.assign(link, { ariaCurrent: each === page.place.page ? "page" : null });
  });
  fill(tabs, ...links);
  const back = Object.assign(page.link(HOME, "icon-button", icon("previous")), { ariaLabel: "All suites", title: "All suites" });

  /** @param {any} suite */
  function show(suite) {
    page.suite = suite;
    tabs.hidden = links.length < 2;
    const changed = (gone = false) => (gone ? page.go(HOME) : page.refreshSuite());
    const more = iconButton("more", `Actions for ${suite.name}`, () => suiteMenu(page, more, suite, changed));
    const facts = [counted(suite.cases, "case"), suite.intents && counted(suite.intents, "intent"), suite.description];
    redraw(
      title,
      make("h2", "", {}, name(suite.name)),
      !page.readOnly && keyed("more", more),
      name(facts.filter(Boolean).join(" · "), "muted"),
    );
  }

  async function follow() {
    page.refreshSuite = await page.follow("suites.about", { suite: page.place.suite ?? 0 }, show, 4000);
  }

  if (known) show(known);
  return { element: div("suite-heading", back, title, tabs), follow };
}
