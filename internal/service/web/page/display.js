// Puts one of the daemon's screens into words and shapes.

import { $ } from "./common.js";
import { awaitsTap, play } from "./sounds.js";

// These messages fill the screen. Any other stands below the picture.
const panels = {
  granted: ["welcome", "unlocked"],
  denied: ["not_recognised", "not_confirmed", "not_allowed", "expired", "locked_out", "lockdown"],
  unavailable: ["not_opened", "no_camera", "blind", "out_of_order", "no_door", "other_door"],
};

let texts = {};
let shown;

export function setWording(wording) {
  texts = wording.texts;
  Object.assign(document.documentElement, { lang: wording.lang, dir: wording.dir });
  write("signed-out-title", texts.signed_out);
  write("silent", texts.tap_for_sound);
  if (shown) show(shown);
}

// write leaves a text alone that is there already, or a screen reader would repeat it at each heartbeat.
function write(id, text = "") {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export function show(screen) {
  const { door, message, step, again, opening } = screen;
  const words = (key) => (texts[key] ?? "").replace(/\{(\w+)\}/g, (_, name) => screen[name] ?? "");
  const panel = Object.keys(panels).find((state) => panels[state].includes(message));
  const [, large, small] = words(message).match(/^([^\n]*)\n?(.*)$/s);

  Object.assign($("screen").dataset, { state: panel ?? "live", message, opening: opening ?? "" });
  write("door", door);
  write("clock", new Date().toLocaleTimeString(document.documentElement.lang, { hour: "numeric", minute: "2-digit" }));
  write("headline", panel ? large : "");
  write("detail", panel ? small : "");
  write("step", step ? words("step") : "");
  write("guidance", panel ? "" : large);
  write("hint", panel ? "" : again ? words("again") : small);
  $("silent").hidden = !awaitsTap();

  if (message !== shown?.message || step !== shown.step || opening !== shown.opening) play(message);
  shown = screen;
}
