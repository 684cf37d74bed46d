// One world as this participant plays it: its seat, its screen and its chat.

import { Chat } from "./chat.js";
import { deviceOf, wasPressedBefore } from "./input.js";
import { fitsInFrame } from "./link.js";
import { instructionsDialog } from "./pages.js";
import { PlayScreen } from "./play.js";
import { Seat } from "./seat.js";
import { say } from "./words.js";

/** @import {Contracted, State, Unanswered} from "./types.js" */

// How long a gesture must be held in a turn. Where the first choice is final it is longer, and longer still
// for a hand that has not moved since it last chose.
const HOLD_MS = { revisable: 300, final: 800, carriedOver: 2500 };

export class Match {
  /** @type {{gesture: string | null, turn: number, since: number, spent: boolean}} */
  #held = { gesture: null, turn: 0, since: 0, spent: false };
  #screen;
  #chat;
  #send;

  /**
   * @param {Contracted} contract
   * @param {State} state
   * @param {{value: Unanswered | null}} slot Keeps the pending act through a reload.
   * @param {(message: object) => void} send
   * @param {HTMLElement | undefined} sensor
   */
  constructor(contract, state, slot, send, sensor) {
    this.world = contract.world;
    this.seat = new Seat(contract, state, slot);
    this.#send = send;
    this.#chat = contract.terms.chat ? new Chat(contract.world, send) : null;
    const instructions = contract.instructions.length ? instructionsDialog(contract.instructions) : null;
    const extras = [instructions, this.#chat].filter((extra) => extra !== null);
    this.#screen = new PlayScreen((action, event) => this.#choose(action, event), extras, sensor);
    this.element = this.#screen.element;
  }

  /** @param {State} state */
  see(state) {
    this.seat.see(state);
  }

  /** @param {any} message */
  receive(message) {
    if (message.type === "ack") this.seat.acknowledge(message);
    else if (message.type === "chat" || message.ref?.startsWith("chat")) this.#chat?.receive(message);
    else if (message.type === "error") this.seat.refuse(message);
    else if (
      message.type === "pong" &&
      message.remaining_ms !== null &&
      message.turn === this.seat.state.turn
    )
      this.seat.setClock(message.remaining_ms);
  }

  /** Repeating is always safe: an act is acknowledged again or refused as too late, and a line counts once. */
  repeatUnanswered() {
    const act = this.seat.toRepeat();
    if (act) this.#send(act);
    this.#chat?.repeatUnanswered();
  }

  /** @param {string | null} gesture What the camera sees in its latest picture. */
  show(gesture) {
    const { state, pending, mayChoose, block } = this.seat;
    const now = performance.now();
    if (gesture !== this.#held.gesture) this.#held = { gesture, turn: state.turn, since: now, spent: false };
    else if (state.turn !== this.#held.turn) Object.assign(this.#held, { turn: state.turn, since: now });
    const kind = block.timer.close === "deadline" ? "revisable" : this.#held.spent ? "carriedOver" : "final";
    const steady = now - this.#held.since >= HOLD_MS[kind];
    if (
      !gesture ||
      !steady ||
      !mayChoose ||
      !state.question?.options?.includes(gesture) ||
      gesture === (pending?.action ?? state.choice)
    )
      return;
    Object.assign(this.#held, { since: now, spent: true });
    this.#send(this.seat.choose(gesture, "camera"));
    this.update();
  }

  update() {
    this.#screen.update(this.seat);
  }

  /**
   * @param {any} action
   * @param {Event} event
   */
  #choose(action, event) {
    const { seat } = this;
    if (wasPressedBefore(seat.closed.at)) {
      if (seat.closed.couldChoose) seat.object(say("play.too_late"));
    } else if (!seat.mayChoose) return;
    else if (fitsInFrame(action)) this.#send(seat.choose(action, deviceOf(event)));
    else seat.object(say("pages.too_long"));
    this.update();
  }
}
