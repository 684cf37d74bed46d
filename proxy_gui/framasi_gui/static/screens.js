// The screens before a game: the welcome, the terms, the waiting room, and trouble.

import { button, byId, fill, form, h, submitButton } from "./dom.js";
import { countdown } from "./format.js";
import { describeTerms } from "./terms.js";
import { say } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Contracted, PublicTerms, Terms, Waiting} from "./types.js" */

/** @param {HTMLElement} screen */
export function show(screen) {
  fill(byId("main"), screen);
  scrollTo(0, 0);
  screen.querySelector("h1")?.focus();
}

/**
 * @param {string} above
 * @param {string} title
 * @param {Child[]} children
 */
export function page(above, title, ...children) {
  const heading = h("h1", { tabindex: -1 }, title);
  return h("div", { class: "page" }, h("p", { class: "eyebrow" }, above), heading, ...children);
}

/** @param {PublicTerms} terms */
function termsCard(terms) {
  const sections = describeTerms(terms).map(([heading, sentences]) =>
    h("div", {}, h("dt", {}, heading), h("dd", {}, sentences.join(" "))),
  );
  return sections.length > 0 && h("dl", { class: "card terms" }, ...sections);
}

/**
 * @param {PublicTerms} terms
 * @param {{join: ((code: string | null) => void) | null, back: (() => void) | null}} ways
 * @param {string | null} code Null if none has to be typed.
 * @param {string} objection
 */
export function welcomeScreen(terms, { join, back }, code, objection) {
  const input = h("input", {
    id: "code",
    value: code,
    required: true,
    autocomplete: "off",
    spellcheck: "false",
    autocapitalize: "characters",
  });
  const asksForCode = code !== null && join !== null;
  const submit = () => {
    if (asksForCode && !input.value.trim()) input.focus();
    else join?.(asksForCode ? input.value : null);
  };
  const ways = form(
    { novalidate: true },
    submit,
    asksForCode &&
      h(
        "div",
        { class: "card field code" },
        h("label", { for: "code" }, say("terms.code")),
        input,
        h(
          "p",
          { class: objection ? "objection" : "quiet", role: "status" },
          objection || say("terms.code_hint"),
        ),
      ),
    h(
      "div",
      { class: "actions" },
      join && submitButton(say("terms.join")),
      back && (join ? button(say("terms.return"), back, "secondary") : button(say("terms.rejoin"), back)),
    ),
  );
  const later = !("blocks" in terms) && join && h("p", { class: "quiet" }, say("terms.later"));
  return page(say("terms.lead"), terms.title, termsCard(terms), later, ways);
}

/**
 * The terms of this participant's own treatment or next part.
 * @param {Terms} terms
 * @param {() => void} start
 */
export function termsScreen(terms, start) {
  const title =
    terms.threads < terms.threads_in_all ? say("terms.part", { number: terms.part }) : say("terms.lead");
  return page(
    terms.title,
    title,
    termsCard(terms),
    h("div", { class: "actions" }, button(say("terms.start"), start)),
  );
}

/**
 * @param {string} study
 * @param {Waiting | Contracted | null} place Null while connecting.
 * @param {boolean} demo
 */
export function waitingScreen(study, place, demo) {
  const dots = h("div", { class: "dots" }, h("span"), h("span"), h("span"));
  if (!place) return page(study, say("waiting.connecting"), dots);
  const waiting = "in_cohort" in place ? place : null;
  const why = !waiting
    ? "seated"
    : waiting.sitting_out
      ? "sitting_out"
      : waiting.in_cohort
        ? "for_cohort"
        : "in_line";
  const secondTab = h(
    "a",
    { class: "button secondary", href: location.href, target: "_blank", rel: "noopener" },
    say("waiting.second_tab"),
  );
  const facts = [
    place.paused ? h("p", { role: "status" }, say("trouble.paused")) : null,
    waiting?.missing ? h("p", { role: "status" }, say("waiting.missing", { count: waiting.missing })) : null,
    place.remaining_ms === null ? null : h("p", {}, say("waiting.limit"), " ", clock(place.remaining_ms)),
  ];
  stayAwake();
  return page(
    study,
    say(why === "sitting_out" ? "waiting.sitting_out_title" : "waiting.title"),
    dots,
    h("p", { class: "lead" }, say(`waiting.${why}`, { match: place.thread - 1 })),
    facts.some(Boolean) && h("div", { class: "card" }, ...facts),
    demo && h("div", { class: "actions" }, secondTab),
  );
}

/** @param {number} remainingMs */
function clock(remainingMs) {
  const [element, endsAt] = [h("strong", { role: "timer" }), performance.now() + remainingMs];
  const draw = () =>
    (element.textContent = countdown(Math.max(0, Math.ceil((endsAt - performance.now()) / 1000)), 0));
  const timer = setInterval(() => (element.isConnected ? draw() : clearInterval(timer)), 250);
  draw();
  return element;
}

/** @type {WakeLockSentinel | null} */
let wakeLock = null;

/** A phone that dims while its owner waits would drop the connection, and with it the place in the group. */
async function stayAwake() {
  try {
    if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock.request("screen");
  } catch {
    // Browsers allow it only over HTTPS, and in a visible tab.
  }
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} [action]
 */
export function troubleScreen(title, text, action) {
  return page("", title, h("p", { class: "lead" }, text), action && h("div", { class: "actions" }, action));
}
