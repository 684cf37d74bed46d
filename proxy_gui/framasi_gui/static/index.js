// The front page: the open studies, with a link to each.

import { byId, fill, h } from "./dom.js";
import { picture } from "./pictures.js";
import { fetchStudies } from "./studies.js";
import { lengthOf } from "./terms.js";
import { words } from "./words.js";

/** @import {Terms} from "./types.js" */

const { studies, demo } = await fetchStudies();
const say = words.studies;

/** @param {{study: string, terms: Terms}} entry */
function link({ study, terms }) {
  const people = terms.seats.length - terms.bots.length;
  const alone = terms.bots.length ? say.withBot : say.alone;
  const label = people > 1 ? (demo ? say.withTab : say.withPeople) : alone;
  const kind = !demo || study === studies[0].study ? "primary" : "secondary";
  return h("a", { class: `button ${kind}`, href: `join/${encodeURIComponent(study)}` }, label);
}

// The demo serves each study twice, with and without a bot.
const groups = demo
  ? [...new Set(studies.map(({ terms }) => terms.title))].map((title) =>
      studies.filter(({ terms }) => terms.title === title),
    )
  : studies.map((entry) => [entry]);

document.title = demo ? say.demoTitle : say.title;
fill(
  byId("main"),
  h(
    "div",
    { class: "page" },
    demo && h("div", { class: "trio" }, ...["rock", "paper", "scissors"].map(picture)),
    h("h1", {}, document.title),
    demo && h("p", { class: "lead" }, say.demoLead),
    !groups.length && h("p", { class: "lead" }, say.none),
    ...groups.map((group) =>
      h(
        "section",
        { class: "card" },
        h("h2", {}, group[0].terms.title),
        h("p", { class: "quiet" }, lengthOf(group[0].terms).join(" ")),
        h("div", { class: "actions" }, ...group.map(link)),
      ),
    ),
    demo && h("p", { class: "quiet" }, say.demoMoney),
  ),
);
