// What covers the top of any screen: trouble with the connection, and messages that must be noticed.

import { button, byId, fill, h, refresh } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{id: string | number, text: string}} Notice */

export class Banners {
  #dismissed;

  /** @param {{value: Notice["id"][] | null}} dismissed Keeps a notice from coming back after a reload. */
  constructor(dismissed) {
    this.#dismissed = dismissed;
  }

  /** @param {string | null} text */
  alert(text) {
    refresh(byId("alert"), text);
  }

  clear() {
    this.alert(null);
    fill(byId("notices"));
  }

  /** @param {Notice} notice */
  notify({ id, text }, heading = say("trouble.notice")) {
    const shown = [...byId("notices").children].some((other) => other.getAttribute("data-id") === String(id));
    if (shown || this.#dismissed.value?.includes(id)) return;
    const element = h("div", { class: "notice", "data-id": id });
    const dismiss = () => {
      this.#dismissed.value = [...(this.#dismissed.value ?? []), id];
      element.remove();
    };
    const words = h("p", {}, heading && h("strong", {}, heading), h("span", { dir: "auto" }, text));
    fill(element, words, button(say("trouble.dismiss"), dismiss, "secondary"));
    byId("notices").prepend(element);
  }
}
