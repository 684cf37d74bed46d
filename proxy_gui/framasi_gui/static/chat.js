// The chat within a world: beside the board on a wide screen, and behind a button on a small one.

import { form, h, patch, set, tool } from "./dom.js";
import { named } from "./format.js";
import { say } from "./words.js";

/** @typedef {{line: number, seat: string, own: boolean, id: string | null, text: string | null}} Line */

const BUBBLE = "M4 5h16v11H11l-4.5 4v-4H4z";
const ARROW = "M4 12h15M13 6l6 6-6 6";

export class Chat {
  /** @type {Map<number, Line>} */
  #lines = new Map();
  /** @type {Map<string, string>} Own lines that are not yet stored, by their id. */
  #unanswered = new Map();
  #unread = 0;
  #list = h("ol");
  #log = h("div", { class: "lines", role: "log", tabindex: 0, "aria-label": say("chat.title") }, this.#list);
  #input = h("input", {
    maxlength: 500,
    autocomplete: "off",
    enterkeyhint: "send",
    placeholder: say("chat.write"),
    "aria-label": say("chat.write"),
  });
  #world;
  #send;

  /**
   * @param {string} world
   * @param {(message: object) => void} send
   */
  constructor(world, send) {
    this.#world = world;
    this.#send = send;
    this.element = h(
      "section",
      { class: "chat card" },
      h("h2", { class: "eyebrow" }, say("chat.title")),
      this.#log,
      form({}, () => this.#write(), this.#input, tool(say("chat.send"), ARROW, null)),
    );
    this.opener = tool(say("chat.title"), BUBBLE, () => {
      this.element.toggleAttribute("data-open");
      this.#draw();
    });
    this.opener.classList.add("opens-chat");
    this.#draw();
  }

  /** @param {any} message A line, or the refusal of one. */
  receive(message) {
    if (message.type === "error") {
      this.#unanswered.delete(message.ref);
      if (message.reason === "chat_full") set(this.#input, { disabled: true, placeholder: say("chat.full") });
    } else if (message.world === this.#world) {
      if (!message.own && !this.#lines.has(message.line)) this.#unread += 1;
      this.#unanswered.delete(message.id);
      this.#lines.set(message.line, message);
    }
    this.#draw();
  }

  repeatUnanswered() {
    for (const id of this.#unanswered.keys()) this.#post(id);
  }

  /** @param {string} id */
  #post(id) {
    this.#send({ type: "chat", world: this.#world, text: this.#unanswered.get(id), id, ref: id });
  }

  #write() {
    const [id, text] = [`chat ${Math.random().toString(36).slice(2)}`, this.#input.value];
    if (!text.trim()) return;
    this.#input.value = "";
    this.#unanswered.set(id, text);
    this.#post(id);
    this.#draw();
  }

  #draw() {
    /** @type {(who: string | null, text: string, state: string | null) => HTMLElement} */
    const bubble = (who, text, state) =>
      h(
        "li",
        { "data-state": state },
        h("small", {}, who ?? say("play.you")),
        h("span", { dir: "auto" }, text),
      );
    const bubbles = [
      ...[...this.#lines.values()]
        .sort((one, other) => one.line - other.line)
        .map(({ own, seat, text }) =>
          bubble(own ? null : named(seat), text ?? say("chat.erased"), own ? "own" : null),
        ),
      ...[...this.#unanswered.values()].map((text) => bubble(null, text, "pending")),
    ];
    patch(
      this.#list,
      ...(bubbles.length ? bubbles : [h("li", { "data-state": "empty" }, say("chat.empty"))]),
    );
    this.#log.scrollTop = this.#log.scrollHeight;
    if (this.element.offsetWidth) this.#unread = 0;
    set(this.opener, {
      "data-count": this.#unread || null,
      "aria-expanded": String(this.element.hasAttribute("data-open")),
      "aria-label": this.#unread ? say("chat.unread", { count: this.#unread }) : say("chat.title"),
    });
  }
}
