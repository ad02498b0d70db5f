// What the kernel and the page say to each other.

/**
 * @typedef {object} Card One file, as `Slot.describe` gives it.
 * @property {string} name
 * @property {string[]} facts The format and the counts; empty unless the file was read.
 * @property {string} refusal Why no data set was made.
 * @property {boolean} has_good_rows
 * @property {string[]} problems The first few of `problem_count`, errors first.
 * @property {number} problem_count
 * @property {number} error_count
 *
 * @typedef {{label: string, fraction: number | null}} Progress
 *
 * @typedef {object} State
 * @property {string} tab
 * @property {Record<string, Card>} cards
 * @property {string} caption
 * @property {string} warning
 * @property {Progress | null} progress
 * @property {string} failure
 * @property {number} chunk_bytes
 * @property {number} max_megabytes
 *
 * @typedef {object} Model
 * @property {<K extends keyof State>(name: K) => State[K]} get
 * @property {(event: string, callback: (message: any) => void) => void} on
 * @property {(event: string, callback: (message: any) => void) => void} off
 * @property {(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 *
 * @typedef {(request: object, chunk?: ArrayBuffer) => Promise<{wanted_offset?: number | null}>} Ask
 */

export {};
