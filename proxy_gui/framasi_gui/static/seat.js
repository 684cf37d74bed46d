// What this participant knows of its world, and the choice that it is trying to make.

import { deviceName } from "./sensors/sensor.js";
import { locale, say } from "./words.js";

/** @import {Act, Contracted, PastRound, Refusal, State, Unanswered} from "./types.js" */

const HISTORY_KEPT = 12;

export class Seat {
  /** @type {PastRound[]} */
  history = [];
  /** Why the latest choice did not count. */
  objection = "";
  /** When the turn or the pause ends, on `performance.now()`, which a wrong system clock does not touch. */
  endsAt = 0;
  /** When the latest turn was seen to close, and whether it still took a choice then. */
  closed = { at: 0, couldChoose: false };
  #askedAt = 0;
  #objectionLasts = 0;
  #slot;

  /**
   * @param {Contracted} contract
   * @param {State} state
   * @param {{value: Unanswered | null}} slot Keeps the pending act through a reload.
   */
  constructor(contract, state, slot) {
    this.contract = contract;
    this.state = state;
    this.#slot = slot;
    // After a reload, it is not known when the question first appeared.
    this.#askedAt = state.history ? NaN : performance.now();
    this.see(state);
  }

  /** The act that has been sent and not yet answered, even if its turn has closed. */
  get unanswered() {
    return this.#slot.value?.act ?? null;
  }

  /** The unanswered act, if it is for the open turn. */
  get pending() {
    const act = this.unanswered;
    return act && this.state.question && act.world === this.state.world && act.turn === this.state.turn
      ? act
      : null;
  }

  get block() {
    return this.contract.terms.blocks[this.state.block - 1];
  }

  get mayChoose() {
    const decided = this.state.choice !== null || this.pending !== null;
    const { question, continuous, rules } = this.state;
    const revisable = continuous ? rules.kind === "net" : this.block.timer.close === "deadline";
    return question !== null && !this.state.paused && (revisable || !decided);
  }

  /** @param {State} state Its rules, seats and bots stand until a later state brings others. */
  see(state) {
    const before = this.state;
    if (state.turn !== before.turn) this.#askedAt = performance.now();
    if (before.question && (!state.question || (state.turn !== before.turn && !before.continuous)))
      this.closed = { at: performance.now(), couldChoose: this.mayChoose };
    if (state.turn > this.#objectionLasts) this.objection = "";
    if (state.history || state.block !== before.block) this.history = state.history ?? [];
    this.state = { ...before, ...state };
    const last = state.last;
    if (last?.block === state.block && last.round > (this.history.at(-1)?.round ?? 0))
      this.history.push(last);
    this.history = this.history.slice(-HISTORY_KEPT);
    this.setClock(state.remaining_ms ?? state.next_round_ms ?? 0);
  }

  /** @param {number} remainingMs */
  setClock(remainingMs) {
    this.endsAt = performance.now() + remainingMs;
  }

  /**
   * Make the act for a choice, and remember it until it is answered.
   * @param {any} action
   * @param {string} device
   * @returns {Act}
   */
  choose(action, device) {
    const { world, turn } = this.state;
    const client_ms = Number.isNaN(this.#askedAt) ? null : Math.round(performance.now() - this.#askedAt);
    const ref = `act ${Math.random().toString(36).slice(2)}`;
    const replaces = [...new Set([JSON.stringify(this.state.choice), ...this.#ownChoices])];
    this.objection = "";
    this.#slot.value = { act: { type: "act", world, turn, action, device, client_ms, ref }, replaces };
    return this.#slot.value.act;
  }

  /** Give the unanswered act, unless another tab has chosen since: an old click must not erase a new one. */
  toRepeat() {
    const { choice } = this.state;
    if (this.pending && choice !== null && !this.#ownChoices.includes(JSON.stringify(choice)))
      this.#slot.value = null;
    return this.unanswered;
  }

  /** While an act is pending, any of these may be the choice in force through this tab's doing. */
  get #ownChoices() {
    const kept = this.pending && this.#slot.value;
    return kept ? [...kept.replaces, JSON.stringify(kept.act.action)] : [];
  }

  /** @param {{world: string, turn: number, action: any, ref: string}} ack */
  acknowledge(ack) {
    if (ack.ref === this.unanswered?.ref) this.#slot.value = null;
    if (ack.world === this.state.world && ack.turn === this.state.turn && this.state.question) {
      [this.state.choice, this.objection] = [ack.action, ""];
    }
  }

  /** @param {Refusal} error */
  refuse(error) {
    const act = this.unanswered;
    if (!act || error.ref !== act.ref) return;
    this.#slot.value = null;
    if (act.world !== this.state.world) return;
    this.object(objectionTo(error, this.state, this.contract.terms.devices[this.contract.seat] ?? "mouse"));
  }

  /** @param {string} objection It is shown until the next choice or the next turn. */
  object(objection) {
    this.objection = objection;
    this.#objectionLasts = this.state.turn;
  }
}

/**
 * The server's own sentences are English. Those of a form's check are the game's, in its author's language.
 * @param {Refusal} error
 * @param {State} state
 * @param {string} required The seat's device.
 */
function objectionTo({ code, message, reason }, { question }, required) {
  if (reason === "wrong_device") return say("sensor.wrong_device", { device: deviceName(required) });
  if (code === "stale_turn") return say("play.too_late");
  if (code === "already_acted") return say("play.already_chosen");
  return locale().startsWith("en") || question?.checked ? message : say("play.not_allowed");
}
