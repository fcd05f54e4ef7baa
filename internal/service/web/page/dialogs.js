// What the admin view's dialogs share.
import { $, explain } from "./common.js";
import { doors } from "./doors.js";
import { people } from "./people.js";
import { element, focus } from "./rows.js";

const openings = new Map();

// open shows a dialog afresh. Whatever an earlier opening has under way can no longer touch it.
export function open(dialog) {
  const form = dialog.querySelector("form");
  const error = form.querySelector(".error");
  const closed = new AbortController();
  const opener = document.activeElement.ariaLabel;
  const close = () => {
    if (closed.signal.aborted) return;
    closed.abort();
    dialog.close();
    focus(opener); // its row may have been drawn anew
  };
  openings.get(dialog)?.abort();
  openings.set(dialog, closed);
  form.reset();
  form.ariaBusy = error.textContent = "";
  form.querySelector(".close").onclick = dialog.oncancel = close;
  dialog.showModal();
  // guarded runs one handler at a time, and shows that it is at work and why it has failed.
  const guarded = (handle) => async (event) => {
    event?.preventDefault();
    if (form.ariaBusy) return;
    [form.ariaBusy, error.textContent] = ["true", ""];
    const failure = await handle().then(() => "", explain);
    if (!closed.signal.aborted) [form.ariaBusy, error.textContent] = ["", failure];
  };
  return { form, fields: form.elements, guarded, close, closed: closed.signal };
}

// confirm asks in a dialog of its own, which the second half of a double click cannot answer.
export function confirm(question, label) {
  const { form, close, closed } = open($("confirm"));
  $("question").textContent = question;
  $("agree").textContent = label;
  $("agree").onclick = (event) => event.detail <= 1;
  return new Promise((resolve) => {
    closed.onabort = () => resolve(false);
    form.onsubmit = (event) => (event.preventDefault(), resolve(true), close());
  });
}

export const groupsOf = (text) => text.split(/[,;]|\s@/).map((group) => group.trim().replace(/^@/, "")).filter(Boolean);

// offerGroups shows a button for each known group, with the doors that it opens.
export function offerGroups(field) {
  const listed = doors.flatMap(({ allows = [] }) => allows.filter((entry) => entry.startsWith("@")).map((entry) => entry.slice(1)));
  const known = [...new Set([...listed, ...people.flatMap(({ groups = [] }) => groups)])].sort();
  const mark = () => buttons.forEach((button) => (button.ariaPressed = groupsOf(field.value).includes(button.value)));
  const toggle = ({ currentTarget: { value } }) => {
    const groups = groupsOf(field.value);
    field.value = (groups.includes(value) ? groups.filter((group) => group !== value) : [...groups, value]).join(", ");
    mark();
  };
  const buttons = known.map((group) => {
    const opened = doors.filter(({ allows = [] }) => allows.includes(`@${group}`)).map(({ name }) => name);
    return element("button", { type: "button", value: group, onclick: toggle }, `@${group} `, element("small", {}, `opens ${opened.join(", ") || "no door here"}`));
  });
  field.form.querySelector(".groups").replaceChildren(...buttons);
  field.oninput = mark;
  mark();
}
