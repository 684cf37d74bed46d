// Past rounds: the last one in full, and earlier ones in brief.

import { h } from "./dom.js";
import { named, number, plain } from "./format.js";
import { picture } from "./pictures.js";
import { words } from "./words.js";

/** @import {Move, PastRound} from "./types.js" */
/** @typedef {{kind: string, bots: string[]}} Game */

const say = words.play;
/** @type {Record<string, string>} */
const MARKS = { win: "▲", draw: "=", loss: "▼" };

/**
 * @param {PastRound} past
 * @param {Game} game
 */
function resultOf({ result, payoff }, { kind }) {
  if (result || kind !== "graph" || payoff === null) return result;
  return payoff > 0 ? "win" : payoff < 0 ? "loss" : "draw";
}

/**
 * Name a seat from this participant's side.
 * @param {string} seat
 * @param {string} own
 * @param {Game} game
 * @param {boolean} duel
 */
export function who(seat, own, { bots }, duel) {
  if (seat === own) return say.you;
  if (duel) return bots.includes(seat) ? say.program : say.opponent;
  return say.seat(seat, bots.includes(seat));
}

/** @param {PastRound} past */
function asDuel(past) {
  const own = past.moves.find((move) => move.seat === past.seat);
  const other = past.moves.find((move) => move.seat !== past.seat);
  const fits = past.moves.length === 2 && !Object.keys(past.shown).length;
  return fits && own && other ? { own, other } : null;
}

/** @param {Move} move */
function remarkOn(move) {
  if (move.counted === undefined) return null;
  const misread = plain(move.action) !== plain(move.counted) && say.seenAs(plain(move.action));
  return [move.source !== "chosen" && say.notChosen, misread].filter(Boolean).join(", ") || null;
}

/**
 * @param {string} name
 * @param {Move} move
 */
function hand(name, move) {
  const action = move.counted ?? move.action;
  const remark = remarkOn(move);
  return h(
    "div",
    { class: "hand" },
    picture(action),
    h(
      "div",
      {},
      h("span", { class: "quiet" }, name),
      h("strong", {}, plain(action)),
      remark && h("small", {}, remark),
    ),
  );
}

/**
 * Moves and shown values as a list of names and values.
 * @param {Move[]} moves
 * @param {Record<string, any>} shown
 * @param {string} own
 * @param {Game} game
 */
export function facts(moves, shown, own, game) {
  const rows = moves.map((move) => {
    const about = move.question === "action" ? "" : `: ${named(move.question)}`;
    const remark = remarkOn(move);
    return [
      who(move.seat, own, game, false) + about,
      plain(move.counted ?? move.action) + (remark ? ` (${remark})` : ""),
    ];
  });
  rows.push(...Object.entries(shown).map(([name, value]) => [named(name), plain(value)]));
  return rows.length
    ? h(
        "dl",
        { class: "facts" },
        ...rows.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
      )
    : null;
}

/**
 * @param {PastRound} past
 * @param {Game} game
 */
export function roundSummary(past, game) {
  const [result, duel] = [resultOf(past, game), asDuel(past)];
  const points = past.payoff === null ? say.later : say.points(past.payoff, true);
  const verdict = h(
    "div",
    { class: "verdict", "data-result": result },
    h("strong", {}, result ? say.results[result] : points),
    result && h("span", {}, points),
  );
  if (!duel)
    return h("div", { class: "summary listed" }, facts(past.moves, past.shown, past.seat, game), verdict);
  return h(
    "div",
    { class: "summary" },
    hand(say.you, duel.own),
    verdict,
    hand(who(duel.other.seat, past.seat, game, true), duel.other),
  );
}

/**
 * @param {PastRound} past
 * @param {Game} game
 */
export function roundLine(past, game) {
  const [result, duel] = [resultOf(past, game), asDuel(past)];
  const moves = duel ? [duel.own, duel.other] : past.moves;
  const actions = moves.map((move) => move.counted ?? move.action);
  return h(
    "li",
    { "data-result": result },
    h("span", { class: "quiet" }, number(past.round)),
    ...(duel
      ? actions.map((action) => h("span", {}, picture(action), plain(action)))
      : [h("span", { class: "both" }, plain(actions))]),
    h(
      "strong",
      {},
      past.payoff === null ? "?" : number(past.payoff, true),
      result && h("span", { class: "mark", "aria-hidden": true }, MARKS[result]),
    ),
  );
}
