// The one balance board of this page: its connection, its zero, and whether somebody stands on it.

import { onAbort } from "../lifetime.js";
import { FILTER, startBoard, total } from "./wii.js";

/** @typedef {(share: number) => string | null} Objection Gets the share that is done, and may give a reason to stop. */

const SILENCE_MS = 500;
const LIGHTEST_KG = 10;
// More may be a foot or a seated player, however steady it is.
const HEAVIEST_EMPTY_KG = 5;
// Empty boards have read 20 kg off, but only someone who sees the board can say that it is empty.
const WORST_DRIFT_KG = 25;
const STEADY_KG = 2;
export const STEP_ON = "Please step onto the board.";

/** @type {HIDDevice | undefined} */
let device;
/** @type {Awaited<ReturnType<typeof startBoard>> | null} */
let connection = null;
/** The calibration as text, which tells one board from another. */
let sensors = "";
/** @type {number[] | null} */
let raw = null;
let heard = 0;
let weight = 0;
const listeners = new Set();

export const board = {
  /** @type {number[] | null} */
  tare: null,

  /** Whether the last zero was refused for a load that could be the drift of an empty board. */
  mayHaveDrifted: false,

  get connected() {
    return Boolean(connection);
  },

  /** Of its four batteries when it was connected, or null if the board did not say. */
  get volts() {
    return connection?.volts ?? null;
  },

  get silent() {
    return performance.now() - heard > SILENCE_MS;
  },

  /** Zeroed first and clamped afterwards. There is no load until the zero is set. */
  get loads() {
    const { tare } = this;
    return raw && tare ? raw.map((kg, sensor) => Math.max(kg - tare[sensor], 0)) : [0, 0, 0, 0];
  },

  /** Why there is nothing to play with, or null. */
  get problem() {
    if (!connection) return "The board is not connected.";
    if (this.silent) return "The board has gone silent. Check its light and its batteries.";
    if (!this.tare) return "With nobody on the board, set its zero.";
    return total(this.loads) < Math.max(LIGHTEST_KG, weight / 2) ? STEP_ON : null;
  },

  /** From now on, half of the present load counts as having stepped off. `false` forgets that. */
  weigh(standing = true) {
    weight = standing ? weight || total(this.loads) : 0;
  },

  async connect() {
    if (!navigator.hid) throw new Error("This browser cannot reach the board. Use Chrome or Edge on a computer.");
    const [chosen] = await navigator.hid.requestDevice({ filters: [FILTER] });
    if (chosen) await attach(chosen);
  },

  /** Refuses a board with weight on it. `seenEmpty` is the therapist's word that a steady load is only drift. */
  async zero(seenEmpty = false) {
    const samples = await collect(
      1,
      () => raw ?? [],
      () => (this.silent ? this.problem : null),
    );
    const totals = samples.map(([, loads]) => total(loads));
    const most = Math.max(...totals);
    const couldBeEmpty = most <= WORST_DRIFT_KG && most - Math.min(...totals) <= STEADY_KG;
    this.mayHaveDrifted = couldBeEmpty && most > HEAVIEST_EMPTY_KG && !seenEmpty;
    if (!couldBeEmpty || this.mayHaveDrifted) {
      throw new Error(`There is weight on the board: ${Math.round(most)} kg. Step off, then set the zero again.`);
    }
    this.tare = [0, 1, 2, 3].map((sensor) => total(samples.map(([, loads]) => loads[sensor])) / samples.length);
  },

  /**
   * Records the loads for some seconds.
   * @type {(seconds: number, watch: Objection) => Promise<Sample[]>}
   */
  async record(seconds, watch) {
    if (this.problem) throw new Error(this.problem);
    this.weigh();
    return collect(
      seconds,
      () => this.loads,
      (share) => this.problem ?? watch(share),
    );
  },

  /**
   * Calls `listener` with the time of each report, in seconds.
   * @param {(seconds: number) => unknown} listener
   * @param {AbortSignal} signal
   */
  listen(listener, signal) {
    listeners.add(listener);
    onAbort(signal, () => listeners.delete(listener));
  },
};

/** @param {HIDDevice} chosen */
async function attach(chosen) {
  await connection?.stop();
  connection = null;
  const started = await startBoard(chosen, (loads, seconds) => {
    raw = loads;
    heard = performance.now();
    for (const listener of listeners) listener(seconds);
  });
  // The same board keeps its zero, so that nobody has to step off in the middle of a run.
  if (String(started.calibration) !== sensors) board.tare = null;
  device = chosen;
  connection = started;
  sensors = String(started.calibration);
}

/** @type {(seconds: number, read: () => number[], objection: Objection) => Promise<Sample[]>} */
function collect(seconds, read, objection) {
  /** @type {Sample[]} */
  const samples = [];
  const collecting = new AbortController();
  let began;
  return new Promise((resolve, reject) => {
    function check() {
      const share = (samples.at(-1)?.[0] ?? 0) / seconds;
      const reason = objection(share);
      if (reason) reject(new Error(reason));
      else if (share >= 1) resolve(samples);
    }
    // A page that was busy first lets the waiting reports in, or the board would seem silent.
    let checked = performance.now();
    const checking = setInterval(() => {
      if (document.hidden || performance.now() - checked < SILENCE_MS / 2) check();
      checked = performance.now();
    }, 100);
    onAbort(collecting.signal, () => clearInterval(checking));
    board.listen((now) => {
      began ??= now;
      samples.push([now - began, read()]);
      check();
    }, collecting.signal);
  }).finally(() => collecting.abort());
}

navigator.hid?.addEventListener("disconnect", (event) => {
  if (event.device !== device) return;
  connection?.stop();
  connection = null;
});
navigator.hid?.addEventListener("connect", (event) => {
  // If this fails, the page still offers its Connect button.
  if (device && !connection && event.device.productId === FILTER.productId) attach(event.device).catch(() => {});
});
