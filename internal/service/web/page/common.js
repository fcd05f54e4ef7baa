// What both views need: a session, calls to the daemon, and a live picture.

const view = location.pathname.slice(1);

export const $ = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function showSignedOut(why) {
  $("signed-out-reason").textContent = why;
  document.body.dataset.session = "none";
}

// signIn trades the link's secret for a token, and takes it out of the address bar.
export async function signIn() {
  addEventListener("hashchange", () => location.reload());
  const link = location.hash.slice(1);
  if (link) {
    history.replaceState(null, "", location.pathname + location.search);
    const response = await fetch("/session", { method: "POST", headers: { Authorization: `Bearer ${link}` } });
    const reply = await response.json();
    // A kiosk's browser opens the same link at every start, so an old session outlives a used link.
    if (response.ok) localStorage[view] = reply.token;
    else if (!localStorage[view]) showSignedOut("This link has been used, or has expired.");
  } else if (!localStorage[view]) showSignedOut("");
  document.body.dataset.session ??= "valid";
  return signedIn();
}

export const signedIn = () => document.body.dataset.session === "valid";

export async function signOut() {
  await call("/session", { method: "DELETE" });
  delete localStorage[view];
  location.reload();
}

export async function call(path, { body, headers, ...options } = {}) {
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${localStorage[view]}`, ...headers },
    ...options,
  });
  if (response.status === 401) {
    delete localStorage[view];
    showSignedOut("The session has ended.");
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const json = async (path, options) => (await call(path, options)).json();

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
export async function mirror(canvas, camera, signal, onFrame) {
  while (!signal.aborted) {
    const pace = pause(document.hidden ? 1000 : 50);
    const response = await call(`/v1/picture?camera=${encodeURIComponent(camera)}`, { signal });
    const picture = await createImageBitmap(await response.blob());
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("bitmaprenderer").transferFromImageBitmap(picture);
    canvas.dataset.live = "yes";
    onFrame?.();
    await pace;
  }
}
