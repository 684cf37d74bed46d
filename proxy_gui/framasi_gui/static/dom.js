// Building elements. Strings always become text, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * Set attributes. Null and false remove one.
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
}

/**
 * Replace an element's children, unless they would be the same: a live region speaks on every change.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refresh(element, ...children) {
  const draft = /** @type {Element} */ (element.cloneNode(false));
  fill(draft, ...children);
  if (!draft.isEqualNode(element)) element.replaceChildren(...draft.childNodes);
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.filter((child) => child !== null && child !== undefined && child !== false),
  );
}

/**
 * Markdown that the server has rendered, with raw HTML switched off.
 * @param {string} html
 */
export function prose(html) {
  const element = h("div", { class: "prose" });
  element.innerHTML = html;
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onPress
 */
export function button(label, onPress, kind = "primary") {
  const element = h("button", { type: "button", class: `button ${kind}` }, label);
  element.addEventListener("click", onPress);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
