// A Petri net: the part that this seat sees, with live tokens, and the controls of its own choices.

import { fill, form, h, refresh, set, submitButton } from "../dom.js";
import { facts, ownSeat } from "../facts.js";
import { named, percent } from "../format.js";
import { prose } from "../prose.js";
import { say } from "../words.js";
import { fieldFor } from "./fields.js";
import { optionButton } from "./options.js";

/** @import {Seat} from "../seat.js" */
/** @import {Board, Choose, Question} from "../types.js" */

// Below this share of its size the picture's labels cannot be read, so it scrolls instead.
const SMALLEST_SCALE = 0.68;

/**
 * @param {Seat} seat
 * @param {Choose} choose
 * @returns {Board}
 */
export function netBoard({ state }, choose) {
  const { rules } = state;
  const picture = h("div", {
    class: "picture-of-net",
    role: "region",
    "aria-label": say("boards.net"),
    tabindex: 0,
  });
  // The server draws it, and escapes every name.
  picture.innerHTML = rules.svg ?? "";
  const drawing = picture.querySelector("svg");
  if (drawing) {
    const { width, height } = drawing.viewBox.baseVal;
    set(drawing, { "aria-hidden": true, width: null, height: null });
    const limits = {
      minWidth: width * SMALLEST_SCALE,
      minHeight: height * SMALLEST_SCALE,
      maxWidth: width * 1.5,
    };
    for (const [name, pixels] of Object.entries(limits))
      Object.assign(drawing.style, { [name]: `${pixels}px` });
    requestAnimationFrame(() => (picture.scrollLeft = (picture.scrollWidth - picture.clientWidth) / 2));
  }
  const places = /** @type {SVGElement[]} */ ([...picture.querySelectorAll("[data-place]")]);
  const tokens = h("div", { class: "tokens" });
  const controls = h("div", { class: "controls" });
  const explained = rules.html && h("details", {}, h("summary", {}, say("boards.rules")), prose(rules.html));
  let asked = "";
  /** @type {ReturnType<typeof control>[]} */
  let shownControls = [];

  return {
    element: h("div", { class: "net card" }, h("div", {}, explained), picture, tokens, controls),
    hint: ownSeat(state),
    update(seat) {
      const { question, shown } = seat.state;
      for (const place of places) {
        const count = shown[place.dataset.place ?? ""] ?? 0;
        set(place, { "data-marked": count > 0 });
        refresh(
          /** @type {Element} */ (place.querySelector("text")),
          count > 1 ? String(count) : count ? "●" : "",
        );
      }
      refresh(tokens, facts([], shown, state.seat, { kind: "net", bots: [] }));
      const choices = !question ? [] : question.kind === "form" ? Object.values(question.fields) : [question];
      const now = JSON.stringify(choices.map(({ name, options }) => [name, options]));
      if (now !== asked) {
        asked = now;
        /** @type {(name: string) => Choose} */
        const setter = (name) => (action, event) =>
          // Only the latest act is repeated, so it carries the other choices that are not saved yet.
          choose(choices.length > 1 ? { ...seat.pending?.action, [name]: action } : action, event);
        shownControls = choices.map((each) => control(each, setter(each.name), choices.length === 1));
        fill(controls, ...shownControls.map(({ element }) => element));
      }
      /** @param {any} action @param {string} name */
      const part = (action, name) => (choices.length > 1 ? action?.[name] : action) ?? null;
      choices.forEach(({ name, default: standing }, index) => {
        const saved = part(seat.state.choice, name) ?? (seat.state.continuous ? standing : null);
        shownControls[index].mark(saved, part(seat.pending?.action, name), seat.mayChoose);
      });
    },
  };
}

/**
 * One choice: a button for each option, and a form for a distribution.
 * @param {Question} question
 * @param {Choose} choose
 * @param {boolean} withKeys
 */
function control(question, choose, withKeys) {
  const buttons = question.options.map((option, index) =>
    optionButton(option, withKeys ? index : null, choose),
  );
  const shares = buttons.map((button) => button.appendChild(h("small", { class: "quiet" })));
  const field = fieldFor({ ...question, kind: "mix" }, null);
  const mix = h("details", {}, h("summary", {}, say("boards.mix")));
  /** @param {Event} event */
  const send = (event) => {
    mix.open = false;
    choose(field.read(), event);
  };
  mix.append(form({}, send, field.element, submitButton(say("boards.send"))));
  const name = named(question.name);
  return {
    element: h(
      "div",
      { class: "control", role: "group", "aria-label": name },
      h("p", { class: "eyebrow" }, name),
      h("div", { class: "options" }, ...buttons),
      mix,
    ),
    /** @type {(saved: any, pending: any, open: boolean) => void} */
    mark(saved, pending, open) {
      buttons.forEach((button, index) => {
        /** @param {any} action */
        const shareIn = (action) =>
          action === button.value ? 1 : typeof action === "object" ? (action?.[button.value] ?? 0) : 0;
        const share = shareIn(saved);
        const mark = shareIn(pending) ? "pending" : share > 0 && "saved";
        set(button, { "data-state": mark, "aria-pressed": String(share > 0), "aria-disabled": !open });
        shares[index].textContent = share > 0 && share < 1 ? percent(share) : "";
      });
    },
  };
}
