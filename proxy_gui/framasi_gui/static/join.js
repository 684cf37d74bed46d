// The human's proxy: it takes a participant from the terms to the payment, through whatever goes wrong.

import { button, byId, fill, refresh } from "./dom.js";
import { plain } from "./format.js";
import { deviceOf, isEcho } from "./input.js";
import { Link } from "./link.js";
import { PlayScreen } from "./play.js";
import { betweenScreen, doneScreen, termsScreen, troubleScreen, waitingScreen } from "./screens.js";
import { Seat } from "./seat.js";
import { Storage } from "./storage.js";
import { ROOT, fetchStudies } from "./studies.js";
import { words } from "./words.js";

/** @import {Contracted, Ended, Game, State, Terms} from "./types.js" */

const RETRY_MS = 700;
const say = words.trouble;

/** @param {HTMLElement} screen */
function show(screen) {
  fill(byId("main"), screen);
  screen.querySelector("h1")?.focus();
}

class Visit {
  #label = new URLSearchParams(location.search).get("label")?.trim() || null;
  #storage = new Storage(this.#label);
  #link = new Link(new URL("ws", ROOT), {
    opened: () => this.#greet(),
    received: (message) => this.#receive(message),
    lost: () => this.#lose(),
  });
  #participant = "";
  #welcomed = false;
  #wantsSeat = false;
  #over = false;
  #trouble = "";
  #retryTimer = 0;
  /** @type {Contracted | null} */
  #contract = null;
  /** @type {Ended | null} */
  #ended = null;
  /** @type {{seat: Seat, screen: PlayScreen} | null} */
  #playing = null;
  #lastGame = /** @type {Game} */ ({ kind: "", bots: [] });
  #study;
  #terms;
  #demo;

  /**
   * @param {string} study
   * @param {Terms} terms
   * @param {boolean} demo
   */
  constructor(study, terms, demo) {
    this.#study = study;
    this.#terms = terms;
    this.#demo = demo;
    addEventListener(
      "pagehide",
      () => (this.#contract || this.#ended) && !this.#over && this.#storage.noteLeaving(),
    );
    if (this.#storage.token.value) this.#connect();
    else this.#showTerms();
  }

  #showTerms() {
    const left = this.#label ? null : this.#storage.leftToken;
    const returnToSeat = () => {
      this.#storage.token.value = left;
      this.#connect();
    };
    show(termsScreen(this.#terms, () => this.#askForSeat(), left ? returnToSeat : null));
  }

  #connect() {
    this.#over = false;
    show(waitingScreen(this.#terms, { seated: false, demo: this.#demo }));
    this.#link.open();
  }

  #askForSeat() {
    this.#wantsSeat = true;
    this.#connect();
    this.#sendUnanswered();
  }

  #greet() {
    this.#link.send({
      type: "hello",
      protocol: 1,
      kind: "human",
      label: this.#label,
      token: this.#storage.token.value,
    });
  }

  #sendUnanswered() {
    const act = this.#playing?.seat.unanswered;
    if (this.#welcomed && act) this.#link.send(act);
    if (this.#welcomed && this.#wantsSeat)
      this.#link.send({ type: "contract", study: this.#study, ref: "contract" });
  }

  #lose() {
    this.#welcomed = false;
    this.#trouble = say.offline;
    this.#update();
  }

  /** @param {HTMLElement} screen */
  #finish(screen) {
    this.#link.close();
    this.#over = true;
    this.#welcomed = this.#wantsSeat = false;
    this.#playing = null;
    show(screen);
  }

  /** @param {any} message */
  #receive(message) {
    const seat = this.#playing?.seat;
    this.#trouble = "";
    switch (message.type) {
      case "welcome":
        this.#welcome(message);
        break;
      case "contracted":
        this.#contracted(message);
        break;
      case "state":
        this.#see(message);
        break;
      case "ack":
        seat?.acknowledge(message);
        break;
      case "pong":
        if (message.remaining_ms !== null && message.turn === seat?.state.turn)
          seat?.setClock(message.remaining_ms);
        break;
      case "ended":
        this.#end(message);
        break;
      case "done": {
        const outcome = { done: message, ended: this.#ended, participant: this.#participant };
        this.#finish(
          doneScreen(this.#terms, outcome, this.#lastGame, this.#demo ? () => this.#startOver() : null),
        );
        break;
      }
      case "error":
        this.#refused(message);
    }
    this.#update();
  }

  /** @param {{participant: string, token: string, status: string}} welcome */
  #welcome({ participant, token, status }) {
    this.#participant = participant;
    this.#welcomed = true;
    this.#storage.token.value = token;
    this.#storage.noteBack();
    if (status !== "new" && status !== "between") this.#wantsSeat = false;
    else if (this.#wantsSeat) this.#sendUnanswered();
    else if (status === "new") this.#showTerms();
  }

  /** @param {Contracted} contract */
  #contracted(contract) {
    this.#wantsSeat = false;
    this.#contract = contract;
    this.#terms = contract.terms;
    if (this.#playing?.seat.state.world === contract.world) return;
    this.#playing = null;
    show(waitingScreen(this.#terms, { seated: true, demo: this.#demo }));
  }

  /** @param {State} state */
  #see(state) {
    if (this.#playing) this.#playing.seat.see(state);
    else if (this.#contract) {
      const screen = new PlayScreen((action, event) => this.#choose(action, event));
      this.#playing = { seat: new Seat(this.#contract, state, this.#storage.pending), screen };
      show(screen.element);
    }
    if (state.bots) this.#lastGame.bots = state.bots;
    // A resume. Repeating an act is always safe: it is acknowledged again, or refused as too late.
    if (state.history) this.#sendUnanswered();
  }

  /** @param {Ended} ended */
  #end(ended) {
    // An act that is still unanswered counted only if it is the final round's own move.
    const [act, own] = [this.#storage.pending.value, ended.last?.moves.filter((move) => move.source).at(-1)];
    const counted =
      own?.source === "chosen" && plain(own.intended ?? own.counted) === plain(act?.action ?? null);
    this.#lastGame.kind = this.#terms.blocks[(ended.last?.block ?? 1) - 1]?.kind ?? "";
    ended = this.#ended = { ...ended, tooLate: act?.world === ended.world && !counted };
    this.#playing = this.#contract = this.#storage.pending.value = null;
    if (ended.threads_left && !this.#wantsSeat) {
      show(betweenScreen(this.#terms, ended, this.#lastGame, () => this.#askForSeat()));
    }
  }

  /** @param {{code: string, message: string, ref: string}} error */
  #refused(error) {
    if (error.code === "unavailable" || error.code === "rate_limited") {
      this.#trouble = error.code === "unavailable" ? say.unavailable : "";
      clearTimeout(this.#retryTimer);
      this.#retryTimer = setTimeout(() => this.#retry(), RETRY_MS);
    } else if (error.code === "unknown_token") {
      this.#startOver();
    } else if (error.code === "replaced") {
      this.#finish(
        troubleScreen(
          say.replacedTitle,
          say.replaced,
          button(say.useHere, () => this.#connect()),
        ),
      );
    } else if (error.ref?.startsWith("act")) {
      this.#playing?.seat.refuse(error);
    } else if (error.ref === "contract" ? this.#wantsSeat : !this.#welcomed && error.ref !== "ping") {
      this.#finish(
        troubleScreen(
          say.refusedTitle,
          error.message,
          button(say.retry, () => location.reload()),
        ),
      );
    }
  }

  #retry() {
    if (!this.#welcomed) return this.#greet();
    this.#sendUnanswered();
    this.#link.send({ type: "ping", ref: "ping" });
  }

  #startOver() {
    this.#link.close();
    this.#storage.noteBack();
    this.#welcomed = false;
    this.#playing = this.#contract = this.#ended = this.#storage.token.value = null;
    this.#showTerms();
  }

  /**
   * @param {any} action
   * @param {Event} event
   */
  #choose(action, event) {
    const seat = this.#playing?.seat;
    if (isEcho(event) || !seat?.mayChoose) return;
    const act = seat.choose(action, deviceOf(event));
    if (this.#welcomed) this.#link.send(act);
    this.#update();
  }

  #update() {
    const seat = this.#playing?.seat;
    if (seat) this.#playing?.screen.update(seat);
    refresh(byId("alert"), this.#trouble || (seat?.state.held ? say.held : null));
    document.title = seat
      ? `${words.play.round(seat.state.round, null)} · ${this.#terms.title}`
      : this.#terms.title;
  }
}

const name = decodeURIComponent(location.pathname.split("/").at(-1) ?? "");
const { studies, demo } = await fetchStudies();
const entry = studies.find(({ study }) => study === name);
document.title = entry?.terms.title ?? say.unknownTitle;
if (entry) new Visit(name, entry.terms, demo);
else show(troubleScreen(say.unknownTitle, say.unknown));
