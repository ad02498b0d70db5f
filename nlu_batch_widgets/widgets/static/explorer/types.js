/**
 * The boundary with Python, in one place. scene.py makes the parts and messages.py reads the requests.
 *
 * @typedef {[left: number, right: number, bottom: number, top: number]} Box
 * @typedef {{box?: Box, pair?: [string, string], case?: number, bin?: number, leaked?: true}} Pick
 * @typedef {object} Choice
 * @property {number | null} threshold
 * @property {string | null} intent
 * @property {string | null} entity
 * @property {string | null} method
 * @property {[method: string, score: number][]} pass_scores
 * @property {string} section
 * @property {Pick | null} pick
 * @property {string} search
 * @property {string} order
 * @property {number} page
 * @property {string} tab
 * @property {Box} window
 * @property {[column: string, value: string][]} where
 * @property {string | null} group_by
 * @property {string} group_search
 * @typedef {Partial<Choice> & {pass_score?: [method: string, score: number | null]}} Changes
 *
 * @typedef {{name: string, title: string, graded: boolean, adjustable: boolean}} Method
 * @typedef {object} MethodTally The Answers tab's panel has one under each method's name.
 * @property {number} passed
 * @property {number} failed
 * @property {number} invalid
 * @property {number} errors
 * @property {number | null} pass_rate
 * @property {number | null} pass_score Null unless all its cases have the same one.
 * @property {{low: number, high: number, passed: number, failed: number}[]} bins
 *
 * @typedef {object} About
 * @property {string} suite
 * @property {string} description
 * @property {string} target
 * @property {string} size
 * @property {string} status
 * @property {string} unfinished Why the figures are not those of a whole run, or "".
 * @property {[title: string, value: string][]} facts
 * @property {string} notes
 * @property {string} unit What a case is called: an utterance or a question.
 * @property {string[]} tabs
 * @property {Method[]} methods
 * @property {string} counting
 * @property {[number, number] | null} confidences
 * @property {string} scale
 * @property {string[]} columns The suite's extra columns.
 * @property {boolean} correctable
 * @property {boolean} training Whether the bot's training data is known.
 * @property {number} problemCount
 * @property {string[]} problems
 *
 * @typedef {{name: string, value: string, interval?: string, notes: string[], section: string | null}} Figure
 * @typedef {[name: string, right: number, tested: number]} Tally
 * @typedef {{cases: number, all: [number, number], intent: Tally[], entity: Tally[]}} Filters
 *
 * @typedef {[text: string, verdict: string, note: string]} Tag
 * @typedef {{text: string, lines: (string | null)[], tags: Tag[]}} Piece
 * @typedef {object} Row
 * @property {number} case
 * @property {Piece[]} pieces
 * @property {Tag[]} chips
 * @property {string | null} expected
 * @property {string | null} predicted
 * @property {string[]} traits
 * @property {number | null} confidence
 * @property {string} outcome
 * @property {string} result
 * @property {string} why
 * @property {[number, number][]} spots
 * @property {Answer} [answer] Where the table has the columns for answers.
 * @property {Offer} [offer] Where labels can be corrected.
 *
 * @typedef {{id: string, parts: string[]}} Offer The case, and what of the bot's reply differs from its labels.
 * @typedef {{id: string, accept: string | null, text: string, expected: string | null, predicted: string | null}} Correction
 *   The detail of an `nbw-correct` event. With nothing to accept, the reader wants to choose an intent.
 *
 * @typedef {{title: string, state: string, score: string | null, pass_score: string | null, reason: string, judge: string | null}} Check
 * @typedef {object} Answer
 * @property {[text: string, differs: boolean][] | null} expected
 * @property {[text: string, differs: boolean][] | null} actual
 * @property {string | null} error
 * @property {string[]} keywords
 * @property {string[]} expected_capabilities
 * @property {string[] | null} capabilities Null if the target can't tell.
 * @property {[number: number, of: number] | null} turn
 * @property {Check[]} checks
 *
 * @typedef {{number: number, question: string, answer: string | null, result: string, current: boolean}} Turn
 * @typedef {object} AnswerDetails
 * @property {Turn[]} conversation
 * @property {[name: string, state: string, note: string][]} capabilities
 * @property {[title: string, text: string][]} passages
 *
 * @typedef {{place: number, intent: string, confidence: number | null, expected: boolean}} Rank
 * @typedef {[verdict: string, outcome: string, label: string | null, found: string | null]} Pairing
 * @typedef {Row & {whole: Piece[] | null, ranking: Rank[], entities: Pairing[], facts: string[][], more?: AnswerDetails}} Details
 *
 * @typedef {[text: string, similarity: number | null]} Example
 * @typedef {object} Step A piece of advice on what to train.
 * @property {"intent" | "entity"} kind
 * @property {string} name
 * @property {number} mistakes
 * @property {number} tested
 * @property {number} trained
 * @property {string | null} taken_for
 * @property {string} action
 * @property {string} advice
 * @property {string} text A telling mistake.
 * @property {Example[]} nearest
 *
 * @typedef {object} Table
 * @property {"intents" | "answers"} layout
 * @property {string} title
 * @property {string} size
 * @property {number} total
 * @property {Record<string, number>} groups
 * @property {number} page
 * @property {number} pages
 * @property {number} first
 * @property {Row[]} rows
 *
 * @typedef {object} State A part keeps its identity until its content changes.
 * @property {About} about
 * @property {Choice} choice
 * @property {Figure[]} figures
 * @property {Filters} filters
 * @property {Table} table
 * @property {any} panel What the open tab shows. Each tab declares its own type.
 * @property {DataView} marks
 * @property {Record<string, object>} specs
 *
 * @typedef {object} Model The part of anywidget's model that is used here.
 * @property {(name: string) => any} get
 * @property {(event: string, listener: (...values: any[]) => void) => void} on
 * @property {(message: object) => void} send
 *
 * @typedef {object} Part A piece of the screen.
 * @property {HTMLElement} element
 * @property {(state: State) => void | Promise<void>} show
 * @property {(spots: [number, number][]) => void} [light]
 */
export {};
