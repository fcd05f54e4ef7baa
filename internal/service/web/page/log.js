// The log, and its filters.
import { $, ask, explain } from "./common.js";
import { doors } from "./doors.js";
import { fill, row } from "./rows.js";

const BADGES = { granted: ["✓", "good"], opened: ["→", "good"], denied: ["✕", "bad"], fault: ["!", "bad"], locked: ["!", "bad"], alarm: ["!", "bad"] };
const filters = $("filters");
let pages = 1;
let asked = 0;

function eventRow({ time, event, person, erased, node, door, camera, by, text, verdict, mode, alarm, outputs = [], dry_run: dryRun }) {
  const what = verdict?.result ?? event;
  const title = what[0].toUpperCase() + what.slice(1) + (erased ? ": somebody who is not enrolled now" : person ? `: ${person}` : "");
  const reason = what !== "granted" && (verdict?.reason ?? mode ?? alarm)?.replaceAll("_", " ");
  const deliveries = outputs.map(({ output, delivered, fault }) => (delivered ? `${output} delivered` : `${output} failed: ${fault}`));
  const details = [time.slice(0, 19).replace("T", " "), door || camera, node && `on ${node}`, reason, text, ...deliveries, dryRun && "dry run", by && `by ${by}`];
  return row(...(BADGES[what] ?? ["·", ""]), title, details);
}

async function read() {
  const query = new URLSearchParams([...new FormData(filters)].map(([name, value]) => [name, value.trim()]));
  const events = [];
  for (let page = 0; page < pages && query.get("before") !== ""; page++) {
    const { events: more, next = "" } = await ask(`/v1/log?${query}`);
    events.push(...more);
    query.set("before", next);
  }
  return { events, more: query.get("before") !== "", note: events.length ? "" : "No event fits." };
}

export async function loadLog() {
  const turn = ++asked;
  const { events = [], more, note } = await read().catch((failure) => ({ note: explain(failure) }));
  if (turn !== asked) return; // a later answer may be here already
  fill($("events"), events.map(eventRow));
  $("more-events").hidden = !more;
  $("events-note").textContent = note;
}

filters.onchange = filters.onsubmit = (event) => (event.preventDefault(), (pages = 1), loadLog());
filters.elements.door.onfocus = () => $("door-names").replaceChildren(...doors.map(({ name }) => new Option(name)));
$("more-events").onclick = () => (pages++, loadLog());
