// The screens before a game with gestures: pairing a glove, and calibrating the camera.

import { button, fill, h, refresh, set } from "../dom.js";
import { plain } from "../format.js";
import { picture } from "../pictures.js";
import { page, show } from "../screens.js";
import { ROOT } from "../studies.js";
import { say } from "../words.js";
import { deviceName } from "./sensor.js";

/** @import {Camera} from "./camera.js" */
/** @import {Sensor} from "./sensor.js" */
/** @import {Terms} from "../types.js" */

/**
 * Lead through the sensor's setup, unless it is ready. Whoever cannot get it to work may go on with the mouse.
 * @param {Terms} terms
 * @param {Sensor} sensor
 * @param {() => void} ready
 */
export function setUp(terms, sensor, ready) {
  const { camera } = sensor;
  /** @param {boolean} withMouse */
  const finish = (withMouse) => {
    sensor.onChange = () => {};
    if (withMouse) sensor.putAside();
    if (camera) sensor.element.prepend(camera.drawing);
    ready();
  };
  const calibrated = !camera || terms.gestures.every((gesture) => camera.knows(gesture));
  if (sensor.setAside || (sensor.working && calibrated)) return finish(false);
  const start = button(say("terms.start"), () => finish(false));
  const { title, card, buttons, update } = camera
    ? calibration(camera, terms.gestures, start)
    : pairing(sensor, start);
  const giveUp = button(say("sensor.go_on_with_mouse"), () => finish(true), "secondary");
  show(page(terms.title, title, card, h("div", { class: "actions" }, ...buttons, giveUp)));
  (sensor.onChange = update)();
}

/**
 * @param {Sensor} sensor
 * @param {HTMLElement} start
 */
function pairing(sensor, start) {
  const [card, device] = [h("div", { class: "card setup", role: "status" }), deviceName(sensor.device)];
  const update = () => {
    const { code, gesture, working } = sensor;
    const flags = sensor.device === "glove" ? "" : ` --device ${sensor.device}`;
    start.hidden = !working;
    if (working)
      refresh(
        card,
        h("p", {}, say("sensor.try")),
        picture(gesture),
        h("p", { class: "total" }, plain(gesture)),
      );
    else if (!code) refresh(card, h("p", {}, say("sensor.no_signal", { device })));
    else
      refresh(
        card,
        h("p", {}, say("sensor.code")),
        h("p", { class: "pairing-code" }, code),
        h("code", {}, `framasi periphery run MODEL --url ${ROOT.href} --code ${code}${flags}`),
      );
  };
  return { title: say("sensor.pair", { device }), card, buttons: [start], update };
}

/**
 * @param {Camera} camera
 * @param {string[]} gestures
 * @param {HTMLElement} start
 */
function calibration(camera, gestures, start) {
  const [task, target] = [h("p", { role: "status" }), h("div", { class: "target" })];
  const card = h(
    "div",
    { class: "card setup" },
    h("div", { class: "mirror" }, camera.drawing, target),
    task,
    h("p", { class: "quiet" }, say("sensor.private")),
  );
  const objection = card.insertBefore(h("p", { class: "objection", role: "alert" }), card.lastChild);
  const nextOne = () => gestures.find((gesture) => !camera.knows(gesture));
  let recording = false;
  const record = button(say("sensor.record"), async () => {
    const gesture = nextOne();
    if (!gesture || recording || !camera.seesHand) return;
    recording = true;
    const alike = await camera.learn(gesture);
    recording = false;
    fill(objection, alike && say("sensor.too_alike", { gesture: plain(alike) }));
    update();
  });
  const again = button(say("sensor.again"), () => camera.forget(), "secondary");
  const update = () => {
    const [gesture, working] = [nextOne(), camera.state === "working"];
    const shown = gesture ?? camera.gesture;
    const step = { gesture: plain(shown), number: gestures.indexOf(gesture ?? "") + 1, of: gestures.length };
    const key = !working
      ? `camera_${camera.state}`
      : !gesture
        ? "try"
        : recording
          ? "hold"
          : camera.seesHand
            ? "show"
            : "no_hand";
    refresh(task, say(`sensor.${key}`, step));
    refresh(target, working && picture(shown), working && h("strong", {}, plain(shown)));
    set(record, { hidden: !gesture || !working, "aria-disabled": recording || !camera.seesHand });
    start.hidden = Boolean(gesture) || !working;
    again.hidden = !working || gesture === gestures[0];
  };
  return { title: say("sensor.calibrate"), card, buttons: [record, start, again], update };
}
