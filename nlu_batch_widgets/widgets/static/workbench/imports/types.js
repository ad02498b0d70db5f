/**
 * @typedef {{heading: string, role: string | null, samples: string[]}} Column
 *
 * @typedef {object} PreviewRow
 * @property {[text: string, labels: string[]][]} parts
 * @property {string[]} values The labels that have a value and no words.
 * @property {string} intent
 * @property {string} traits
 * @property {string | null} answer
 * @property {string} methods
 * @property {string | null} [predicted]
 * @property {string | null} [response]
 * @property {string | null} [error]
 *
 * @typedef {object} Cases
 * @property {number} cases
 * @property {number} intents
 * @property {number} labels
 * @property {number} answers
 * @property {boolean} has_blank_intents
 * @property {boolean} can_be_scored
 * @property {PreviewRow[]} preview
 *
 * @typedef {object} Findings What the kernel made of a file.
 * @property {string} format
 * @property {boolean} is_plain Whether it is a table with no vendor's columns.
 * @property {[code: string, title: string][]} encodings Those that it may be read in.
 * @property {boolean} has_results
 * @property {string | null} refusal
 * @property {string | null} reason The choice that may lift the refusal.
 * @property {number} errors
 * @property {number} bad_rows
 * @property {number} warnings
 * @property {Column[]} columns
 * @property {string[]} sheets
 * @property {string | null} sheet
 * @property {Cases | null} suite
 * @property {string} name
 * @property {string} description
 * @property {number} trains The higher, the more evidently it is training data.
 *
 * @typedef {object} Choices What the reader has said of a file.
 * @property {boolean} [results]
 * @property {number | null} [into]
 * @property {Record<string, string | null>} [columns]
 * @property {string | null} [blank_intent]
 * @property {string | null} [encoding]
 * @property {string | null} [sheet]
 */

export {};
