// The kiosk's connections. The daemon decides what is on the screen, and for how long.

import { $, SILENCE_MS, lines, mirror, option, pause, persist, signIn } from "./common.js";
import { setWording, show } from "./display.js";
import { wakeSound } from "./sounds.js";

// followTexts needs no session, since a screen without one has something to say too.
async function followTexts() {
  for (; ; await pause(2000)) {
    try {
      const response = await fetch("/kiosk/texts", { signal: AbortSignal.timeout(SILENCE_MS) });
      if (response.ok) setWording(await response.json());
    } catch {
      // The last texts will do.
    }
  }
}

const clearPicture = () => delete $("picture").dataset.live;
let filming = { camera: "", ended: new AbortController() };

// film shows the picture of a camera, or of none.
async function film(camera) {
  if (camera === filming.camera) return;
  filming.ended.abort();
  clearPicture();
  filming = { camera, ended: new AbortController() };
  const { signal } = filming.ended;
  for (; camera && !signal.aborted; await pause(500)) await mirror($("picture"), camera, signal).catch(clearPicture);
}

// followScreen fails when the stream ends, and when its heartbeat does.
async function followScreen() {
  const silence = new AbortController();
  const awaitHeartbeat = () => setTimeout(() => silence.abort(), SILENCE_MS);
  let timer = awaitHeartbeat();
  for await (const screen of lines(`/v1/doors/screen?door=${encodeURIComponent(option("door") ?? "")}`, { signal: silence.signal })) {
    clearTimeout(timer);
    timer = awaitHeartbeat();
    show(screen);
    film(screen.camera);
  }
  throw new Error("the daemon has stopped");
}

function showFailure(error) {
  show({ message: error.status === 403 ? "other_door" : "out_of_order" });
  film("");
}

addEventListener("keydown", wakeSound);
addEventListener("click", () => {
  wakeSound();
  document.documentElement.requestFullscreen?.();
});
followTexts();
if (await signIn(showFailure)) persist(followScreen, showFailure);
