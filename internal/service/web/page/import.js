// Importing a list of members: first a dry run, and then the real one.
import { $, lines, withFiles } from "./common.js";
import { open } from "./dialogs.js";
import { element } from "./rows.js";

function report({ added = [], changed = [], unchanged, problems = [], notes = [] }, dryRun) {
  const summary = `${dryRun ? "To do" : "Done"}: ${added.length} added, ${changed.length} changed, ${unchanged} unchanged, ${problems.length} failed.`;
  $("import-report").replaceChildren(
    element("strong", {}, summary),
    ...problems.map((text) => element("p", { className: "error" }, text)),
    ...notes.map((text) => element("p", { className: "note" }, text)));
}

export function importMembers() {
  const { form, fields, guarded, closed } = open($("importing"));
  let dryRun;
  const go = (next) => ($("run-import").textContent = (dryRun = next) ? "Check" : "Import");
  form.oninput = () => ($("import-report").replaceChildren(), go(true));
  form.oninput();
  form.onsubmit = guarded(async () => {
    const body = withFiles({ dry_run: dryRun, consent_how: fields.consent.value }, [...fields.list.files, ...fields.photos.files]);
    for await (const line of lines("/v1/import", { body, signal: closed })) {
      if (line.prompt) $("import-report").replaceChildren(line.prompt.text);
      else return report(line, dryRun), go(!dryRun);
    }
    throw new Error("The daemon stopped in the middle. Import the list again to finish.");
  });
}
