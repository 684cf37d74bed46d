// The game's one screen: progress, money, the board, the timer, the current choice and the last round.

import { graphBoard } from "./boards/graph.js";
import { matrixBoard } from "./boards/matrix.js";
import { netBoard } from "./boards/net.js";
import { questionBoard } from "./boards/questions.js";
import { fill, h, refresh, set } from "./dom.js";
import { money, percent, plain, points } from "./format.js";
import { roundLine, roundSummary } from "./rounds.js";
import { isPaid } from "./terms.js";
import { Timer } from "./timer.js";
import { say, translated } from "./words.js";

/** @import {Seat} from "./seat.js" */
/** @import {Board, Choose} from "./types.js" */

/** @type {Record<string, (seat: Seat, choose: Choose) => Board>} */
const BOARDS = { graph: graphBoard, matrix: matrixBoard, net: netBoard };

export class PlayScreen {
  #where = h("div");
  #purse = h("div", { class: "purse" });
  #progress = h("div", { class: "progress", role: "progressbar", "aria-label": say("play.progress") });
  #hint = h("p", { class: "hint", role: "status" });
  #stage = h("div", { class: "stage" });
  #last = h("div", { "aria-live": "polite", "aria-atomic": true });
  #earlier = h("ol");
  #status = h("div", { class: "status", role: "status" });
  #timer = new Timer();
  /** @type {Board | null} */
  #board = null;
  #boardFor = 0;
  #choose;

  /**
   * @param {Choose} choose
   * @param {{element: HTMLElement, opener: HTMLElement}[]} extras The chat and the instructions.
   * @param {HTMLElement | undefined} sensor
   */
  constructor(choose, extras, sensor) {
    const tools = h("div", { class: "tools" }, ...extras.map(({ opener }) => opener));
    this.#choose = choose;
    this.element = h(
      "div",
      { class: "play" },
      h("header", {}, this.#where, tools, this.#purse, this.#progress),
      h("section", { class: "board" }, sensor, this.#hint, this.#stage),
      h("section", { class: "turn card" }, this.#timer.element, this.#status),
      h(
        "section",
        { class: "last card", "aria-label": say("play.last_round"), tabindex: 0 },
        h("h2", { class: "eyebrow" }, say("play.last_round")),
        this.#last,
      ),
      h(
        "section",
        { class: "earlier card" },
        h("h2", { class: "eyebrow" }, say("play.earlier")),
        this.#earlier,
      ),
      ...extras.map(({ element }) => element),
    );
  }

  /** @param {Seat} seat */
  update(seat) {
    const { state } = seat;
    if (!this.#board || this.#boardFor !== state.block) {
      this.#board = (BOARDS[state.rules.kind] ?? questionBoard)(seat, this.#choose);
      this.#boardFor = state.block;
      set(this.element, { "data-kind": state.rules.kind });
      fill(this.#stage, this.#board.element);
    }
    const { title } = state.rules;
    const changed = state.block > 1 && state.round === 1;
    set(this.#hint, { "data-notice": changed });
    refresh(
      this.#hint,
      changed
        ? title
          ? say("play.new_game_titled", { title: translated(title) })
          : say("play.new_game")
        : this.#board.hint,
    );
    this.#board.update(seat);
    this.#timer.update(seat);
    this.#updateHeader(seat);
    this.#updateRounds(seat);
    const [kind, headline, detail] = statusOf(seat);
    set(this.#status, { "data-state": kind });
    refresh(
      this.#status,
      h("strong", {}, headline),
      h("span", {}, detail),
      seat.objection && h("p", { class: "objection" }, seat.objection),
    );
  }

  /** @param {Seat} seat */
  #updateHeader({ state, block, contract }) {
    const { blocks, threads_in_all: threads, title, payment } = contract.terms;
    const context = [
      threads > 1 && say("play.match", { match: state.thread, of: threads }),
      blocks.length > 1 && say("play.game", { game: state.block, of: blocks.length }),
      block.continuation &&
        state.round >= block.rounds &&
        say("play.goes_on", { chance: percent(block.continuation) }),
    ].filter(Boolean);
    refresh(
      this.#where,
      h("p", { class: "quiet" }, context.join(" · ") || title),
      h(
        "h1",
        {},
        say(state.rounds ? "play.round_of" : "play.round", { round: state.round, of: state.rounds ?? 0 }),
      ),
    );

    const score = state.balance === null ? say("play.later") : points(state.balance);
    const earned = state.money === null ? null : Number(state.money) + Number(contract.money_before);
    const paid = isPaid(payment) && earned !== null;
    refresh(
      this.#purse,
      h("p", { class: "quiet" }, paid ? score : say("play.earned")),
      h(
        "p",
        { class: "amount" },
        paid && h("span", { class: "unseen" }, say("play.earned")),
        paid ? money(earned, payment.currency) : score,
      ),
    );

    // A block of unknown length fills by the chance of having got this far, so the bar gives nothing away.
    const sizes = blocks.map(
      ({ rounds, continuation }) => rounds + (continuation ?? 0) / (1 - (continuation ?? 0)),
    );
    const played = state.round - (state.next_round_ms === null ? 1 : 0);
    const size = sizes[state.block - 1];
    const share = block.continuation
      ? played / Math.max(size, played + size - block.rounds + 1)
      : played / size;
    const shares = blocks.map((_, index) =>
      index + 1 === state.block ? share : Number(index + 1 < state.block),
    );
    if (!this.#progress.childElementCount) fill(this.#progress, ...blocks.map(() => h("span")));
    shares.forEach((done, index) => {
      const { style } = /** @type {HTMLElement} */ (this.#progress.children[index]);
      style.flexGrow = String(sizes[index]);
      style.setProperty("--done", String(done));
    });
    const total = sizes.reduce((sum, each) => sum + each, 0);
    const done = shares.reduce((sum, each, index) => sum + each * sizes[index], 0);
    set(this.#progress, { "aria-valuenow": Math.round((100 * done) / total) });
  }

  /** @param {Seat} seat */
  #updateRounds({ state, history, contract }) {
    const { last, bots } = state;
    const game = { kind: contract.terms.blocks[(last ?? state).block - 1].kind, bots };
    const wasHidden = last && contract.terms.blocks[last.block - 1].feedback !== "round";
    const total =
      wasHidden &&
      last.block_payoff !== undefined &&
      say("play.whole_game", { points: points(last.block_payoff, true) });
    refresh(
      this.#last,
      last ? roundSummary(last, game) : h("p", { class: "quiet" }, say("play.no_last_round")),
      total && h("p", {}, total),
    );
    refresh(
      this.#earlier,
      ...history
        .slice(0, -1)
        .reverse()
        .map((past) => roundLine(past, game)),
    );
  }
}

/**
 * @param {Seat} seat
 * @returns {[string, string, string]} The turn's state, a headline and a detail.
 */
function statusOf({ state, pending, mayChoose }) {
  const { question, choice, fallback } = state;
  if (state.paused) return ["idle", say("play.paused"), say("play.paused_detail")];
  if (!question) {
    return state.next_round_ms === null
      ? ["idle", say("play.wait"), say("play.nothing_to_do")]
      : ["idle", say("play.round_over"), say("play.next_soon")];
  }
  /** @param {any} action */
  const name = (action) =>
    plain(question.labels && typeof action === "string" ? question.labels[action] : action);
  if (pending)
    return ["pending", say("play.sending", { action: name(pending.action) }), say("play.not_saved")];
  if (state.continuous)
    return state.rules.kind === "net"
      ? ["open", say("play.running"), say("play.stands")]
      : ["open", say("play.choose"), say("play.any_time")];
  if (choice !== null)
    return [
      "saved",
      say("play.chosen", { action: name(choice) }),
      mayChoose ? say("play.may_change") : say("play.final"),
    ];
  if (!fallback) return ["open", say("play.choose"), state.remaining_ms === null ? say("play.no_limit") : ""];
  if (fallback.source === "forfeit") return ["open", say("play.choose"), say("play.fallback_forfeit")];
  return [
    "open",
    say("play.choose"),
    fallback.source === "random"
      ? say("play.fallback_random")
      : say("play.fallback", { action: name(fallback.action) }),
  ];
}
