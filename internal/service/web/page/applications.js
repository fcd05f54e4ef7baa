// Inviting people to send their own faces, and approving those.
import { $, ask, explain, json } from "./common.js";
import { open } from "./dialogs.js";
import { edit } from "./edit.js";
import { drawFace, element, fill, row } from "./rows.js";

export function invite() {
  const { form, fields, guarded } = open($("inviting"));
  form.onsubmit = guarded(async () => {
    fields.link.value = (await json("/v1/invitations", { body: { role: "join", person: fields.person.value.trim() } })).url;
    fields.link.select();
  });
}

function applicationRow({ name, time, face }) {
  const decide = (method) => json(`/v1/applications/${encodeURIComponent(name)}`, { method });
  const report = (work) => work.then(() => "", explain).then((failure) => ($("people-error").textContent = failure));
  const item = row("", "", name, [`sent on ${time.slice(0, 19).replace("T", " ")}`], { label: "Approve", run: () => report(decide("POST").then(() => edit(name))) });
  item.firstChild.replaceWith(element("canvas", { className: "face", ariaLabel: `The face that ${name} has sent` }));
  item.append(element("button", { onclick: () => report(decide("DELETE")), ariaLabel: `Decline ${name}` }, "Decline"));
  drawFace(item.firstChild, face);
  return item;
}

export async function loadApplications() {
  fill($("applications"), (await ask("/v1/applications")).map(applicationRow));
}
