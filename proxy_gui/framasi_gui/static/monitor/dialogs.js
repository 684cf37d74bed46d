// The monitor's dialogs.

import { button, form, h, submitButton } from "../dom.js";

/** @import {Child} from "../dom.js" */

/**
 * @param {string} title
 * @param {(close: (result: string) => void) => Child[]} content
 * @returns {Promise<string | null>} Null if it was called off.
 */
function dialog(title, content) {
  const element = h("dialog", { class: "card", "aria-label": title });
  /** @param {string} result */
  const close = (result) => element.close(result);
  element.append(form({}, () => close("yes"), h("h2", {}, title), ...content(close)));
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) =>
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue || null);
    }),
  );
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} verb
 * @param {HTMLElement[]} fields
 */
export async function confirm(title, text, verb, ...fields) {
  const answer = await dialog(title, (close) => [
    h("p", {}, text),
    ...fields,
    h(
      "div",
      { class: "actions" },
      button("Cancel", () => close(""), "secondary"),
      submitButton(verb),
    ),
  ]);
  return answer !== null;
}

/**
 * @param {string} title
 * @param {Record<string, string | undefined>} ways By result, its button's label.
 */
export function choose(title, ways) {
  return dialog(title, (close) => [
    ...Object.entries(ways).map(([result, label]) =>
      button(label ?? result, () => close(result), "secondary"),
    ),
    button("Cancel", () => close(""), "plain"),
  ]);
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} link
 */
export async function showLink(title, text, link) {
  const input = h("input", { readonly: true, value: link });
  input.addEventListener("focus", () => input.select());
  const copy = button("Copy", async () => {
    input.select();
    // Without HTTPS there is no clipboard, and the selected text is the way.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    copy.textContent = copied ? "Copied" : "Press Ctrl-C";
  });
  await dialog(title, (close) => [
    h("p", {}, text),
    field("Link", input),
    h(
      "div",
      { class: "actions" },
      button("Close", () => close(""), "secondary"),
      copy,
    ),
  ]);
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export function field(label, input) {
  return h("label", {}, label, input);
}

/** @param {Record<string, string>} options */
export function select(options) {
  return h("select", {}, ...Object.entries(options).map(([value, label]) => h("option", { value }, label)));
}
