// The screens after a game: a match's result, and the payment.

import { button, h } from "./dom.js";
import { money, number } from "./format.js";
import { habitsCard } from "./habits.js";
import { roundSummary } from "./rounds.js";
import { page } from "./screens.js";
import { ROOT } from "./studies.js";
import { isPaid } from "./terms.js";
import { hasWords, say } from "./words.js";

/** @import {Done, Ended, PublicTerms} from "./types.js" */

/** @param {[string, string][]} rows */
function figures(rows) {
  return h(
    "dl",
    { class: "figures" },
    ...rows.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * @param {Ended} ended
 * @param {boolean} withMoney
 */
function threadCard({ terms, last, ...ended }, withMoney) {
  /** @type {[string, string][]} */
  const rows = [[say("ending.points"), number(ended.balance)]];
  if (withMoney && terms && ended.money !== null && isPaid(terms.payment))
    rows.push([say("ending.money"), money(ended.money, terms.payment.currency)]);
  const game = {
    kind: terms?.blocks[(last?.block ?? 1) - 1]?.kind ?? "",
    bots: [...(ended.bots ?? []), ...(terms?.bots ?? [])],
  };
  return h(
    "section",
    { class: "card" },
    ended.result && h("h2", {}, say(`ending.${ended.result}`)),
    hasWords(`ending.${ended.reason}`) && h("p", {}, say(`ending.${ended.reason}`)),
    ended.tooLate && h("p", { class: "objection" }, say("play.too_late")),
    figures(rows),
    last &&
      h(
        "div",
        { class: "final-round" },
        h("h2", { class: "eyebrow" }, say("play.last_round")),
        roundSummary(last, game),
      ),
  );
}

/**
 * @param {string} study
 * @param {Ended} ended
 * @param {() => void} next
 */
export function betweenScreen(study, ended, next) {
  const { thread, threads_left, terms } = ended;
  const of = thread + threads_left;
  const samePart = terms && thread + 1 < terms.first_thread + terms.threads;
  return page(
    study,
    of > 1 ? say("ending.over", { match: thread, of }) : say("ending.last_over"),
    threadCard(ended, true),
    h("div", { class: "actions" }, button(say(samePart ? "ending.next" : "ending.continue"), next)),
  );
}

/**
 * Every amount here is in the currency's own digits, and the parts add up to the total.
 * @param {Done} done
 */
function paymentCard({ money: total, currency, parts, draws }) {
  const digits = total.split(".")[1]?.length ?? 0;
  /** @param {string | number} amount */
  const units = (amount) => Math.round(Number(`${amount}e${digits}`));
  const [show_up, earned] = [units(parts.show_up), units(parts.earned)];
  const rest = units(total) - show_up - earned;
  const shown = { show_up, earned, [Number(parts.top_up) ? "top_up" : "rounding"]: rest };
  const rows = Object.entries(shown).filter(([, amount]) => amount);
  const drawn = draws.flatMap(({ thread, round }) =>
    thread
      ? [say(round ? "done.drawn_round" : "done.drawn_match", { match: thread, round: round ?? 0 })]
      : [],
  );
  return h(
    "section",
    { class: "card" },
    h("h2", { class: "eyebrow" }, say("done.payment")),
    h("p", { class: "total" }, money(total, currency)),
    (rows.length > 1 || (rows.length > 0 && !earned)) &&
      figures(rows.map(([part, amount]) => [say(`done.${part}`), money(amount / 10 ** digits, currency)])),
    drawn.length > 0 && h("p", { class: "quiet" }, drawn.join(" ")),
  );
}

/**
 * @param {PublicTerms} terms
 * @param {{done: Done, ended: Ended | null, participant: string, token: string}} outcome
 * @param {(() => void) | null} playAgain Only in the demo.
 * @param {(() => void) | null} nextCode Only where the code was typed, perhaps at a shared computer.
 */
export function doneScreen(terms, { done, ended, participant, token }, playAgain, nextCode) {
  const { reason, status, completion_url, sat_out } = done;
  const titled = hasWords(`done.${reason}_title`);
  const title = titled
    ? `${reason}_title`
    : status === "released" && reason && reason !== "no_group"
      ? "dropped"
      : status;
  const paid =
    Number(done.money) !== 0 || (reason !== "declined" && "blocks" in terms && isPaid(terms.payment));
  const farewell = [say("done.id", { id: participant }), !completion_url && say("done.close")];
  return page(
    terms.title,
    say(`done.${title}`),
    reason && !(reason === "declined" && completion_url) && h("p", { class: "lead" }, say(`done.${reason}`)),
    playAgain && habitsCard(token),
    paid && paymentCard(done),
    completion_url && h("p", {}, say("done.complete_hint")),
    completion_url &&
      h(
        "div",
        { class: "actions" },
        h("a", { class: "button primary", href: completion_url }, say("done.complete")),
      ),
    sat_out.length > 0 && h("p", {}, say("done.sat_out", { count: sat_out.length })),
    ended && threadCard(reason === "dropout" ? { ...ended, reason: "" } : ended, false),
    playAgain
      ? h(
          "div",
          { class: "actions" },
          button(say("done.again"), playAgain),
          h("a", { class: "button secondary", href: ROOT.href }, say("done.home")),
        )
      : reason !== "declined" && h("p", { class: "quiet" }, farewell.filter(Boolean).join(" ")),
    nextCode && button(say("done.next_code"), nextCode, "plain"),
  );
}
