// A short tune for each prompt and verdict. The door's own states have none, so an empty doorstep is quiet.

import { option } from "./common.js";

const NOTE_SECONDS = 0.11;
const VOLUME = 0.25;

// Notes are in semitones above middle C. The directions differ in tune, since many screens have one speaker.
const advice = { notes: [9] };
const refusal = { notes: [0, -3, -6] };
const tunes = {
  look_ahead: { notes: [12] },
  say_hello: { notes: [16, 12, 16] },
  turn_left: { notes: [7, 7], side: -0.7 },
  turn_right: { notes: [19, 19, 19], side: 0.7 },
  look_up: { notes: [12, 24] },
  look_down: { notes: [12, 0] },
  more_light: advice, come_closer: advice, move_to_middle: advice, uncover: advice,
  welcome: { notes: [12, 16, 19, 24] },
  passed_on: { notes: [12, 19] },
  try_again: { notes: [4, 0, 4] },
  not_opened: { notes: [6, 0, 6, 0] },
  not_recognised: refusal, not_confirmed: refusal, not_allowed: refusal, expired: refusal, locked_out: refusal,
};

let context;

// audio is nothing if the sound is turned off.
const audio = () => (option("sound") === "off" ? undefined : (context ??= new AudioContext()));

// A browser may keep a page silent until somebody has touched it.
export const awaitsTap = () => audio()?.state === "suspended";
export const wakeSound = () => audio()?.resume();

export function play(message) {
  // A suspended context would save the tunes up, and play them all at the first tap.
  if (!tunes[message] || audio()?.state !== "running") return;
  const { notes, side = 0 } = tunes[message];
  notes.forEach((note, i) => {
    const start = context.currentTime + i * NOTE_SECONDS;
    const tone = new OscillatorNode(context, { type: "triangle", frequency: 261.63 * 2 ** (note / 12) });
    const loudness = new GainNode(context, { gain: 0 });
    // A tone that starts or stops at once clicks.
    loudness.gain.setValueAtTime(0, start).linearRampToValueAtTime(VOLUME, start + 0.01).linearRampToValueAtTime(0, start + NOTE_SECONDS);
    tone.connect(loudness).connect(new StereoPannerNode(context, { pan: side })).connect(context.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  });
}
