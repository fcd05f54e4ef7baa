// Health: what the daemon knows now, and what its last full check found.
import { $, ask, explain, json } from "./common.js";
import { confirm } from "./dialogs.js";
import { count, fill, row } from "./rows.js";

const BADGES = { ok: ["✓", "good"], fault: ["!", "bad"], note: ["·", ""], skipped: ["?", ""] };
export let cameras = [];
let checked = [];

// act shows why a button's request has failed.
const act = (path, body) => json(path, { body }).then(() => "", explain).then((failure) => ($("health-error").textContent = failure));

function findingRow({ grade, subject, text, mend, door }) {
  const test = async () => (await confirm(`This opens the door ${door} once.`, "Open")) && act("/v1/doors/command", { action: "open", door });
  return row(...BADGES[grade], subject[0].toUpperCase() + subject.slice(1), [text, mend], door && { label: "Test", run: test });
}

function lockRow({ name, camera, until }) {
  const unlock = { label: "Unlock", run: () => act("/v1/unlock", { name, camera }) };
  return row("!", "", `${name || camera} is locked`, [`until ${until.slice(11, 19)}`], unlock);
}

function fleetFinding({ connected, stale, behind, clashes = [] }) {
  const text = [connected ? "connected" : "not connected", stale && "stale, so the door denies", behind && `${behind} behind`, ...clashes];
  return { grade: connected && !stale ? "ok" : "fault", subject: "fleet", text: text.filter(Boolean).join(" · ") };
}

// merged takes from the full check only what the daemon cannot know now.
function merged(now) {
  const known = ["daemon", "rules", "people", ...now.filter(({ grade }) => grade !== "skipped").map(({ subject }) => subject)];
  const earlier = checked.filter(({ grade, subject }) => !known.includes(subject) && (grade !== "ok" || subject.startsWith("camera ")));
  return [...now.filter(({ grade, subject }) => grade !== "skipped" || !earlier.some((found) => found.subject === subject)), ...earlier];
}

function showSign(text, well) {
  $("sign").textContent = text;
  $("sign").className = well ? "good" : "bad";
}

export async function loadHealth() {
  const [status, now] = await Promise.all([ask("/v1/status"), ask("/v1/health")]);
  const notes = (status.notes ?? []).map((text) => ({ grade: "note", subject: "note", text }));
  const findings = [...merged(now), ...[status.fleet].filter(Boolean).map(fleetFinding), ...notes];
  const faults = findings.filter(({ grade }) => grade === "fault");
  cameras = status.cameras.map(({ name }) => name);
  fill($("health"), [...new Set([...faults, ...findings])].map(findingRow).concat(status.locks.map(lockRow)));
  showSign(faults.length ? count(faults.length, "fault") : "No known fault", !faults.length);
}

export function showHealthOffline() {
  fill($("health"), [findingRow({ grade: "fault", subject: "daemon", text: "it does not answer", mend: "Run: sudo systemctl restart mien" })]);
  showSign("No answer from the daemon", false);
}

// checkFully has the daemon look through every camera, which takes some seconds each.
export async function checkFully() {
  Object.assign($("check"), { disabled: true, textContent: "Checking…" });
  checked = await json("/v1/doctor", { method: "POST" }).catch(() => []);
  Object.assign($("check"), { disabled: false, textContent: "Check again" });
  await loadHealth().catch(showHealthOffline);
}

$("check").onclick = checkFully;
