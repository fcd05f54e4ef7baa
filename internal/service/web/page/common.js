// What both views need: a session, calls to the daemon, and a live picture.

const view = location.pathname.slice(1);

// A daemon that says nothing for this long is taken to be gone.
export const SILENCE_MS = 3000;

export const $ = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const option = (name) => new URLSearchParams(location.search).get(name);

function setOption(name, value) {
  const address = new URL(location);
  address.searchParams.set(name, value);
  history.replaceState(null, "", address);
}

function showSignedOut(why) {
  $("signed-out-reason").textContent = why;
  document.body.dataset.session = "none";
}

// A browser keeps a token for each view, and one for each door that a kiosk's link was bound to.
const keyFor = (door) => (door ? `${view} ${door}` : view);
const heldKey = () => [keyFor(option("door")), view].find((name) => name in localStorage);
let key;

function soleKey() {
  const held = Object.keys(localStorage).filter((name) => name.startsWith(`${view} `));
  return held.length === 1 ? held[0] : undefined;
}

// redeem trades a link for a token, and returns its key. With the same nonce it can be repeated after a lost reply.
async function redeem(link) {
  localStorage.nonce ??= crypto.getRandomValues(new Uint32Array(8)).join("-");
  const headers = { Authorization: `Bearer ${link}`, "Mien-Nonce": localStorage.nonce };
  const response = await fetch("/session", { method: "POST", headers, signal: AbortSignal.timeout(5000) });
  // A kiosk's browser opens the same link at every start, so an old session outlives a used link.
  if (response.status === 401) return heldKey();
  if (!response.ok) throw new Error(response.statusText);
  const { token, door } = await response.json();
  localStorage[keyFor(door)] = token;
  if (door && !option("door")) setOption("door", door);
  return keyFor(door);
}

// signIn keeps trying until the daemon answers, and only then takes the link's secret out of the address bar.
export async function signIn(onFailure) {
  endAbandonedSession();
  addEventListener("hashchange", () => location.reload());
  // People add options at the very end of a link too.
  const [, link, added] = location.hash.match(/^#?(\w*)(.*)/);
  for (const [name, value] of new URLSearchParams(added.replaceAll("?", "&"))) setOption(name, value);
  if (!link) key = heldKey() ?? (option("door") ? undefined : soleKey());
  while (link) {
    try {
      key = await redeem(link);
      break;
    } catch (error) {
      onFailure?.(error);
      document.body.dataset.session = "waiting";
      await pause(1000);
    }
  }
  history.replaceState(null, "", location.pathname + location.search);
  if (key) document.body.dataset.session = "valid";
  else showSignedOut(link && "This link has been used, or has expired.");
  return signedIn();
}

export const signedIn = () => document.body.dataset.session === "valid";

// signOut forgets the session at once. The daemon is told as soon as it answers, also by a later page.
export function signOut() {
  localStorage.abandoned = localStorage[key];
  delete localStorage[key];
  showSignedOut("");
  endAbandonedSession();
}

async function endAbandonedSession() {
  for (; localStorage.abandoned; await pause(1000)) {
    const headers = { Authorization: `Bearer ${localStorage.abandoned}` };
    await fetch("/session", { method: "DELETE", headers }).then(() => delete localStorage.abandoned, () => {});
  }
}

export async function call(path, { body, headers, ...options } = {}) {
  const token = localStorage[key];
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body instanceof FormData ? body : body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${token}`, ...headers },
    ...options,
  });
  if (response.status === 401 && token && token === localStorage[key]) {
    delete localStorage[key];
    key = heldKey();
    if (!key) showSignedOut("The session has ended.");
  }
  if (!response.ok) throw Object.assign(new Error((await response.json()).error), { status: response.status });
  return response;
}

export const json = async (path, options) => (await call(path, options)).json();

// ask is for an answer that a daemon gives at once, unless it hangs.
export const ask = (path) => json(path, { signal: AbortSignal.timeout(2 * SILENCE_MS) });

// withFiles is the body of a request that has files.
export function withFiles(request, files) {
  const form = new FormData();
  form.append("request", JSON.stringify(request));
  for (const file of files) form.append("file", file);
  return form;
}

// explain puts a failure into words for somebody who has no command line.
export function explain(failure) {
  if (failure.name === "TypeError" || failure.name === "TimeoutError") return "The daemon does not answer. Check that it runs, and try again.";
  return failure.message.replace(/,? or (use|enrol a picture with) --\w+/, "");
}

// lines yields each object of a streamed reply.
export async function* lines(path, options) {
  const response = await call(path, { headers: { Accept: "application/x-ndjson" }, ...options });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) return;
    const whole = (rest + value).split("\n");
    rest = whole.pop();
    for (const line of whole.map((text) => JSON.parse(text))) {
      if (line.error) throw new Error(line.error);
      yield line;
    }
  }
}

// persist runs work again whenever it ends or fails, as it does when the daemon restarts.
export async function persist(work, onFailure) {
  for (; signedIn(); await pause(1000)) await work().catch(onFailure);
}

// mirror draws a camera on a canvas, until the signal aborts or a frame fails to come.
export async function mirror(canvas, camera, signal) {
  while (!signal.aborted) {
    const pace = pause(document.hidden ? 1000 : 50);
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
    const response = await call(`/v1/picture?camera=${encodeURIComponent(camera)}`, { signal: inTime });
    const picture = await createImageBitmap(await response.blob());
    signal.throwIfAborted();
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("bitmaprenderer").transferFromImageBitmap(picture);
    canvas.dataset.live = "yes";
    await pace;
  }
}
