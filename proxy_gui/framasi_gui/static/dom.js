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
 * Make an element's children like these, changing only what differs, so that focus and clicks survive.
 * An element is never turned into one with another `data-key`. Listeners are not carried over.
 * @param {Node} element
 * @param {Node[]} children
 */
export function patch(element, ...children) {
  /** @param {Node} node */
  const identity = (node) => `${node.nodeName} ${node instanceof Element && node.getAttribute("data-key")}`;
  children.forEach((child, index) => {
    const old = element.childNodes[index];
    if (!old) element.appendChild(child);
    else if (old.isEqualNode(child)) return;
    else if (old instanceof Element && child instanceof Element && identity(old) === identity(child)) {
      const names = [...old.getAttributeNames(), ...child.getAttributeNames()];
      set(old, Object.fromEntries(names.map((name) => [name, child.getAttribute(name)])));
      patch(old, ...child.childNodes);
    } else old.replaceWith(child);
  });
  while (element.childNodes.length > children.length) element.lastChild?.remove();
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
 * @param {string} label
 * @param {() => void} onPress
 */
export function button(label, onPress, kind = "primary") {
  const element = h("button", { type: "button", class: `button ${kind}` }, label);
  element.addEventListener("click", () => onPress());
  return element;
}

/** @param {string} label */
export function submitButton(label) {
  return h("button", { type: "submit", class: "button primary" }, label);
}

/**
 * A form that stays on the page when it is submitted.
 * @param {Attributes} attributes
 * @param {(event: SubmitEvent) => void} onSubmit
 * @param {Child[]} children
 */
export function form(attributes, onSubmit, ...children) {
  const element = h("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit(event);
  });
  return element;
}

/**
 * A round button with a drawing. Without `onPress`, it submits its form.
 * @param {string} label
 * @param {string} outline A path in a square of 24.
 * @param {(() => void) | null} onPress
 */
export function tool(label, outline, onPress) {
  const drawing = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: outline }));
  const element = h(
    "button",
    { type: onPress ? "button" : "submit", class: "tool", "aria-label": label, title: label },
    drawing,
  );
  if (onPress) element.addEventListener("click", onPress);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
