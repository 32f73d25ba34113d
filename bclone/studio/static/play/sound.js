// The game's sounds, made in the browser. They are soft, and a loss is no punishment.

import { preferences } from "./preferences.js";

const MIDDLE_C = 261.63;
const PENTATONIC = [0, 2, 4, 7, 9];
/** For each sound: its notes as steps of that scale, the seconds between them, and those for which each rings. */
const TUNES = {
  count: { steps: [3], gap: 0, ring: 0.15 },
  go: { steps: [8], gap: 0, ring: 0.4 },
  star: { steps: [9, 11], gap: 0.06, ring: 0.25 },
  climb: { steps: [0], gap: 0, ring: 0.35 },
  crossed: { steps: [5, 7, 8], gap: 0.05, ring: 0.6 },
  won: { steps: [5, 7, 8, 10], gap: 0.13, ring: 0.7 },
  lost: { steps: [3, 2], gap: 0.2, ring: 0.5 },
  best: { steps: [5, 8, 10, 8, 10, 13], gap: 0.14, ring: 0.8 },
  rested: { steps: [3, 5], gap: 0.45, ring: 1.5 },
};
const LOUDNESS = 0.16;

/** @type {AudioContext | undefined} */
let audio;

/** Starting the sound can hold up the page, so it is done before play. A browser allows it only after a click. */
export function prepareSound() {
  if (preferences.muted) return;
  audio ??= new AudioContext();
  audio.resume();
}

/** @type {(name: keyof typeof TUNES, stepsHigher?: number) => void} */
export function sound(name, stepsHigher = 0) {
  if (preferences.muted || audio?.state !== "running") return;
  const { steps, gap, ring } = TUNES[name];
  for (const [index, written] of steps.entries()) {
    const [step, start] = [written + stepsHigher, audio.currentTime + index * gap];
    const frequency = MIDDLE_C * 2 ** (Math.floor(step / 5) + PENTATONIC[step % 5] / 12);
    const [wave, volume] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(LOUDNESS, start + 0.015);
    volume.gain.exponentialRampToValueAtTime(0.001, start + ring);
    wave.connect(volume).connect(audio.destination);
    wave.start(start);
    wave.stop(start + ring);
  }
}
