// The page on which an invited person agrees, and sends their own face.
import { $, explain, json, signIn, withFiles } from "./common.js";
import { CONSENT } from "./consent.js";
import { element } from "./rows.js";

const form = $("join");
$("consent-text").textContent = CONSENT;
form.onsubmit = async (event) => {
  event.preventDefault();
  $("send").disabled = true;
  try {
    await json("/v1/join", { body: withFiles({ consent: form.elements.consent.checked }, form.elements.pictures.files) });
    form.replaceChildren(element("h1", {}, "Thank you"), "Your face will work once it has been approved.");
  } catch (failure) {
    $("join-error").textContent = explain(failure);
    $("send").disabled = false;
  }
};
await signIn();
