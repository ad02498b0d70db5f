/**
 * @typedef {{text: string, intent: string | null, count: number}} Question
 * @typedef {{targets: string[], recall_only: string, bots_own: string, semantic: boolean}} Offers
 *
 * @typedef {object} Log
 * @property {number} turns
 * @property {number} distinct
 * @property {number | null} successful
 * @property {string | null} rule
 * @property {string} masking
 * @property {string[]} notes
 * @property {[value: string, counts: boolean][]} outcomes
 * @property {boolean} has_intents
 * @property {string[]} problems
 * @property {number} unlisted
 * @property {{cases: number, preview: Question[], notes: string[]}} offer The suite of successful utterances.
 *
 * @typedef {object} Reading What the kernel made of a log.
 * @property {string | null} refusal
 * @property {import("../imports/types.js").Column[]} columns
 * @property {[value: string, isUser: boolean][]} speakers
 * @property {string[]} sheets
 * @property {[code: string, title: string][]} encodings
 * @property {Log | null} log
 *
 * @typedef {object} Choices What the reader has said of a log.
 * @property {Record<string, string | null>} [columns]
 * @property {string[] | null} [users]
 * @property {string[] | null} [successes]
 * @property {number | null} [min_confidence]
 * @property {boolean} [mask]
 * @property {string | null} [encoding]
 * @property {string | null} [sheet]
 *
 * @typedef {object} Theme
 * @property {number} theme
 * @property {string} name
 * @property {number} size
 * @property {number} distinct
 * @property {number | null} success_rate
 * @property {string | null} intent
 * @property {string[]} examples
 */

export {};
