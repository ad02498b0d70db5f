/** The four pictures of a tuning, each with a button that saves the numbers behind it. */

import { div, make } from "../../common/dom.js";
import { pageChart } from "../chart.js";
import { card, heading, toolbar } from "../kit.js";

/** @import { Page } from "../page.js" */

const PICTURES = [
  { key: "outcomes", frame: "curve", title: "What each threshold does", about: "Click anywhere to try that threshold." },
  { key: "rates", frame: "curve", title: "What it gains and loses", about: "Precision is the share of answers that are right." },
  { key: "histogram", frame: "histogram", title: "How sure the bot was", about: "A threshold helps when wrong answers lie to the left of right ones." },
  { key: "calibration", frame: "calibration", title: "Can its confidence be believed?", about: "The surer the bot is, the more often it should be right." },
];

/** @param {Page} page @param {{pick: (threshold: number) => unknown, save: (frame: string) => unknown}} options */
export function pictures(page, { pick, save }) {
  const wanted = page.ask("threshold.specs", {}, { quiet: true });
  const note = make("p", "note threshold-note");
  const parts = PICTURES.map(({ key, frame, title, about }) => {
    const chart = pageChart(page, { label: title, click: (row) => "threshold" in row && pick(row.threshold) });
    const download = page.button("CSV", () => save(frame), { kind: "quiet", picture: "download" });
    download.ariaLabel = `CSV of the numbers behind: ${title}`;
    return { key, chart, element: card(toolbar(heading(title, about), download), chart.element, key === "calibration" && note) };
  });
  return {
    element: div("threshold-pictures", ...parts.map((part) => part.element)),
    /** @param {any} tuning @param {() => boolean} isCurrent */
    async show(tuning, isCurrent) {
      note.textContent = tuning.calibration;
      for (const { chart } of parts) chart.set(tuning.settings);
      const specs = await wanted;
      if (isCurrent()) await Promise.all(parts.map(({ key, chart }) => chart.show(specs[key], tuning.marks[key])));
    },
    /** @param {number | null} chosen */
    mark(chosen) {
      for (const { chart } of parts) chart.set({ chosen });
    },
  };
}
