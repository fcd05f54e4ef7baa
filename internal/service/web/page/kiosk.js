import { $, json, lines, mirror, persist, signIn } from "./common.js";

const IDLE = "Step up and look at the camera";
const VERDICT_MS = 3500;
const refusals = {
  no_match: ["Not recognised", "Step away, then try again"],
  not_live: ["Not confirmed", "Step away, then try again"],
  not_allowed: ["No entry", "You have no access here now"],
  locked_out: ["Locked", "Too many tries. Come back in a while"],
  too_dark: ["Too dark", "The camera cannot see you"],
  stale: ["Out of order", "Please use another way in"],
  no_camera: ["Out of order", "The camera is not working"],
};

let holdUntil = 0;
let fadeTimer;

function show(state, action = "") {
  clearTimeout(fadeTimer);
  Object.assign($("screen").dataset, { state, action });
}

function guide(text, action) {
  const [, step = "", words] = (text || IDLE).match(/^(?:(.*\d of \d): )?(.*)$/s);
  $("step").textContent = step;
  $("guidance").textContent = words;
  show(text ? "prompt" : "idle", action);
}

function announce(result, headline, detail) {
  $("headline").textContent = headline;
  $("detail").textContent = detail;
  show(result);
}

function handle({ text, action, person, verdict }) {
  if (!verdict) {
    // Advice can wait for a verdict to be read. The next person's attempt cannot.
    if (action || Date.now() >= holdUntil) guide(text, action);
  } else if (verdict.reason === "no_face" || verdict.reason === "busy") {
    guide();
  } else {
    const words = verdict.result === "granted" ? ["Welcome", person] : (refusals[verdict.reason] ?? ["No entry", "Please ask for help"]);
    announce(verdict.result, ...words);
    holdUntil = Date.now() + VERDICT_MS;
    fadeTimer = setTimeout(guide, VERDICT_MS);
  }
}

async function watchDoor() {
  const wanted = new URLSearchParams(location.search).get("door");
  const door = (await json("/v1/doors")).find(({ name }) => wanted === null || name === wanted);
  if (!door) return announce("unavailable", "No door", "The config has no such door");
  $("door").textContent = door.name;
  const ended = new AbortController();
  const follow = async () => {
    for await (const event of lines("/v1/doors/events", { signal: ended.signal })) if (event.door === door.name) handle(event);
  };
  const onFrame = () => $("screen").dataset.state === "unavailable" && Date.now() >= holdUntil && guide();
  await Promise.race([follow(), mirror($("picture"), door.camera, ended.signal, onFrame)]).finally(() => ended.abort());
}

function tick() {
  $("clock").textContent = new Date().toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
}

if (await signIn()) {
  tick();
  setInterval(tick, 1000);
  guide();
  addEventListener("click", () => document.documentElement.requestFullscreen?.());
  persist(watchDoor, () => announce("unavailable", "Out of order", "Please use another way in"));
}
