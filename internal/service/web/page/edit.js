// Changing and removing a person.
import { $, ask, json } from "./common.js";
import { confirm, groupsOf, offerGroups, open } from "./dialogs.js";
import { enrol } from "./enrol.js";
import { dayOf } from "./people.js";
import { drawFace } from "./rows.js";

// Each field has its text for a person, and its part of a request for a text.
const FIELDS = {
  person: [({ name }) => name, (text) => ({ rename: text.trim() })],
  groups: [({ groups = [] }) => groups.join(", "), (text) => ({ groups: groupsOf(text) })],
  badge: [({ badge = "" }) => badge, (text) => ({ badge: text.trim() })],
  starts: [({ starts }) => dayOf(starts), (text) => ({ starts: text || "now" })],
  expires: [(person) => dayOf(person.last_day), (text) => ({ expires: text || "never" })],
  suspended: [(person) => dayOf(person.suspended_until), (text) => ({ suspended_until: text || "now" })],
  entries: [({ entries = "" }) => String(entries), (text) => ({ entries: text ? Number(text) : -1 })],
  liveness: [({ passive }) => (passive ? "passive" : "challenge"), (text) => ({ passive: text === "passive" })],
};

function history({ created_at: createdAt, created_by: createdBy, consent }) {
  const agreed = consent ? `Agreed on ${dayOf(consent.at)}, ${consent.how}, through ${consent.by}.` : "No consent is recorded.";
  return `Enrolled on ${dayOf(createdAt)} by ${createdBy}. ${agreed}`;
}

export function edit(name) {
  const { form, fields, guarded, close, closed } = open($("edit"));
  const path = `/v1/people/${encodeURIComponent(name)}`;
  $("edit-name").textContent = name;
  $("edit-made").textContent = "";
  $("terms").disabled = $("save").disabled = true;
  delete $("face").dataset.live;
  $("add-faces").onclick = () => (close(), enrol(name));
  $("remove").onclick = async () => {
    if (await confirm(`Delete the faces of ${name} for good, and take the name out of the log?`, "Delete")) guarded(() => json(path, { method: "DELETE" }).then(close))();
  };
  guarded(async () => {
    const { person, faces } = await ask(path);
    if (closed.aborted) return;
    for (const [field, [textOf]] of Object.entries(FIELDS)) fields[field].value = textOf(person);
    $("edit-made").textContent = history(person);
    $("terms").disabled = $("save").disabled = false;
    offerGroups(fields.groups);
    form.onsubmit = guarded(() => {
      // Only what was changed, or an expiry at noon would move to midnight.
      const changes = Object.entries(FIELDS).map(([field, [textOf, requestOf]]) => fields[field].value !== textOf(person) && requestOf(fields[field].value));
      return json(path, { body: Object.assign({ if_revision: person.revision }, ...changes) }).then(close);
    });
    await drawFace($("face"), faces[0]);
  })();
}
