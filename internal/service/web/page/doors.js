// The doors of the admin view: their states, and the commands.
import { $, ask, explain, json } from "./common.js";
import { element, row } from "./rows.js";

const MODES = { locked: "Locked", pulsing: "Opening", held: "Held unlocked", unlocked_hours: "Unlocked by its hours", lockdown: "In lockdown" };
const ALARMS = { held_open: "Held open", forced: "Forced" };
const HOLDS = { "5m": "5 min", "20m": "20 min", "1h": "1 hour", "4h": "4 hours" };

// Each door keeps its elements, so that an update takes no button from under a finger.
let views = new Map();
let asked = 0;
export let doors = [];
const underWay = new Set();

const clock = (time) => new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });

// button gives a command once for a double click, and not again before the answer.
function button(label, error, command, className = "") {
  const made = element("button", { className }, label);
  made.onclick = async ({ detail: clicks }) => {
    if (clicks > 1 || underWay.has(made)) return;
    underWay.add(made);
    error.textContent = "";
    await json("/v1/doors/command", { body: command() }).catch((failure) => (error.textContent = explain(failure)));
    underWay.delete(made);
    await loadDoors().catch(showDoorsOffline);
  };
  return made;
}

function newView(door) {
  const error = element("p", { className: "error", role: "alert" });
  const length = element("select", { ariaLabel: `Length of a hold of ${door}` }, ...Object.entries(HOLDS).map(([value, text]) => new Option(text, value)));
  const command = (label, action, more = () => ({})) =>
    Object.assign(button(label, error, () => ({ action, door, ...more() })), { name: action, ariaLabel: `${label} ${door}` });
  const controls = {
    open: command("Open", "open"), hold: command("Hold", "hold", () => ({ for: length.value })), length,
    lockdown: command("Lock down", "lockdown"), release: command("Release", "release"),
  };
  const state = element("ul", {});
  return { state, controls, whole: element("article", {}, state, element("div", { className: "commands" }, ...Object.values(controls)), error) };
}

function show({ state, controls }, door) {
  const { name, mode, by, until, all, open, alarms = [], faults = [], last_person: lastPerson, has_relay: hasRelay } = door;
  const lockdown = mode === "lockdown";
  const problems = [...alarms.map((alarm) => ALARMS[alarm]), ...faults];
  const [badge, tone] = lockdown || problems.length ? ["!", "bad"] : [door.unlocked ? "→" : "✓", "good"];
  const what = mode === "locked" && !hasRelay ? "Ready" : MODES[mode]; // without a relay, mien does not know the lock
  const item = row(badge, tone, name, [
    what + (all ? " with all doors" : "") + (until && mode !== "pulsing" ? ` until ${clock(until)}` : "") + (by ? `, by ${by}` : ""),
    open !== undefined && (open ? "stands open" : "shut"),
    lastPerson && `last let in: ${lastPerson}`,
  ]);
  item.lastChild.append(...problems.map((problem) => element("p", { className: "error" }, problem)));
  state.replaceChildren(item);
  controls.hold.hidden = controls.length.hidden = !hasRelay;
  controls.open.disabled = controls.hold.disabled = controls.length.disabled = controls.lockdown.disabled = lockdown;
  controls.release.disabled = Boolean(all) || !(lockdown || mode === "held");
}

export async function loadDoors() {
  const turn = ++asked;
  const answer = await ask("/v1/doors/states");
  if (turn !== asked) return; // a later answer may be here already
  doors = answer;
  views = new Map(doors.map(({ name }) => [name, views.get(name) ?? newView(name)]));
  for (const door of doors) show(views.get(door.name), door);
  const wanted = [...views.values()].map(({ whole }) => whole);
  const shown = $("doors").children;
  if (wanted.length !== shown.length || wanted.some((whole, i) => whole !== shown[i])) $("doors").replaceChildren(...wanted);
  $("doors-card").hidden = $("to-doors").hidden = !doors.length;
}

// showDoorsOffline keeps an old state from passing for the present one.
export function showDoorsOffline() {
  for (const [name, { state }] of views) state.replaceChildren(row("?", "", name, ["Unknown: no answer from the daemon"]));
}

$("all-doors").append(
  button("Lock down all", $("doors-error"), () => ({ action: "lockdown", all: true }), "danger"),
  button("Release all", $("doors-error"), () => ({ action: "release", all: true })));
