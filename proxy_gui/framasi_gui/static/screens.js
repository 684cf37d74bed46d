// The screens around the game: terms, waiting room, results, payment and trouble.

import { button, h } from "./dom.js";
import { money, number } from "./format.js";
import { roundSummary } from "./rounds.js";
import { ROOT } from "./studies.js";
import { describeTerms, isPaid } from "./terms.js";
import { words } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Done, Ended, Game, Terms} from "./types.js" */

/**
 * @param {string} above
 * @param {string} title
 * @param {Child[]} children
 */
function page(above, title, ...children) {
  const heading = h("h1", { tabindex: -1 }, title);
  return h("div", { class: "page" }, h("p", { class: "eyebrow" }, above), heading, ...children);
}

/** @param {[string, string][]} rows */
function figures(rows) {
  return h(
    "dl",
    { class: "figures" },
    ...rows.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * @param {Terms} terms
 * @param {() => void} join
 * @param {(() => void) | null} returnToSeat
 */
export function termsScreen(terms, join, returnToSeat) {
  const sections = describeTerms(terms).map(([heading, sentences]) =>
    h("div", {}, h("dt", {}, heading), h("dd", {}, sentences.join(" "))),
  );
  return page(
    words.terms.lead,
    terms.title,
    h("dl", { class: "card terms" }, ...sections),
    h(
      "div",
      { class: "actions" },
      button(words.terms.join, join),
      returnToSeat && button(words.terms.returnTo, returnToSeat, "secondary"),
    ),
  );
}

/**
 * @param {Terms} terms
 * @param {{seated: boolean, demo: boolean}} how
 */
export function waitingScreen(terms, { seated, demo }) {
  const say = words.waiting;
  const secondTab = h(
    "a",
    { class: "button secondary", href: location.href, target: "_blank", rel: "noopener" },
    say.secondTab,
  );
  return page(
    terms.title,
    seated ? say.title : say.connecting,
    h("div", { class: "dots" }, h("span"), h("span"), h("span")),
    seated && h("p", { class: "lead" }, say.text),
    seated && demo && h("div", { class: "actions" }, secondTab),
  );
}

/**
 * @param {Terms} terms
 * @param {Ended} ended
 * @param {Game} game
 */
function threadCard({ payment }, ended, game) {
  const say = words.ending;
  /** @type {[string, string][]} */
  const rows = [[say.points, number(ended.balance)]];
  if (ended.money !== null && isPaid(payment)) rows.push([say.money, money(ended.money, payment.currency)]);
  return h(
    "section",
    { class: "card" },
    ended.result && h("h2", {}, say.results[ended.result]),
    ended.reason in say.reasons && h("p", {}, say.reasons[ended.reason]),
    ended.tooLate && h("p", { class: "objection" }, words.play.tooLate),
    figures(rows),
    ended.last &&
      h(
        "div",
        { class: "final-round" },
        h("h2", { class: "eyebrow" }, words.play.lastRound),
        roundSummary(ended.last, game),
      ),
  );
}

/**
 * @param {Terms} terms
 * @param {Ended} ended
 * @param {Game} game
 * @param {() => void} next
 */
export function betweenScreen(terms, ended, game, next) {
  return page(
    terms.title,
    words.ending.over(terms.threads - ended.threads_left, terms.threads),
    threadCard(terms, ended, game),
    h("div", { class: "actions" }, button(words.ending.next, next)),
  );
}

/**
 * @param {Terms} terms
 * @param {{done: Done, ended: Ended | null, participant: string}} outcome
 * @param {Game} game
 * @param {(() => void) | null} playAgain Only in the demo.
 */
export function doneScreen(terms, { done, ended, participant }, game, playAgain) {
  const say = words.ending;
  const { currency } = terms.payment;
  const parts = Object.entries(done.parts).filter(([, amount]) => Number(amount));
  return page(
    terms.title,
    say.farewells[done.status],
    isPaid(terms.payment) &&
      h(
        "section",
        { class: "card payment" },
        h("h2", { class: "eyebrow" }, say.payment),
        h("p", { class: "total" }, money(done.money, currency)),
        parts.length > 1 &&
          figures(parts.map(([part, amount]) => [say.parts[part], money(amount, currency)])),
      ),
    ended && threadCard(terms, ended, game),
    playAgain
      ? h(
          "div",
          { class: "actions" },
          button(say.again, playAgain),
          h("a", { class: "button secondary", href: ROOT.href }, say.home),
        )
      : h("p", { class: "quiet" }, say.id(participant)),
  );
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} [action]
 */
export function troubleScreen(title, text, action) {
  return page("", title, h("p", { class: "lead" }, text), action && h("div", { class: "actions" }, action));
}
