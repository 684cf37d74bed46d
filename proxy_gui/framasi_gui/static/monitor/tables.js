// The monitor's lists: every participant, and every running world.

import { h } from "../dom.js";
import { countdown, money, number } from "../format.js";
import { orderButton } from "./orders.js";

/** @import {Overview, Person, Seat, World} from "./types.js" */

/** @type {Record<string, string>} */
const REASONS = {
  no_group: "no group was found",
  full: "the study was full",
  away: "away from the lobby",
  slow: "not ready in time",
  removed: "by you",
  changed: "the study changed",
  dropout: "left",
  declined: "declined",
};

/** @param {Person} person */
function stepOf({ step, page, world, seat, round, deciding, status, reason }) {
  if (step === "playing") return [deciding ? "Deciding" : "Playing", `${world} · ${seat} · round ${round}`];
  if (step === "reading") return ["Reading", page];
  if (step === "done")
    return [(status ?? "").replace(/^./, (first) => first.toUpperCase()), reason && REASONS[reason]];
  return [step === "waiting" ? "Waiting" : "Between threads", null];
}

/** @param {Person} person */
function troubleOf({ stuck, missed, failed, for_ms = 0 }) {
  const time = countdown(Math.floor(for_ms / 1000), 0);
  /** @type {Record<string, string>} */
  const causes = {
    away: `Offline for ${time}`,
    device: "Device not working",
    missed: `Missed ${missed} in a row`,
    quiz: `Failed the quiz ${failed} times`,
    slow: `No progress for ${time}`,
  };
  return stuck ? causes[stuck] : null;
}

/**
 * @param {Person} person
 * @param {string | null} currency
 */
function personRow(person, currency) {
  const { participant, label, agent, treatment, cohort, step, connected, points } = person;
  const [[doing, detail], trouble, done] = [stepOf(person), troubleOf(person), step === "done"];
  const presence = trouble ?? (done ? null : connected ? "Online" : "Offline");
  return h(
    "tr",
    { "data-key": participant, "data-stuck": trouble !== null, "data-done": done },
    h(
      "th",
      { scope: "row" },
      h("strong", {}, participant),
      h("small", {}, label ?? (agent === "bot" ? "bot" : "")),
    ),
    h(
      "td",
      {},
      presence && h("span", { class: "chip", "data-tone": trouble ? "bad" : connected && "good" }, presence),
    ),
    h("td", { class: "doing" }, h("span", {}, doing), h("small", {}, detail)),
    h("td", { class: "group" }, [treatment, cohort].filter(Boolean).join(" · ")),
    h("td", { class: "figure", "data-name": "Thread" }, done ? "" : `${person.thread} of ${person.threads}`),
    h("td", { class: "figure", "data-name": "Missed" }, step === "playing" ? number(person.missed ?? 0) : ""),
    h("td", { class: "figure", "data-name": "Points" }, points === null ? "" : number(points)),
    h("td", { class: "figure", "data-name": "Pay" }, person.money ? money(person.money, currency) : ""),
    h(
      "td",
      { class: "more" },
      orderButton("Manage", { command: "manage", participant }, false, `Manage ${participant}`),
    ),
  );
}

/** @param {Overview} overview */
export function peopleView({ participants, unlisted, currency }) {
  if (!participants.length) return h("p", { class: "card empty" }, "No one is here.");
  const heads = ["Participant", "Presence", "Step", "Group"].map((name) => h("th", { scope: "col" }, name));
  const figures = ["Thread", "Missed", "Points", "Pay"].map((name) =>
    h("th", { scope: "col", class: "figure" }, name),
  );
  return h(
    "div",
    { class: "card people" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          ...heads,
          ...figures,
          h("th", { scope: "col" }, h("span", { class: "unseen" }, "Controls")),
        ),
      ),
      h("tbody", {}, ...participants.map((person) => personRow(person, currency))),
    ),
    unlisted > 0 && h("p", { class: "empty" }, `${number(unlisted)} more. Find them by their id or label.`),
  );
}

/** @param {Seat} seat */
function seatRow({ seat, participant, bot, points, connected, deciding, missed, stuck }) {
  const state = !connected ? "offline" : missed ? `missed ${missed}` : deciding ? "deciding" : "";
  return h(
    "li",
    { "data-stuck": stuck },
    h("span", { class: "quiet" }, seat),
    h("strong", {}, bot ? `bot: ${bot}` : participant),
    h(
      "span",
      {},
      state && h("span", { class: "chip", "data-tone": stuck || !connected ? "bad" : "quiet" }, state),
    ),
    h("span", { class: "figure" }, number(points)),
  );
}

/** @param {World} world */
function worldCard({ world, treatment, cohort, game, round, rounds, paused, seats }) {
  return h(
    "section",
    {
      class: "card world",
      "data-key": world,
      "data-stuck": seats.some((seat) => seat.stuck),
      "aria-label": world,
    },
    h(
      "div",
      {},
      h("h2", {}, world),
      paused && h("span", { class: "chip", "data-tone": "notice" }, "Paused"),
      h("span", { class: "quiet" }, [treatment, cohort].filter(Boolean).join(" · ")),
    ),
    h("p", {}, `${game} · round ${round}${rounds ? ` of ${rounds}` : ""}`),
    h("ul", {}, ...seats.map(seatRow)),
    h(
      "div",
      { class: "orders" },
      orderButton(paused ? "Resume" : "Pause", { command: paused ? "resume" : "pause", world }, paused),
      orderButton("Message", { command: "message", world }),
      orderButton("End", { command: "end", world }),
    ),
  );
}

/** @param {Overview} overview */
export function worldsView({ worlds, counts }) {
  if (!worlds.length) return h("p", { class: "card empty" }, "No world is running.");
  const unlisted = counts.worlds - worlds.length;
  return h(
    "div",
    { class: "worlds" },
    ...worlds.map(worldCard),
    unlisted > 0 && h("p", { class: "card empty" }, `${number(unlisted)} more`),
  );
}
