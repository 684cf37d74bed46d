// The monitor's dialogs, and its line on what has been done.

import { button, byId, fill, form, h, submitButton } from "../dom.js";

/** @import {Child} from "../dom.js" */

const TOAST_MS = { done: 6000, failed: 12_000 };
let toastTimer = 0;

/**
 * @param {string} text
 * @param {"busy" | "done" | "failed"} state While busy, it stays until the next.
 */
export function toast(text, state) {
  fill(byId("toast"), h("p", { "data-state": state }, text));
  clearTimeout(toastTimer);
  if (state !== "busy") toastTimer = setTimeout(() => fill(byId("toast")), TOAST_MS[state]);
}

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
  const input = h("input", { value: link, spellcheck: "false" });
  input.addEventListener("focus", () => input.select());
  const copy = button("Copy", async () => {
    input.select();
    // Without HTTPS there is no clipboard, and the selected text is the way.
    const copied = await navigator.clipboard?.writeText(input.value).then(
      () => true,
      () => false,
    );
    copy.textContent = copied ? "Copied" : "Press Ctrl-C";
  });
  await dialog(title, (close) => [
    h("p", {}, text),
    field("Link", input),
    loopbackWarning(input),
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

/**
 * Links are made from the monitor's own address, and it is often opened on the server itself.
 * @param {HTMLInputElement} input
 */
export function loopbackWarning(input) {
  const text =
    "This address works only on this computer. For others, put in the server's address on your network.";
  const element = h("p", { class: "warning" }, text);
  const update = () =>
    (element.hidden = !/^https?:\/\/(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])([:/]|$)/.test(input.value));
  input.addEventListener("input", update);
  update();
  return element;
}

/** @param {Record<string, string>} options */
export function select(options) {
  return h("select", {}, ...Object.entries(options).map(([value, label]) => h("option", { value }, label)));
}
