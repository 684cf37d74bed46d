// The pages around the games: consent, instructions, quizzes and surveys.

import { fieldFor } from "./boards/fields.js";
import { button, fill, h, set, tool } from "./dom.js";
import { fitsInFrame } from "./link.js";
import { prose } from "./prose.js";
import { page as frame } from "./screens.js";
import { say } from "./words.js";

/** @import {Instructions, Page} from "./types.js" */

const QUESTION_MARK = "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.2.7-1.7 1.3-1.7 2.6M12 18.5v.01";

export class PageScreen {
  #objection = h("p", { class: "objection", role: "alert" });
  #attempt;
  #fields;

  /**
   * @param {string} study
   * @param {Page} page
   * @param {{value: {page: string, answers: Record<string, any>} | null}} draft Survives a reload.
   * @param {(answer: object) => void} send
   */
  constructor(study, page, draft, send) {
    this.id = page.page;
    this.#attempt = page.attempt;
    const saved = draft.value?.page === this.id ? draft.value.answers : {};
    this.#fields = page.items.map((item) => {
      const field = fieldFor(item, Object.hasOwn(saved, item.name) ? saved[item.name] : null);
      const fault = field.element.appendChild(h("div", { class: "fault", id: `fault-${item.name}` }));
      return { name: item.name, fault, ...field };
    });
    const read = () => Object.fromEntries(this.#fields.map((field) => [field.name, field.read()]));
    /** @param {object} answers */
    const answer = (answers) => {
      const fits = fitsInFrame(answers);
      fill(this.#objection, !fits && say("pages.too_long"));
      if (fits) send({ page: this.id, attempt: this.#attempt, answers });
    };
    const onward = { instructions: "pages.continue", quiz: "pages.check", survey: "pages.send" };
    const buttons =
      page.kind === "consent"
        ? [
            button(say("pages.agree"), () => answer({ consent: true })),
            button(say("pages.decline"), () => answer({ consent: false }), "secondary"),
          ]
        : [button(say(onward[page.kind]), () => answer(read()))];
    const sheet = h(
      "div",
      { class: "card reading" },
      page.html && prose(page.html),
      ...this.#fields.map((field) => field.element),
    );
    for (const name of ["input", "click"])
      sheet.addEventListener(name, () => (draft.value = { page: this.id, answers: read() }));
    sheet.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target instanceof HTMLInputElement) answer(read());
    });
    const again =
      page.instructions.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, say("pages.read_again")),
        h("div", { class: "card reading" }, ...sections(page.instructions)),
      );
    const title = page.title ?? say(`pages.${page.kind}`);
    this.element = frame(
      study,
      title,
      sheet,
      this.#objection,
      h("div", { class: "actions" }, ...buttons),
      again,
    );
  }

  /** @param {Page} page The same page, sent back with what is wrong. */
  mark({ attempt, faults, hints }) {
    this.#attempt = attempt;
    for (const { name, element, fault } of this.#fields) {
      const cause = Object.hasOwn(faults, name) ? faults[name] : null;
      fill(
        fault,
        cause && h("p", { class: "objection" }, say(`pages.${cause}`)),
        cause && hints[name] && prose(hints[name]),
      );
      set(element, { "data-fault": cause });
      for (const input of element.querySelectorAll("input, textarea"))
        set(input, { "aria-invalid": cause !== null, "aria-describedby": cause && fault.id });
    }
    const first = this.element.querySelector("[data-fault]");
    first?.scrollIntoView({ block: "center" });
    /** @type {HTMLElement | null | undefined} */ (first?.querySelector("input, textarea, button"))?.focus();
  }
}

/**
 * The instructions, to read again during play.
 * @param {Instructions[]} instructions
 */
export function instructionsDialog(instructions) {
  const element = h("dialog", { class: "card reading", "aria-label": say("pages.instructions") });
  const text = h("div", { tabindex: 0, autofocus: true }, ...sections(instructions));
  fill(
    element,
    text,
    button(say("pages.close"), () => element.close(), "secondary"),
  );
  return { element, opener: tool(say("pages.instructions"), QUESTION_MARK, () => element.showModal()) };
}

/** @param {Instructions[]} instructions */
function sections(instructions) {
  return instructions.flatMap(({ title, html }) => [title && h("h2", {}, title), prose(html)]);
}
