// Enrolling and editing a person.
import { $, json, lines, mirror, pause } from "./common.js";

const groupsOf = (text) => text.split(",").map((group) => group.trim().replace(/^@/, "")).filter(Boolean);

// lastDay is the local date of the last moment before an expiry. Swedish writes it as a date field does.
export const lastDay = (expires) => new Date(new Date(expires) - 1).toLocaleDateString("sv");

// open shows a dialog afresh. It returns its fields, and a wrapper that shows the errors of a handler.
function open(dialog) {
  const form = dialog.querySelector("form");
  const error = form.querySelector(".error");
  form.reset();
  error.textContent = "";
  form.querySelector(".close").onclick = () => dialog.close();
  dialog.showModal();
  const guarded = (handle) => async (event) => {
    event.preventDefault();
    error.textContent = "";
    await handle().catch((failure) => (error.textContent = failure.name === "AbortError" ? "" : failure.message));
  };
  return { form, fields: form.elements, guarded };
}

export function enrol(cameras) {
  const dialog = $("enrol");
  const { form, fields, guarded } = open(dialog);
  const go = (step) => {
    form.dataset.step = step;
    $("next").disabled = step === "consent" && !fields.consent.checked;
    $("next").textContent = step === "consent" ? "Start the camera" : "Continue";
  };
  fields.camera.replaceChildren(...cameras.map((name) => new Option(name, name)));
  fields.consent.onchange = () => go("consent");
  go("details");
  form.onsubmit = guarded(async () => {
    if (form.dataset.step === "details") return go("consent");
    go("sitting");
    try {
      await sit(dialog, fields);
      dialog.close();
    } finally {
      go("details");
    }
  });
}

async function sit(dialog, { person, camera, consent, groups, expires }) {
  const ended = new AbortController();
  const { signal } = ended;
  dialog.onclose = () => ended.abort();
  delete $("preview").dataset.live;
  $("progress").value = 0;
  $("advice").textContent = "Starting the camera";
  (async () => {
    while (!signal.aborted) await mirror($("preview"), camera.value, signal).catch(() => pause(200));
  })();
  const body = {
    name: person.value.trim(),
    camera: camera.value,
    consent: consent.checked,
    groups: groups.value.trim() ? groupsOf(groups.value) : undefined,
    expires: expires.value || undefined,
  };
  try {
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

export function edit({ name, groups = [], expires, created_at: createdAt, created_by: createdBy }) {
  const dialog = $("edit");
  const { form, fields, guarded } = open(dialog);
  const path = `/v1/people/${encodeURIComponent(name)}`;
  const was = { groups: groups.join(", "), expires: expires ? lastDay(expires) : "" };
  $("edit-name").textContent = name;
  $("edit-made").textContent = createdAt ? `Enrolled on ${new Date(createdAt).toLocaleDateString()} by ${createdBy}` : "";
  fields.groups.value = was.groups;
  fields.expires.value = was.expires;
  form.onsubmit = guarded(async () => {
    // Only what was changed, or an expiry at noon would move to midnight.
    const body = {
      groups: fields.groups.value === was.groups ? undefined : groupsOf(fields.groups.value),
      expires: fields.expires.value === was.expires ? undefined : fields.expires.value || "never",
    };
    await json(path, { body });
    dialog.close();
  });
  $("remove").textContent = "Remove";
  $("remove").onclick = () => {
    $("remove").textContent = "Delete their faces for good";
    $("remove").onclick = guarded(() => json(path, { method: "DELETE" }).then(() => dialog.close()));
  };
}
