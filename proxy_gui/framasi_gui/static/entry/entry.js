// The entry form. A draft outlasts a reload, and ends with the tab.

import { button, byId, fill, h, set } from "../dom.js";
import "../echoes.js";
import { Slot } from "../storage.js";
import { TIT_FOR_TAT, drawLookup, withMemory } from "./lookup.js";
import { post } from "./post.js";
import { showTrial } from "./trial.js";

const MOST_CODE_BYTES = 2 ** 18;

const draft = new Slot("sessionStorage", "framasi-entry");
const form = /** @type {HTMLFormElement} */ (byId("form"));
const noisy = /** @type {HTMLInputElement} */ (byId("noisy"));
const upload = /** @type {HTMLInputElement} */ (byId("file"));
const named = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);

// A table for each memory that was edited, so that a look at another memory loses nothing.
/** @type {Record<string, import("./lookup.js").Lookup>} */
let edited = {};
let lookup = { ...TIT_FOR_TAT };

/** @param {string} name */
const chosen = (name) => new FormData(form).get(name);

function keepDraft() {
  draft.value = { fields: [...new FormData(form)], lookup, edited };
}

function restoreDraft() {
  if (!draft.value) return;
  const fields = new URLSearchParams(draft.value.fields);
  for (const input of named) {
    if (input.type === "radio" || input.type === "checkbox")
      input.checked = fields.getAll(input.name).includes(input.value);
    else input.value = fields.get(input.name) ?? "";
  }
  ({ lookup, edited } = draft.value);
}

function tryOut() {
  showTrial(lookup, noisy.checked ? 2 : 1);
}

function draw() {
  const byCode = chosen("way") === "code";
  const memory = Number(chosen("memory"));
  if (memory !== lookup.memory) lookup = edited[memory] ?? withMemory(lookup, memory);
  byId("by-table").hidden = byId("trial").hidden = byCode;
  byId("by-code").hidden = !byCode;
  upload.required = byCode;
  drawLookup(lookup, () => {
    edited[memory] = lookup;
    keepDraft();
    tryOut();
  });
  tryOut();
}

async function uploadedCode() {
  const [file] = upload.files ?? [];
  if (file.size > MOST_CODE_BYTES) throw new Error("The Python file may have at most 256 KiB.");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch (cause) {
    throw new Error("The file cannot be read. Save it as UTF-8 text, and choose it again.", { cause });
  }
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  if (byId("send").hasAttribute("aria-disabled")) return;
  set(byId("send"), { "aria-disabled": true });
  fill(byId("refusal"));
  try {
    const fields = new FormData(form);
    const strategy = chosen("way") === "code" ? { code: await uploadedCode() } : lookup;
    const competitions = fields.getAll("competitions").map(Number);
    showReceipt(await post("api/entries", { ...Object.fromEntries(fields), ...strategy, competitions }));
  } catch (error) {
    fill(byId("refusal"), /** @type {Error} */ (error).message);
    // After Enter in a field, a phone may show neither the refusal nor the button under it.
    byId("send").scrollIntoView({ block: "nearest" });
  }
  set(byId("send"), { "aria-disabled": null });
}

/** @param {{ entry: string, acronym: string, competitions: number[] }} saved */
function showReceipt({ entry, acronym, competitions }) {
  const heading = h("h2", { tabindex: -1 }, `${acronym} is entered`);
  const list = new Intl.ListFormat("en-GB").format(competitions.map(String));
  const review = chosen("way") === "code" ? ", once the organiser has read it" : "";
  const again = button("Enter another strategy", () => location.reload(), "secondary");
  fill(
    byId("receipt"),
    heading,
    h(
      "p",
      { class: "lead" },
      `It plays in competition${competitions.length > 1 ? "s" : ""} ${list}${review}.`,
    ),
    h("p", { class: "quiet" }, "To ask the organiser about it, name the entry ", h("code", {}, entry), "."),
    again,
  );
  for (const input of named) if (["acronym", "description", "notes"].includes(input.name)) input.value = "";
  keepDraft();
  form.hidden = true;
  byId("receipt").hidden = false;
  heading.focus();
}

form.addEventListener("input", (event) => {
  if (["way", "memory"].includes(/** @type {HTMLInputElement} */ (event.target).name)) draw();
  keepDraft();
});
form.addEventListener("submit", send);
noisy.addEventListener("change", tryOut);
restoreDraft();
draw();
