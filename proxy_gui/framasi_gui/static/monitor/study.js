// The top of the monitor: the study with its controls, the head count, and the lobbies.

import { h } from "../dom.js";
import { number } from "../format.js";
import { orderButton } from "./orders.js";

/** @import {Overview} from "./types.js" */

/** @param {Overview} overview */
export function headView({ studies, study, title, open, full, paused, codes, limit }) {
  const options = studies.map((other) =>
    h("option", { value: other.study, selected: other.study === study }, other.study),
  );
  const door = !open ? "Closed" : full ? "Full" : "Open";
  return h(
    "header",
    {},
    h(
      "div",
      { class: "name" },
      studies.length > 1
        ? h("select", { "aria-label": "Study" }, ...options)
        : h("p", { class: "eyebrow" }, study),
      h(
        "div",
        {},
        h("h1", {}, title),
        h(
          "span",
          { class: "chip", "data-tone": door === "Open" ? "good" : "quiet" },
          limit ? `${door} · ${number(limit)} places` : door,
        ),
        paused && h("span", { class: "chip", "data-tone": "notice" }, "Paused"),
      ),
    ),
    h(
      "div",
      { class: "orders" },
      orderButton(paused ? "Resume" : "Pause", { command: paused ? "resume" : "pause" }, paused),
      orderButton(open ? "Close study" : "Open study", { command: open ? "close" : "open" }, !open),
      orderButton("Message all", { command: "message" }),
      orderButton(codes ? "Cards" : "Link", { command: codes ? "cards" : "link" }),
      orderButton("Report", { command: "report" }),
      orderButton("Download", { command: "download" }),
    ),
  );
}

/** @param {Overview} overview */
export function tilesView({ counts }) {
  /** @param {string[]} keys */
  const sum = (...keys) => keys.reduce((total, key) => total + (counts[key] ?? 0), 0);
  /** @type {[string, number][]} */
  const tiles = [
    ["Reading", sum("reading")],
    ["Waiting", sum("waiting")],
    ["Playing", sum("playing", "between")],
    ["Finished", sum("finished")],
    ["Left early", sum("released", "dropped")],
    ["Stuck", sum("stuck")],
  ];
  return h(
    "dl",
    { class: "tiles" },
    ...tiles.map(([name, count]) =>
      h(
        "div",
        { class: "card", "data-stuck": name === "Stuck" && count > 0 },
        h("dt", { class: "eyebrow" }, name),
        h("dd", {}, number(count)),
      ),
    ),
  );
}

/** @param {Overview} overview */
export function lobbiesView({ lobbies }) {
  return lobbies.map(({ treatment, part, waiting, needed, cohort, fills }) => {
    const name = ["Lobby", treatment, part > 1 && `part ${part}`].filter(Boolean).join(" · ");
    return h(
      "section",
      { class: "card lobby", "data-key": name, "aria-label": name },
      h(
        "p",
        {},
        h("strong", {}, name),
        h("span", {}, `${waiting} waiting; a ${cohort ? "cohort" : "world"} needs ${needed}`),
      ),
      h("progress", { max: needed, value: waiting, "aria-label": "How full" }),
      h(
        "div",
        { class: "orders" },
        (cohort || fills) &&
          orderButton(fills ? "Start with bots" : "Start cohort now", { command: "start", treatment, part }),
        orderButton("Release all", { command: "release", treatment, part }),
      ),
    );
  });
}
