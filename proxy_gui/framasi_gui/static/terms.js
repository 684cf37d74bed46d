// A study's terms, in sentences.

import { duration, money, percent } from "./format.js";
import { words } from "./words.js";

/** @import {Chance, Payment, Prizes, Terms} from "./types.js" */

const say = words.terms;

/**
 * @param {Terms} terms
 * @returns {[string, string[]][]} Headings, each with its sentences.
 */
export function describeTerms(terms) {
  /** @type {[string, string[]][]} */
  const sections = [
    [say.length, lengthOf(terms)],
    [say.opponents, [say.players(terms.bots.length, terms.seats.length - 1)]],
    [say.time, timeOf(terms)],
    [say.noise, noiseOf(terms)],
    [say.payment, paymentOf(terms)],
  ];
  return sections.filter(([, sentences]) => sentences.length);
}

/** @param {Terms} terms */
export function lengthOf({ blocks, threads }) {
  const rounds = blocks.reduce((sum, block) => sum + block.rounds, 0);
  const chances = new Set(blocks.flatMap((block) => (block.continuation ? [block.continuation] : [])));
  const sentences = [`${say.plan(threads, rounds, blocks.length, chances.size > 0)}.`];
  for (const chance of chances) sentences.push(say.continuation(percent(chance), blocks.length > 1));
  const seconds = blocks.reduce((sum, block) => sum + (block.seconds ?? NaN), 0);
  return Number.isNaN(seconds) ? sentences : [...sentences, say.lasts(duration(seconds))];
}

/** @param {Payment} payment */
export function isPaid({ show_up, per_point, minimum, per_round, per_thread }) {
  return [show_up, per_point, minimum, ...Object.values(per_round), ...Object.values(per_thread)].some(
    Number,
  );
}

/** @param {Terms} terms */
function timeOf({ timer, blocks }) {
  const varies = blocks.some((block) => JSON.stringify(block.timer) !== JSON.stringify(timer));
  const limit =
    timer.seconds === null
      ? [blocks.every(({ kind }) => kind === "graph" || kind === "matrix") ? say.noLimit : say.ownClock]
      : [
          (timer.close === "deadline" ? say.deadline : say.atMost)(duration(timer.seconds)),
          say.onTimeout[timer.on_timeout],
        ];
  return varies ? [...limit, say.timerVaries] : limit;
}

/** @param {Terms} terms */
function noiseOf({ blocks }) {
  /** @param {Chance} chance */
  const inWords = (chance) =>
    typeof chance === "number"
      ? percent(chance)
      : Object.entries(chance)
          .map(([action, share]) => say.chanceFor(percent(share), action))
          .join(", ");
  const sentences = blocks.flatMap(({ noise }) => [
    ...(noise?.act ? [say.actNoise(inWords(noise.act))] : []),
    ...(noise?.observe ? [say.observeNoise(inWords(noise.observe))] : []),
  ]);
  return [...new Set(sentences)];
}

/** @param {Terms} terms */
function paymentOf({ payment, blocks }) {
  /** @type {(amount: string | null, sentence: (amount: string) => string) => string[]} */
  const unlessZero = (amount, sentence) =>
    amount && Number(amount) ? [sentence(money(amount, payment.currency))] : [];
  /** @type {(prizes: Prizes, sentence: (prizes: [string, string][]) => string) => string[]} */
  const listed = (prizes, sentence) => {
    const paid = Object.entries(prizes).filter(([, amount]) => Number(amount));
    return paid.length
      ? [sentence(paid.map(([why, amount]) => [money(amount, payment.currency), say.prize[why]]))]
      : [];
  };
  const late = blocks.some((block) => block.feedback !== "round") ? [say.lateFeedback] : [];
  if (!isPaid(payment)) return [say.unpaid, ...late];
  return [
    ...unlessZero(payment.show_up, say.showUp),
    ...unlessZero(payment.per_point, say.perPoint),
    ...listed(payment.per_round, say.perRound),
    ...listed(payment.per_thread, say.perThread),
    ...(payment.pay === "all" ? [] : [say.pay[payment.pay]]),
    ...unlessZero(payment.minimum, say.minimum),
    ...unlessZero(payment.round_up_to, say.roundUp),
    ...late,
  ];
}
