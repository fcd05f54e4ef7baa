// The list of people, and its search.
import { $, ask } from "./common.js";
import { edit } from "./edit.js";
import { count, fill, row } from "./rows.js";

const PAGE = 100;
export let people = [];
let shown = PAGE;

// folded makes "João" and "joao" alike.
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// The daemon writes a time in its own zone, which is the site's.
export const dayOf = (time) => time?.slice(0, 10) ?? "";
const ahead = (time) => new Date(time) > Date.now();

export const hasPass = (name) => people.some((person) => person.name === name && person.entries !== undefined);

function personRow({ name, groups = [], expires, last_day: lastDay, starts, suspended_until: suspended, entries, badge, faces, login, fault }) {
  const bar = ((expires && !ahead(expires)) || entries === 0) ? "expired" : ahead(starts) ? `starts ${dayOf(starts)}` : ahead(suspended) && `suspended until ${dayOf(suspended)}`;
  const details = [
    groups.map((group) => `@${group}`).join(" "), bar || (lastDay && `until ${lastDay}`), entries > 0 && `${count(entries, "entry", "entries")} left`,
    badge && `badge ${badge}`, login && "logs in", count(faces, "face"),
  ];
  return row([...name][0].toUpperCase(), fault || bar ? "bad" : "good", name, fault ? [fault] : details, { label: "Edit", run: () => edit(name) });
}

export function showPeople() {
  const words = folded($("search").value).split(/[\s@,]+/);
  const found = people.filter(({ searched }) => words.every((word) => searched.includes(word)));
  fill($("people"), found.slice(0, shown).map(personRow));
  $("more-people").hidden = found.length <= shown;
  $("people-note").textContent = found.length ? "" : people.length ? "Nobody fits." : "Nobody is enrolled yet.";
}

export async function loadPeople() {
  people = await ask("/v1/people");
  for (const person of people) person.searched = folded([person.name, person.badge, person.member, ...(person.groups ?? [])].join(" "));
  $("summary").textContent = people.length;
  showPeople();
}

$("search").oninput = () => ((shown = PAGE), showPeople());
$("more-people").onclick = () => ((shown += PAGE), showPeople());
