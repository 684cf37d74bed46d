// The experimenter's page: it asks for the admin token, and then keeps the overview fresh.

import { byId, fill, form, h, patch, refresh, submitButton } from "../dom.js";
import "../echoes.js";
import { Slot } from "../storage.js";
import { chartsView } from "./charts.js";
import { carryOut } from "./orders.js";
import { Server } from "./server.js";
import { headView, lobbiesView, tilesView } from "./study.js";
import { peopleView, worldsView } from "./tables.js";

/** @import {Chart, Overview} from "./types.js" */

const EVERY_MS = 1000;
const VIEWS = { people: "Participants", worlds: "Worlds", charts: "Choices" };
const token = new Slot("sessionStorage", `framasi ${location.pathname} admin`);

/** @param {HTMLElement} content */
function showFront(content) {
  fill(
    byId("main"),
    h("div", { class: "page" }, h("p", { class: "eyebrow" }, "framasi"), h("h1", {}, "Monitor"), content),
  );
}

function showLogin(objection = "") {
  const input = h("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  const hint = "It is in the file admin.token in the data folder, or in FRAMASI_ADMIN_TOKEN.";
  const login = form(
    { class: "card" },
    () => new Monitor((token.value = input.value.trim())),
    h("label", { for: "token" }, "Admin token"),
    input,
    h("p", { class: objection ? "objection" : "quiet", role: "status" }, objection || hint),
    submitButton("Open the monitor"),
  );
  showFront(login);
  input.focus();
}

class Monitor {
  #search = h("input", {
    type: "search",
    maxlength: 200,
    placeholder: "Find an id or a label",
    "aria-label": "Find an id or a label",
  });
  #top = h("div", { class: "top" });
  #tabs = h("nav", { "aria-label": "Views" });
  #view = h("div");
  #element = h(
    "div",
    { class: "monitor" },
    this.#top,
    h("div", { class: "bar" }, this.#tabs, this.#search),
    this.#view,
  );
  /** @type {Overview | null} */
  #overview = null;
  /** @type {Chart[] | null} */
  #charts = null;
  #timer = 0;
  #server;

  /** @param {string} secret */
  constructor(secret) {
    // The login goes at once, or a second press would start a second monitor in this page.
    showFront(h("p", { class: "lead" }, "Connecting…"));
    this.#server = new Server(secret, {
      changed: () => this.#poll(),
      refused: () => {
        clearTimeout(this.#timer);
        token.value = null;
        refresh(byId("alert"), null);
        showLogin("This is not the server's admin token.");
      },
    });
    addEventListener("hashchange", () => this.#element.isConnected && this.#poll());
    this.#search.addEventListener("input", () => this.#poll());
    this.#element.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement) location.hash = this.#linkTo({ study: target.value });
    });
    this.#element.addEventListener("click", async ({ target }) => {
      const order = /** @type {Element} */ (target).closest("[data-order]")?.getAttribute("data-order");
      if (!order || !this.#overview) return;
      await carryOut(JSON.parse(order), this.#overview, this.#server);
      this.#poll();
    });
  }

  /** The study and the view are in the address, so that a second window can show the charts. */
  get #place() {
    const { study, view } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    return { study, view: view in VIEWS ? view : "people" };
  }

  /** @param {Record<string, string>} change */
  #linkTo(change) {
    return `#${new URLSearchParams({ study: this.#overview?.study ?? "", view: this.#place.view, ...change })}`;
  }

  async #poll() {
    clearTimeout(this.#timer);
    const { study, view } = this.#place;
    try {
      const overview = await this.#server.ask({ type: "watch", study, search: this.#search.value });
      if (overview.study !== this.#overview?.study) this.#charts = null;
      this.#overview = overview;
      refresh(byId("alert"), null);
      this.#draw();
      if (view === "charts") {
        this.#charts = (await (await this.#server.fetch("choices", { study: overview.study })).json()).charts;
        this.#draw();
      }
    } catch (error) {
      const cause = this.#server.connected ? /** @type {Error} */ (error).message : "Reconnecting…";
      refresh(byId("alert"), `This is not up to date. ${cause}`);
      if (cause.startsWith("There is no study")) location.hash = "";
    }
    clearTimeout(this.#timer);
    const crowd = this.#overview ? this.#overview.participants.length + this.#overview.unlisted : 0;
    if (this.#server.connected) this.#timer = setTimeout(() => this.#poll(), EVERY_MS + crowd);
  }

  #draw() {
    const [overview, { view }] = [this.#overview, this.#place];
    if (!overview) return;
    if (!this.#element.isConnected) fill(byId("main"), this.#element);
    const stuck = overview.counts.stuck;
    document.title = `${stuck ? `(${stuck}) ` : ""}${overview.title} · Monitor`;
    patch(
      this.#top,
      headView(overview),
      ...(view === "charts" ? [] : [tilesView(overview), ...lobbiesView(overview)]),
    );
    const tabs = Object.entries(VIEWS).map(([name, title]) =>
      h("a", { href: this.#linkTo({ view: name }), "aria-current": name === view && "page" }, title),
    );
    patch(this.#tabs, ...tabs);
    this.#search.hidden = view !== "people";
    patch(
      this.#view,
      view === "charts" ? chartsView(this.#charts) : (view === "worlds" ? worldsView : peopleView)(overview),
    );
  }
}

if (token.value) new Monitor(token.value);
else showLogin();
