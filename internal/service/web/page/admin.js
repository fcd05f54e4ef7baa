import { $, json, lines, pause, persist, signIn, signOut } from "./common.js";
import { edit, enrol, lastDay } from "./dialogs.js";
import { loadDoors, showDoorsOffline } from "./doors.js";
import { row } from "./rows.js";

const SHOWN = 100;
let people = [];
let cameras = [];

const count = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;

function personRow(person) {
  const { name, groups = [], expires, faces, login, fault } = person;
  const expired = expires && new Date(expires) <= Date.now();
  const term = expires && (expired ? "expired" : `until ${lastDay(expires)}`);
  const details = fault ? [fault] : [groups.map((group) => `@${group}`).join(" "), term, login && "logs in", count(faces, "face")];
  return row([...name][0].toUpperCase(), fault || expired ? "bad" : "good", name, details, { label: "Edit", run: () => edit(person) });
}

function showPeople() {
  const wanted = $("search").value.toLowerCase().replace(/^@/, "");
  const found = people.filter(({ name, groups = [] }) => [name, ...groups].some((text) => text.toLowerCase().includes(wanted)));
  $("people").replaceChildren(...found.slice(0, SHOWN).map(personRow));
  $("people-note").textContent =
    found.length > SHOWN ? `${found.length - SHOWN} more; search to find them.` : found.length ? "" : people.length ? "Nobody fits." : "Nobody is enrolled yet.";
}

async function loadPeople() {
  people = await json("/v1/people");
  showPeople();
}

function fleetRow({ connected, stale, behind, clashes = [] }) {
  const well = connected && !stale;
  const details = [connected ? "connected" : "not connected", stale && "stale, so the door denies", behind && `${behind} behind`, ...clashes];
  return row(well ? "✓" : "!", well ? "good" : "bad", "Fleet", details);
}

async function loadStatus() {
  const status = await json("/v1/status");
  cameras = status.cameras.map(({ name }) => name);
  $("summary").textContent = `${count(status.people, "person", "people")} · ${count(cameras.length, "camera")}`;
  const unlock = ({ name, camera }) => ({ label: "Unlock", run: () => json("/v1/unlock", { body: { name, camera } }).then(loadStatus) });
  $("health").replaceChildren(
    ...status.cameras.map(({ name, open, fault }) => row(fault ? "!" : "✓", fault ? "bad" : "good", `Camera ${name}`, [fault || (open ? "watching" : "idle")])),
    ...[status.fleet].filter(Boolean).map(fleetRow),
    ...status.locks.map((lock) => row("!", "bad", `${lock.name || lock.camera} is locked`, [`until ${new Date(lock.until).toLocaleTimeString()}`], unlock(lock))),
    ...status.faults.slice(0, SHOWN).map((fault) => row("!", "bad", "Fault", [fault])),
    ...(status.notes ?? []).slice(0, SHOWN).map((note) => row("·", "", "Note", [note])));
}

function eventRow({ time, event, person, door, camera, by, text, verdict, mode, alarm, outputs = [], dry_run: dryRun }) {
  const what = verdict?.result ?? event;
  const [badge, tone] = { granted: ["✓", "good"], opened: ["→", "good"], denied: ["✕", "bad"], fault: ["!", "bad"], locked: ["!", "bad"], alarm: ["!", "bad"] }[what] ?? ["·", ""];
  const title = what[0].toUpperCase() + what.slice(1) + (person ? `: ${person}` : "");
  const reason = what !== "granted" && (verdict?.reason ?? mode ?? alarm)?.replaceAll("_", " ");
  const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const deliveries = outputs.map(({ output, delivered, fault }) => (delivered ? `${output} delivered` : `${output} failed: ${fault}`));
  return row(badge, tone, title, [when, door || camera, reason, text, ...deliveries, dryRun && "dry run", by && `by ${by}`]);
}

async function loadEvents() {
  const events = await json("/v1/history");
  $("events").replaceChildren(...events.reverse().map(eventRow));
  $("events-note").textContent = events.length ? "" : "Nothing has happened since the daemon started.";
}

// coalesced runs a load at most once at a time, and once more if it was asked for meanwhile.
function coalesced(load) {
  let queue = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    queue = queue.then(() => ((waiting = false), load())).catch(showOffline).then(() => pause(200));
  };
}

function showOffline() {
  $("summary").textContent = "No answer from the daemon";
  showDoorsOffline();
}

const [refreshPeople, refreshEvents, refreshStatus, refreshDoors] = [loadPeople, loadEvents, loadStatus, loadDoors].map(coalesced);

async function follow() {
  for await (const { event } of lines("/v1/events")) {
    if (event === "prompt") continue;
    if (["watching", "enrolled", "amended", "removed"].includes(event)) refreshPeople();
    refreshEvents();
    refreshStatus();
    refreshDoors();
  }
}

if (await signIn()) {
  $("search").oninput = showPeople;
  $("sign-out").onclick = signOut;
  $("add").onclick = () => enrol(cameras);
  persist(follow, showOffline);
  persist(() => pause(3000).then(refreshStatus).then(refreshDoors)); // the end of a fault is no event
}
