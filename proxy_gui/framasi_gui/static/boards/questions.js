// The board of any other game: its rules, what it has shown, and the input for its question.

import { fill, h, prose, refresh, set } from "../dom.js";
import { named } from "../format.js";
import { facts } from "../rounds.js";
import { words } from "../words.js";
import { fieldFor } from "./fields.js";
import { markOptions, optionButton } from "./options.js";

/** @import {Seat} from "../seat.js" */
/** @import {Board, Choose, Question} from "../types.js" */

const say = words.boards;

/**
 * @param {Seat} seat
 * @param {Choose} choose
 * @returns {Board}
 */
export function questionBoard({ state }, choose) {
  const known = h("div", { "aria-live": "polite" });
  const asking = h("div", { class: "asking" });
  const element = h(
    "div",
    { class: "sheet card", role: "region", "aria-label": say.game, tabindex: 0 },
    state.rules.title && h("h2", {}, state.rules.title),
    state.rules.html && prose(state.rules.html),
    known,
    asking,
  );
  let asked = "";
  /** @type {(seat: Seat) => void} */
  let mark = () => {};

  return {
    element,
    hint: say.youAre(named(state.seat)),
    update(seat) {
      const { question, turn, moves, shown, bots, choice } = seat.state;
      refresh(known, facts(moves, shown, seat.state.seat, { kind: "", bots }));
      // Buttons stay from turn to turn, and keep the focus. What was typed stays within its turn.
      const now = JSON.stringify([question, question?.kind === "choice" || turn]);
      if (now !== asked) {
        asked = now;
        const input =
          question &&
          (question.kind === "choice" ? choices(question, choose) : form(question, choice, choose));
        fill(asking, ...(input?.elements ?? []));
        mark = input?.mark ?? (() => {});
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
  };
}

/**
 * @param {Question} question
 * @param {any} saved
 * @param {Choose} choose
 */
function form(question, saved, choose) {
  const field = fieldFor(question, saved);
  const send = h("button", { type: "submit", class: "button primary" }, say.send);
  const element = h("form", {}, field.element, send);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(field.read(), event);
  });
  return {
    elements: [element],
    mark: (/** @type {Seat} */ seat) => set(send, { "aria-disabled": !seat.mayChoose }),
  };
}
