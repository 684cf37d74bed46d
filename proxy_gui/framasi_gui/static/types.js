// The shapes of the protocol's messages, for the type checker. docs/protocol.md gives their meaning.

/**
 * @typedef {{seconds: number | null, close: string, on_timeout: string, pause: number}} Timer
 * @typedef {{win: string, draw: string, loss: string}} Prizes
 * @typedef {{currency: string | null, show_up: string, per_point: string, per_round: Prizes,
 *   per_thread: Prizes, pay: string, minimum: string, round_up_to: string | null}} Payment
 * @typedef {number | Record<string, number>} Chance
 * @typedef {{kind: string, rounds: number, continuation: number | null, seconds: number | null, feedback: string, timer: Timer,
 *   noise: {act: Chance, observe: Chance} | null}} Block
 * @typedef {{title: string, threads: number, seats: string[], bots: string[], timer: Timer,
 *   blocks: Block[], payment: Payment, part: number, first_thread: number, threads_in_all: number,
 *   matching: string, chat: boolean, devices: Record<string, string>, gestures: string[]}} Terms
 * @typedef {Terms | {title: string, payment: {currency: string | null, show_up: string} | null}} PublicTerms
 * @typedef {{study: string, terms: PublicTerms, open: boolean, codes: boolean, label_from: string}} Listing
 * @typedef {{studies: Listing[], demo: boolean, camera: boolean}} Studies
 * @typedef {{language: string, words: Record<string, string | Record<string, string>>,
 *   games: Record<string, string>}} Catalogue
 *
 * @typedef {{kind: string, name: string, default: any, html?: string, options: string[],
 *   labels?: Record<string, string>, low: number, high: number, step: number, snap: boolean,
 *   max_length: number, fields: Record<string, Question>, checked?: boolean, optional?: boolean,
 *   bounded?: boolean}} Question
 * @typedef {{kind: string, title?: string, actions: any, beats: Record<string, string[]>, payoffs: any,
 *   html: string, svg: string | null}} Rules
 * @typedef {{kind: string, bots: string[]}} Game
 * @typedef {{seat: string, question: string, action: any, counted?: any, intended?: any, source?: string}} Move
 * @typedef {{block: number, round: number, seat: string, actions: Record<string, any>, moves: Move[],
 *   payoff: number | null, block_payoff?: number, result: string | null,
 *   shown: Record<string, any>}} PastRound
 *
 * @typedef {{title: string | null, html: string}} Instructions
 * @typedef {Instructions & {page: string, kind: "consent" | "instructions" | "quiz" | "survey", items: Question[],
 *   attempt: number, faults: Record<string, string>, hints: Record<string, string>,
 *   instructions: Instructions[], ref?: string}} Page
 * @typedef {{thread: number, terms: Terms, remaining_ms: number | null, missing: number | null,
 *   paused: boolean, in_cohort: boolean, sitting_out: boolean}} Waiting
 * @typedef {{world: string, seat: string, thread: number, terms: Terms, money_before: string | null,
 *   remaining_ms: number | null, paused: boolean, instructions: Instructions[]}} Contracted
 * @typedef {{world: string, seat: string, thread: number, block: number, round: number,
 *   rounds: number | null, turn: number, question: Question | null, choice: any,
 *   fallback: {source: string, action: any} | null, remaining_ms: number | null,
 *   next_round_ms: number | null, held: boolean, paused: boolean, continuous: boolean, shown: Record<string, any>, moves: Move[],
 *   last: PastRound | null, balance: number | null, money: string | null, rules: Rules, seats: string[],
 *   bots: string[], history?: PastRound[]}} State
 * @typedef {{world: string, reason: string, last: PastRound | null, balance: number, result: string | null,
 *   money: string | null, threads_left: number, thread: number, terms: Terms | null, tooLate?: boolean,
 *   last_act: {turn: number, action: any} | null, bots?: string[]}} Ended
 * @typedef {{status: string, reason: string | null, money: string, currency: string | null,
 *   parts: Record<string, string>, draws: {thread?: number, round?: number}[], sat_out: number[],
 *   completion_url: string | null}} Done
 * @typedef {{code: string, message: string, reason?: string, ref?: string}} Refusal
 * @typedef {{type: "act", world: string, turn: number, action: any, device: string, client_ms: number | null,
 *   ref: string}} Act
 * @typedef {{act: Act, replaces: string[]}} Unanswered With the choices that it may overwrite, as JSON.
 */

/**
 * What draws a game and takes its input.
 * @typedef {{element: HTMLElement, hint: string, update: (seat: import("./seat.js").Seat) => void}} Board
 * @typedef {(action: any, event: Event) => void} Choose
 */

export {};
