// The board of any other game: its rules, what it has shown, and the input for its question.

import { fill, form, h, refresh, set, submitButton } from "../dom.js";
import { prose } from "../prose.js";
import { facts, ownSeat } from "../facts.js";
import { typingWasCutOff } from "../input.js";
import { roundSummary } from "../rounds.js";
import { say, translated } from "../words.js";
import { fieldFor } from "./fields.js";
import { markOptions, optionButton } from "./options.js";

/** @import {Seat} from "../seat.js" */
/** @import {Board, Choose, Question} from "../types.js" */

/**
 * @param {Seat} seat
 * @param {Choose} choose
 * @returns {Board}
 */
export function questionBoard({ state }, choose) {
  const title = state.rules.title && translated(state.rules.title);
  const known = h("div", { "aria-live": "polite" });
  const asking = h("div", { class: "asking" });
  const rules = h(
    "details",
    { class: "rules", open: true },
    h("summary", {}, title ?? say("boards.rules")),
    prose(state.rules.html),
  );
  let folded = false;
  const earlier = h("ol");
  const history = h("details", { class: "history" }, h("summary", {}, say("play.earlier")), earlier);
  const element = h(
    "div",
    { class: "sheet card", role: "region", "aria-label": say("boards.game"), tabindex: 0 },
    state.rules.html ? rules : title && h("h2", {}, title),
    known,
    asking,
    history,
  );
  let [asked, askedInTurn] = ["", 0];
  /** @type {() => any} */
  let draft = () => null;
  /** @type {(seat: Seat) => void} */
  let mark = () => {};

  return {
    element,
    hint: ownSeat(state),
    update(seat) {
      const { question, turn, moves, shown, bots, choice } = seat.state;
      // On a small screen, the rules make room once they have been played. They open again at a tap.
      if (!folded && seat.state.round > 1 && element.scrollHeight > element.clientHeight)
        [rules.open, folded] = [false, true];
      const game = { kind: "", bots };
      refresh(known, facts(moves, shown, seat.state.seat, game));
      const rounds = seat.history.slice(0, -1).reverse();
      history.hidden = !rounds.length;
      refresh(earlier, ...rounds.map((past) => h("li", { value: past.round }, roundSummary(past, game))));
      // Buttons stay from turn to turn, and keep the focus. What was typed stays within its turn.
      const now = JSON.stringify([question, question?.kind === "choice" || turn]);
      if (now !== asked) {
        const [sameTurn, focused] = [turn === askedInTurn, asking.contains(document.activeElement)];
        const saved = choice ?? (sameTurn ? draft() : null);
        const input =
          question &&
          (question.kind === "choice" ? choices(question, choose) : typed(question, saved, choose));
        [asked, askedInTurn] = [now, turn];
        fill(asking, ...(input?.elements ?? []));
        mark = input?.mark ?? (() => {});
        draft = input?.read ?? (() => null);
        if (focused && (sameTurn || !typingWasCutOff()))
          /** @type {HTMLElement | null} */ (asking.querySelector("input, textarea"))?.focus();
      }
      mark(seat);
    },
  };
}

/**
 * @param {Question} question
 * @param {Choose} choose
 */
function choices(question, choose) {
  const buttons = question.options.map((option, index) =>
    optionButton(option, index, choose, question.labels?.[option]),
  );
  return {
    elements: [question.html && prose(question.html), h("div", { class: "options" }, ...buttons)],
    mark: (/** @type {Seat} */ seat) => markOptions(buttons, seat),
    read: () => null,
  };
}

/**
 * @param {Question} question
 * @param {any} saved
 * @param {Choose} choose
 */
function typed(question, saved, choose) {
  const field = fieldFor(question, saved);
  const send = submitButton(say("boards.send"));
  return {
    elements: [form({}, (event) => choose(field.read(), event), field.element, send)],
    read: field.read,
    mark: (/** @type {Seat} */ seat) => set(send, { "aria-disabled": !seat.mayChoose }),
  };
}
