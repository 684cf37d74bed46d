// An input for each kind of question. The browser checks what it can; the server has the last word.

import { h, prose, set } from "../dom.js";
import { named, number } from "../format.js";
import { words } from "../words.js";
import { optionButton } from "./options.js";

/** @import {Question} from "../types.js" */
/** @typedef {{element: HTMLElement, read: () => any}} Field */

const say = words.boards;
let ids = 0;

/** @type {Record<string, (question: Question, saved: any, labelId: string) => Field>} */
const INPUTS = { number: numberInput, text: textInput, choice: choiceInput, mix: mixInput, form: formInput };

/**
 * @param {Question} question
 * @param {any} saved The acknowledged answer, after a reload.
 * @returns {Field}
 */
export function fieldFor(question, saved) {
  const label = question.html
    ? prose(question.html)
    : h("p", {}, question.name === "action" ? words.play.choose : named(question.name));
  label.hidden = question.kind === "form" && !question.html;
  label.id = `label-${(ids += 1)}`;
  const { element, read } = INPUTS[question.kind](question, saved, label.id);
  return {
    element: h("div", { class: "field", role: "group", "aria-labelledby": label.id }, label, element),
    read,
  };
}

/** @type {(question: Question, saved: any, labelId: string) => Field} */
function numberInput({ low, high, step, snap }, saved, labelId) {
  const limits = { min: low, max: high, step: snap ? "any" : step };
  const input = h("input", {
    type: "number",
    required: true,
    ...limits,
    value: Number.isFinite(saved) ? saved : null,
    "aria-labelledby": labelId,
  });
  const range = say.range(number(low), number(high), step === 1 ? null : number(step));
  return {
    element: h("div", { class: "row" }, input, h("span", { class: "quiet" }, range)),
    read: () => input.valueAsNumber,
  };
}

/** @type {(question: Question, saved: any, labelId: string) => Field} */
function textInput({ max_length }, saved, labelId) {
  const element = h(
    "textarea",
    { rows: 2, maxlength: max_length, "aria-labelledby": labelId },
    String(saved ?? ""),
  );
  return { element, read: () => element.value };
}

/** @type {(question: Question, saved: any) => Field} */
function choiceInput({ options, labels }, saved) {
  let picked = saved;
  /** @param {string | null} option */
  const pick = (option) => {
    picked = option;
    for (const button of buttons) set(button, { "aria-pressed": String(button.value === picked) });
  };
  const buttons = options.map((option) => optionButton(option, null, pick, labels?.[option]));
  pick(saved);
  return { element: h("div", { class: "options" }, ...buttons), read: () => picked };
}

/** @type {(question: Question, saved: any) => Field} */
function mixInput({ options, labels }, saved) {
  const inputs = options.map((option) => {
    const value = saved?.[option] ? Number((saved[option] * 100).toFixed(6)) : null;
    return h("input", { type: "number", min: 0, max: 100, step: "any", placeholder: 0, value });
  });
  const rows = options.map((option, index) =>
    h("label", { class: "row" }, inputs[index], `% ${labels?.[option] ?? option}`),
  );
  return {
    element: h("div", { class: "field" }, h("p", { class: "quiet" }, say.mixHint), ...rows),
    read: () =>
      Object.fromEntries(options.map((option, index) => [option, Number(inputs[index].value) / 100])),
  };
}

/** @type {(question: Question, saved: any) => Field} */
function formInput({ fields }, saved) {
  const parts = Object.entries(fields).map(([name, field]) => ({
    name,
    ...fieldFor(field, saved?.[name] ?? null),
  }));
  return {
    element: h("div", { class: "fields" }, ...parts.map((part) => part.element)),
    read: () => Object.fromEntries(parts.map((part) => [part.name, part.read()])),
  };
}
