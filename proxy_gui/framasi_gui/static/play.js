// The game's one screen: progress, money, the board, the timer, the current choice and the last round.

import { graphBoard } from "./boards/graph.js";
import { matrixBoard } from "./boards/matrix.js";
import { netBoard } from "./boards/net.js";
import { questionBoard } from "./boards/questions.js";
import { fill, h, refresh, set } from "./dom.js";
import { money, percent, plain } from "./format.js";
import { roundLine, roundSummary } from "./rounds.js";
import { isPaid } from "./terms.js";
import { Timer } from "./timer.js";
import { words } from "./words.js";

/** @import {Seat} from "./seat.js" */
/** @import {Board, Choose} from "./types.js" */

const say = words.play;
/** @type {Record<string, (seat: Seat, choose: Choose) => Board>} */
const BOARDS = { graph: graphBoard, matrix: matrixBoard, net: netBoard };

export class PlayScreen {
  #where = h("div", { class: "where" });
  #purse = h("div", { class: "purse" });
  #progress = h("div", { class: "progress", role: "progressbar", "aria-label": say.progress });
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

  /** @param {Choose} choose */
  constructor(choose) {
    this.#choose = choose;
    this.element = h(
      "div",
      { class: "play" },
      h("header", {}, this.#where, this.#purse, this.#progress),
      h("section", { class: "board" }, this.#hint, this.#stage),
      h("section", { class: "turn card" }, this.#timer.element, this.#status),
      h(
        "section",
        { class: "last card", "aria-label": say.lastRound, tabindex: 0 },
        h("h2", { class: "eyebrow" }, say.lastRound),
        this.#last,
      ),
      h("section", { class: "earlier card" }, h("h2", { class: "eyebrow" }, say.earlier), this.#earlier),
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
    const changed = state.block > 1 && state.round === 1;
    set(this.#hint, { "data-notice": changed });
    refresh(this.#hint, changed ? say.newGame(state.rules.title) : this.#board.hint);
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
      seat.objection && h("em", {}, seat.objection),
    );
  }

  /** @param {Seat} seat */
  #updateHeader({ state, block, contract }) {
    const { blocks, threads, title, payment } = contract.terms;
    const context = [
      threads > 1 && say.thread(state.thread, threads),
      blocks.length > 1 && say.game(state.block, blocks.length),
      block.continuation && state.round >= block.rounds && say.goesOn(percent(block.continuation)),
    ].filter(Boolean);
    refresh(
      this.#where,
      h("p", { class: "quiet" }, context.join(" · ") || title),
      h("h1", {}, say.round(state.round, state.rounds)),
    );

    const points = state.balance === null ? say.later : say.points(state.balance);
    const earned = state.money === null ? null : Number(state.money) + Number(contract.money_before);
    const paid = isPaid(payment) && earned !== null;
    refresh(
      this.#purse,
      h("p", { class: "quiet" }, paid ? points : say.earned),
      h(
        "p",
        { class: "amount" },
        paid && h("span", { class: "unseen" }, say.earned),
        paid ? money(earned, payment.currency) : points,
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
      wasHidden && last.block_payoff !== undefined && say.wholeGame(say.points(last.block_payoff, true));
    refresh(
      this.#last,
      last ? roundSummary(last, game) : h("p", { class: "quiet" }, say.noLastRound),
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
  if (!question) {
    return state.next_round_ms === null
      ? ["idle", say.wait, say.nothingToDo]
      : ["idle", say.roundOver, say.nextSoon];
  }
  /** @param {any} action */
  const name = (action) =>
    question.labels && typeof action === "string" ? question.labels[action] : plain(action);
  if (pending) return ["pending", say.sending(name(pending.action)), say.notSaved];
  if (state.continuous)
    return state.rules.kind === "net" ? ["open", say.running, say.stands] : ["open", say.choose, say.anyTime];
  if (choice !== null) return ["saved", say.chosen(name(choice)), mayChoose ? say.mayChange : say.final];
  if (!fallback) return ["open", say.choose, state.remaining_ms === null ? say.noLimit : ""];
  if (fallback.source === "forfeit") return ["open", say.choose, say.fallbackForfeit];
  return [
    "open",
    say.choose,
    fallback.source === "random" ? say.fallbackRandom : say.fallback(name(fallback.action)),
  ];
}
