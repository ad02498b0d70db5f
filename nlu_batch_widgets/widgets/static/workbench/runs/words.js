/** What a run's card says. Each function takes what `Workspace.progress` returns. */

import { counted, whole } from "../../common/format.js";
import { MODELS, VERSIONS } from "./chooser.js";

/** Whether every case was asked, and there is something to read. @param {any} run */
export const hasResults = (run) => run.status.startsWith("success");

/** @param {any} run */
export const titleOf = (run) => MODELS[run.target] ?? (run.target || "Recorded answers");

/** @param {any} run */
export const detailsOf = (run) =>
  [VERSIONS[run.version], run.profile && `as ${run.profile}`, run.train && `learned from ${run.train}`].filter(Boolean).join(" · ");

/** A run among others to choose from. @param {any} run */
export const nameOf = (run) =>
  [`Run ${run.id}`, titleOf(run), detailsOf(run), run.rescored_from && `rescored from ${run.rescored_from}`, run.asked < run.total && "unfinished"].filter(Boolean).join(" · ");

/** @param {any} run */
export function stepOf(run) {
  const share = `${whole(run.done)} of ${counted(run.steps, run.phase === "judging" ? "answer" : "case")}`;
  if (run.cancelling) return "Cancelling…";
  if (run.phase === "starting") return "Starting…";
  if (run.phase === "training") return "Training the model…";
  if (run.phase && run.done === run.steps) return "Scoring…";
  if (run.phase) return `${run.phase === "judging" ? "Judging" : "Asking"}: ${share}`;
  if (!run.asked) return "Stopped before the first case";
  return run.asked < run.total ? `Stopped after ${share}` : counted(run.total, "case");
}

/** @param {number | null} seconds */
export function timeLeft(seconds) {
  if (!seconds) return "";
  if (seconds < 5) return "A few seconds left";
  if (seconds < 55) return `About ${Math.round(seconds / 5) * 5} seconds left`;
  const minutes = Math.round(seconds / 60);
  return `About ${minutes < 100 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")} left`;
}

/** Why a run has no results, or only some. @param {any} run */
export function explanationOf(run) {
  const example = run.error ? `${run.errors > 1 ? ", most often" : ""} with: ${run.error}` : ".";
  const errors = run.errors ? `${counted(run.errors, "call")} failed${example}` : "";
  if (run.status === "failed") return run.stop_reason || errors;
  if (run.status === "cancelled") return "It keeps its answers, and has no report until it is resumed.";
  if (run.status === "interrupted") return "Its process ended before it was done. Its answers are kept, and Resume asks the rest.";
  if (run.status === "partial") return "It was stopped before it was done. Its answers are kept.";
  if (run.status === "success with warning" && !errors) return "Rows of the suite's file were left out, or answers could not be judged.";
  return errors;
}
