// The human's proxy: it takes a participant from the terms to the payment, through whatever goes wrong.

import { Banners } from "./banners.js";
import { button } from "./dom.js";
import { betweenScreen, doneScreen } from "./endings.js";
import { plain } from "./format.js";
import { Identity } from "./identity.js";
import { Link } from "./link.js";
import { Match } from "./match.js";
import { PageScreen } from "./pages.js";
import { show, termsScreen, troubleScreen, waitingScreen, welcomeScreen } from "./screens.js";
import { Device } from "./sensors/device.js";
import { ROOT } from "./studies.js";
import { hasWords, say } from "./words.js";

/** @import {Contracted, Done, Ended, Listing, Page, Refusal, State, Terms, Waiting} from "./types.js" */

const RETRY_MS = 700;

export class Visit {
  #link = new Link(new URL("ws", ROOT), {
    opened: () => this.#link.send(this.#identity.hello),
    received: (message) => this.#receive(message),
    lost: () => this.#lose(),
  });
  #participant = "";
  #welcomed = false;
  #over = false;
  #trouble = "";
  #retryTimer = 0;
  /** @type {object | null} The step that has been asked for and not answered. It is always safe to repeat. */
  #request = null;
  /** @type {Contracted | null} */
  #contract = null;
  /** @type {Match | null} */
  #match = null;
  /** @type {PageScreen | null} */
  #page = null;
  /** @type {Ended | null} */
  #ended = null;
  /** A match's result stays until its button is pressed, whatever the server has next. */
  #showsResult = false;
  /** @type {string[]} */
  #lastBots = [];
  #device;
  #entry;
  #demo;
  #identity;
  #storage;
  #banners;

  /**
   * @param {Listing} entry
   * @param {boolean} demo
   */
  constructor(entry, demo) {
    this.#entry = entry;
    this.#demo = demo;
    this.#identity = new Identity(entry);
    this.#storage = this.#identity.storage;
    this.#banners = new Banners(this.#storage.dismissed);
    this.#device = new Device(this.#storage, this.#send, (gesture) => this.#match?.show(gesture));
    addEventListener("pagehide", () => this.#participant && !this.#over && this.#storage.noteLeaving());
    if (this.#storage.token.value && !this.#identity.rejoinToken) this.#connect();
    else this.#showWelcome();
  }

  #showWelcome(objection = "") {
    const { rejoinToken, leftToken, code, needsCode } = this.#identity;
    /** @param {string} token */
    const returnWith = (token) => () => {
      this.#identity.adopt(token);
      this.#connect();
    };
    /** @param {string | null} typed */
    const join = (typed) => {
      if (typed !== null) this.#identity.code = typed;
      this.#connect();
      this.#proceed();
    };
    const back = rejoinToken ?? leftToken;
    const ways = { join: rejoinToken ? null : join, back: back ? returnWith(back) : null };
    // Only a new `hello` can bring another code.
    this.#hangUp();
    show(welcomeScreen(this.#entry.terms, ways, needsCode || objection ? (code ?? "") : null, objection));
  }

  #connect() {
    this.#over = false;
    show(waitingScreen(this.#entry.terms.title, null, false));
    this.#link.open();
  }

  #proceed() {
    this.#ask({ type: "proceed", study: this.#entry.study });
  }

  /** @param {object} request */
  #ask(request) {
    this.#request = { ...request, ref: "step" };
    if (this.#welcomed) this.#link.send(this.#request);
  }

  #lose() {
    this.#welcomed = false;
    this.#trouble = say("trouble.offline");
    this.#update();
  }

  /** @param {HTMLElement} screen */
  #finish(screen) {
    this.#hangUp();
    show(screen);
  }

  #hangUp() {
    this.#link.close();
    this.#over = true;
    this.#welcomed = this.#showsResult = false;
    this.#device.stop();
    this.#request = this.#match = this.#page = null;
  }

  /** @param {any} message */
  #receive(message) {
    /** @type {Record<string, (message: any) => void>} */
    const handlers = {
      welcome: this.#welcome,
      page: this.#showPage,
      ready: this.#getReady,
      waiting: this.#wait,
      contracted: this.#contracted,
      state: this.#see,
      ended: this.#end,
      done: this.#conclude,
      notice: (notice) => this.#banners.notify(notice),
      sensed: (sensed) => this.#device.sensor?.receive(sensed),
      pairing: (pairing) => this.#device.sensor?.receive(pairing),
      error: this.#refused,
    };
    this.#trouble = "";
    if (message.ref === "step" && message.type !== "error") this.#request = null;
    if (message.type in handlers) handlers[message.type].call(this, message);
    else this.#match?.receive(message);
    this.#update();
  }

  /** @param {{participant: string, token: string, status: string}} welcome */
  #welcome({ participant, token, status }) {
    this.#participant = participant;
    this.#welcomed = true;
    this.#storage.handTo(participant);
    this.#identity.adopt(token);
    if (status !== "done") this.#device.resume();
    if (!["new", "reading", "between"].includes(status)) this.#request = null;
    else if (this.#request) this.#link.send(this.#request);
    else if (status === "new") this.#showWelcome();
    else this.#proceed();
  }

  /** @param {Page} page */
  #showPage(page) {
    if (this.#showsResult) return;
    if (this.#page?.id !== page.page) {
      const send = (/** @type {object} */ answer) => this.#ask({ type: "answer", ...answer });
      this.#page = new PageScreen(this.#entry.terms.title, page, this.#storage.draft, send);
      show(this.#page.element);
    }
    if (page.ref) this.#page.mark(page);
  }

  /** @param {{terms: Terms}} ready */
  #getReady({ terms }) {
    if (this.#showsResult) return;
    const start = () => {
      this.#storage.seenTerms.value = terms;
      this.#device.prepare(terms, (device) => {
        show(waitingScreen(terms.title, null, false));
        this.#ask({ type: "contract", study: this.#entry.study, device });
      });
    };
    this.#page = this.#storage.draft.value = null;
    const known = [this.#entry.terms, this.#storage.seenTerms.value].map((seen) => JSON.stringify(seen));
    if (known.includes(JSON.stringify(terms))) start();
    else show(termsScreen(terms, start));
  }

  /** @param {object} message */
  #send = (message) => this.#welcomed && this.#link.send(message);

  /** @param {Waiting | Contracted} place */
  #wait(place) {
    this.#request = this.#match = this.#page = null;
    this.#showsResult = false;
    show(waitingScreen(place.terms.title, place, this.#demo));
  }

  /** @param {Contracted} contract */
  #contracted(contract) {
    this.#contract = contract;
    if (this.#match?.world !== contract.world) this.#wait(contract);
  }

  /** @param {State} state */
  #see(state) {
    if (!this.#contract) return;
    const knownBots = this.#match?.seat.state.bots.length ?? this.#contract.terms.bots.length;
    if (this.#match) this.#match.see(state);
    else {
      this.#match = new Match(
        this.#contract,
        state,
        this.#storage.pending,
        this.#send,
        this.#device.sensor?.element,
      );
      show(this.#match.element);
    }
    if (state.bots) this.#lastBots = state.bots;
    if (state.bots?.length > knownBots) {
      const count = state.bots.length - this.#contract.terms.bots.length;
      this.#banners.notify({ id: `${state.world} ${count}`, text: say("play.program_plays", { count }) }, "");
    }
    if (state.history) this.#match.repeatUnanswered();
  }

  /** @param {Ended} ended */
  #end(ended) {
    // An act that is still unanswered may have counted, and only its `ack` been lost.
    const [act, taken] = [this.#storage.pending.value?.act, ended.last_act];
    const counted = act && taken && taken.turn >= act.turn && plain(taken.action) === plain(act.action);
    if (this.#ended?.world === ended.world && this.#showsResult) return;
    this.#ended = { ...ended, tooLate: act?.world === ended.world && !counted, bots: this.#lastBots };
    this.#match = this.#contract = this.#storage.pending.value = null;
    this.#showsResult = this.#storage.seenResult.value !== ended.world;
    const next = () => {
      this.#storage.seenResult.value = ended.world;
      this.#showsResult = false;
      this.#proceed();
    };
    if (this.#showsResult) show(betweenScreen(this.#entry.terms.title, this.#ended, next));
  }

  /** @param {Done} done */
  #conclude(done) {
    const ended = this.#showsResult ? this.#ended : null;
    const outcome = { done, ended, participant: this.#participant, token: this.#storage.token.value };
    this.#storage.draft.value = null;
    // Nothing is known of someone who declined, so they may come again.
    if (done.reason === "declined" && !this.#ended) this.#storage.token.value = null;
    const startOver = () => {
      this.#identity.code = null;
      this.#startOver();
    };
    this.#finish(
      doneScreen(
        this.#entry.terms,
        outcome,
        this.#demo ? startOver : null,
        this.#identity.needsCode ? startOver : null,
      ),
    );
  }

  /** @param {Refusal} error */
  #refused(error) {
    if (error.code === "unavailable" || error.code === "rate_limited") {
      this.#trouble = error.code === "unavailable" && !error.reason ? say("trouble.unavailable") : "";
      clearTimeout(this.#retryTimer);
      this.#retryTimer = setTimeout(() => this.#retry(), RETRY_MS);
    } else if (error.code === "unknown_token") {
      this.#startOver();
    } else if (error.code === "replaced") {
      const useHere = button(say("trouble.use_here"), () => this.#connect());
      this.#finish(troubleScreen(say("trouble.replaced_title"), say("trouble.replaced"), useHere));
    } else if (error.reason === "wrong_code" || error.reason === "no_code") {
      this.#startOver(say(`trouble.${error.reason}`));
    } else if (error.ref === "step" ? this.#request : !this.#welcomed && !error.ref) {
      const why = say(hasWords(`trouble.${error.reason}`) ? `trouble.${error.reason}` : "trouble.refused");
      const retry = button(say("trouble.retry"), () => location.reload());
      this.#finish(troubleScreen(say("trouble.refused_title"), why, retry));
    } else this.#match?.receive(error);
  }

  #retry() {
    if (!this.#welcomed) return this.#link.send(this.#identity.hello);
    if (this.#request) this.#link.send(this.#request);
    this.#match?.repeatUnanswered();
    this.#link.send({ type: "ping", ref: "ping" });
  }

  #startOver(objection = "") {
    this.#storage.noteBack();
    this.#storage.clear();
    this.#banners.clear();
    this.#contract = this.#ended = null;
    this.#showWelcome(objection);
  }

  #update() {
    const state = this.#match?.seat.state;
    this.#match?.update();
    const pause = state?.held && say(state.paused ? "trouble.paused" : "trouble.held");
    this.#banners.alert(this.#trouble || pause || null);
    const title = this.#entry.terms.title;
    document.title = state ? `${say("play.round", { round: state.round })} · ${title}` : title;
  }
}
