// The admin view: it keeps each of its sections up to date.
import { $, lines, pause, persist, signIn, signOut, signedIn } from "./common.js";
import { invite, loadApplications } from "./applications.js";
import { loadDoors, showDoorsOffline } from "./doors.js";
import { checkFully, loadHealth, showHealthOffline } from "./health.js";
import { importMembers } from "./import.js";
import { loadLog } from "./log.js";
import { hasPass, loadPeople, showPeople } from "./people.js";
import { enrol } from "./enrol.js";

// coalesced runs a load at most once at a time, and once more if it was asked for meanwhile.
function coalesced(load) {
  let queue = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    queue = queue.then(() => ((waiting = false), signedIn() && load())).catch(showOffline).then(() => pause(200));
  };
}

function showOffline() {
  showHealthOffline();
  showDoorsOffline();
}

const [refreshPeople, refreshLog, refreshHealth, refreshDoors] = [() => Promise.all([loadPeople(), loadApplications()]), loadLog, loadHealth, loadDoors].map(coalesced);
const ended = new AbortController();

async function follow() {
  for await (const { event, person } of lines("/v1/events", { signal: ended.signal })) {
    if (event === "prompt") continue;
    // The list of a large site takes megabytes, and an opening changes only the entries that a visitor has left.
    if (event === "opened" ? hasPass(person) : !["verdict", "mode", "command", "exit", "alarm"].includes(event)) refreshPeople();
    refreshLog();
    refreshHealth();
    refreshDoors();
  }
}

// An expiry, a covered camera, a daemon that hangs and what other machines log are no events here.
async function poll() {
  await pause(3000);
  showPeople();
  refreshLog();
  refreshHealth();
  refreshDoors();
}

if (await signIn()) {
  $("sign-out").onclick = () => (ended.abort(), signOut());
  $("add").onclick = () => enrol();
  $("invite").onclick = invite;
  $("import").onclick = importMembers;
  for (const link of document.querySelectorAll("nav button")) link.onclick = () => $(link.value).scrollIntoView();
  persist(follow, showOffline);
  persist(poll);
  checkFully();
}
