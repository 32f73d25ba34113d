// The whole screen, which the player sees while the board measures.

import { messageOf } from "../api.js";
import { button, fill, h, modal, svg } from "../dom.js";
import { board, STEP_ON } from "../inputs/board.js";
import { whileOpen } from "../lifetime.js";

/**
 * @typedef {object} MeasuringStage
 * @property {(text: string) => void} say Shows an instruction.
 * @property {(seconds: number, watch?: (elapsed: number) => string | null) => Promise<Sample[]>} record
 *   `watch` may give a reason to stop.
 * @property {HTMLProgressElement} bar
 * @property {AbortSignal} signal
 */

/** @type {AudioContext | undefined} */
let audio;

/**
 * A short tone, for a player who cannot read or whose eyes are closed.
 * @param {number} hertz
 */
export function tone(hertz) {
  if (!audio) return;
  const wave = new OscillatorNode(audio, { frequency: hertz });
  wave.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  wave.start();
  wave.stop(audio.currentTime + 0.2);
}

/**
 * Shows a picture and some buttons while `measure` runs. Whatever interrupts it closes the stage, so nothing goes on
 * by itself. Gives the reason for that, or null if it ran to its end.
 * @type {(picture: Content, buttons: Content, measure: (stage: MeasuringStage) => Promise<unknown>) => Promise<string | null>}
 */
export async function onStage(picture, buttons, measure) {
  if (board.problem) throw new Error(board.problem);
  if (!audio) {
    audio = new AudioContext();
    // Starting the sound can hold up the page for so long that the board would seem silent.
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const instruction = h(".instruction", { role: "status" });
  const bar = h("progress", { max: 1, value: 0, "aria-label": "Time" });
  const stop = button("", "Stop", () => dialog.close());
  const dialog = modal(".measuring", "Measuring", instruction, picture, bar, h(".actions", stop, buttons));
  const objection = () =>
    document.hidden
      ? "The page was hidden, so the measurement stopped."
      : dialog.open
        ? null
        : "The measurement was stopped.";
  try {
    await measure({
      say: (text) => fill(instruction, text),
      record: (seconds, watch) => board.record(seconds, (share) => objection() ?? watch?.(share * seconds) ?? null),
      bar,
      signal: whileOpen(dialog),
    });
    return null;
  } catch (error) {
    return messageOf(error) === STEP_ON ? "The player stepped off the board." : messageOf(error);
  } finally {
    dialog.close();
    board.weigh(false);
  }
}

export const fixedCross = () =>
  svg(
    "svg",
    { viewBox: "-100 -100 200 200", role: "img", "aria-label": "A cross to look at" },
    svg("path", { class: "cross", d: "M-12 0h24M0-12v24" }),
  );
