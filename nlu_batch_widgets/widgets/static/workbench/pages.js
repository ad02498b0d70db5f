/** Every page. One `ofSuite` is a tab under its suite's heading, and one with `inMenu` is in the top bar. */

import { auditPage } from "./audit/page.js";
import { casesPage } from "./cases/page.js";
import { chatPage } from "./chat/page.js";
import { comparePage } from "./compare/page.js";
import { generatePage } from "./generate/page.js";
import { importsPage } from "./imports/page.js";
import { logsPage } from "./logs/page.js";
import { resultsPage } from "./results/page.js";
import { runsPage } from "./runs/page.js";
import { suitesPage } from "./suites/page.js";
import { thresholdPage } from "./threshold/page.js";

/** @import { Page } from "./page.js" */
/** @typedef {{title: string, draw: (page: Page) => unknown, ofSuite?: true, inMenu?: true, whenReadOnly?: true}} Kind */

/** @type {Record<string, Kind>} */
export const PAGES = {
  suites: { title: "Suites", draw: suitesPage, inMenu: true, whenReadOnly: true },
  history: { title: "Runs", draw: resultsPage, inMenu: true, whenReadOnly: true },
  logs: { title: "Logs", draw: logsPage, inMenu: true },
  chat: { title: "Test chat", draw: chatPage, inMenu: true },
  imports: { title: "Import", draw: importsPage },
  results: { title: "Results", draw: resultsPage, ofSuite: true, whenReadOnly: true },
  compare: { title: "Compare", draw: comparePage, ofSuite: true, whenReadOnly: true },
  threshold: { title: "Threshold", draw: thresholdPage, ofSuite: true, whenReadOnly: true },
  cases: { title: "Cases", draw: casesPage, ofSuite: true },
  generate: { title: "Generate", draw: generatePage, ofSuite: true },
  audit: { title: "Audit", draw: auditPage, ofSuite: true },
  runs: { title: "Run", draw: runsPage, ofSuite: true },
};
