// Enrolling a person, at a camera or from pictures.
import { $, lines, mirror, pause, withFiles } from "./common.js";
import { CONSENT } from "./consent.js";
import { groupsOf, offerGroups, open } from "./dialogs.js";
import { cameras } from "./health.js";

// enrol adds faces to the person with a name, and without one takes only somebody new.
export function enrol(name) {
  const { form, fields, guarded, close, closed } = open($("enrol"));
  const go = (step) => {
    form.dataset.step = step;
    fields.consent.checked &&= step !== "details"; // the next try may be for somebody else
    $("next").disabled = step === "consent" && !fields.consent.checked;
    $("next").textContent = step !== "consent" ? "Continue" : fields.pictures.files.length ? "Enrol" : "Start the camera";
  };
  Object.assign(fields.person, { value: name ?? "", readOnly: Boolean(name) });
  $("new-terms").hidden = Boolean(name);
  fields.camera.replaceChildren(...cameras.map((camera) => new Option(camera, camera)));
  fields.consent.onchange = () => go("consent");
  $("consent-text").textContent = CONSENT;
  offerGroups(fields.groups);
  go("details");
  form.onsubmit = guarded(async () => {
    if (form.dataset.step === "details") return go("consent");
    const request = { name: fields.person.value.trim(), consent: fields.consent.checked, consent_how: "on the admin page" };
    if (!name) Object.assign(request, { new: true, groups: groupsOf(fields.groups.value), expires: fields.expires.value || undefined });
    go("collecting");
    await collect(request, fields, closed).then(close, (failure) => {
      if (!closed.aborted) go("details");
      throw failure;
    });
  });
}

async function collect(request, { camera, pictures: { files } }, closed) {
  const ended = new AbortController();
  const signal = AbortSignal.any([closed, ended.signal]);
  delete $("preview").dataset.live;
  $("frame").hidden = files.length > 0;
  $("progress").value = 0;
  $("advice").textContent = files.length ? "Looking at the pictures" : "Starting the camera";
  if (!files.length) preview(camera.value, signal);
  try {
    const body = files.length ? withFiles(request, files) : { ...request, camera: camera.value };
    for await (const { prompt } of lines("/v1/enroll", { body, signal })) {
      if (!prompt) return;
      $("advice").textContent = prompt.text;
      $("progress").value = prompt.progress ?? 0;
    }
    throw new Error("The daemon stopped before the person was enrolled.");
  } finally {
    ended.abort();
  }
}

async function preview(camera, signal) {
  while (!signal.aborted) await mirror($("preview"), camera, signal).catch(() => pause(200));
}
