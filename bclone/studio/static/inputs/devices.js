// Every way to steer.

import { board, STEP_ON } from "./board.js";

/** @param {number} value */
const clamp = (value, most = 1) => Math.min(Math.max(value, -most), most);

/** @type {Record<string, Point>} */
const KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  KeyW: [0, 1],
  KeyS: [0, -1],
};
// A key tilts gradually, so that a tap is a nudge.
const TILT_A_SECOND = 4;
const FIRST_NUDGE_SECONDS = 0.02;

/** @type {Input} */
function keyboard({ changed, signal }) {
  const held = new Set();
  let tilt = [0, 0];
  let then = performance.now();
  /** @param {number} seconds */
  function advance(seconds) {
    /** @param {number} axis */
    const wanted = (axis) => clamp([...held].reduce((sum, key) => sum + KEYS[key][axis], 0));
    tilt = tilt.map((value, axis) => value + clamp(wanted(axis) - value, TILT_A_SECOND * seconds));
  }
  function read() {
    const now = performance.now();
    advance((now - then) / 1000);
    then = now;
    return { tilt };
  }
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!KEYS[event.code]) return;
    event.preventDefault();
    if (event.repeat) return;
    read();
    held[event.type === "keydown" ? "add" : "delete"](event.code);
    advance(FIRST_NUDGE_SECONDS);
    changed();
  }
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });
  addEventListener("blur", () => held.clear(), { signal });
  return { read };
}

const WIDEST_FINGER_PIXELS = 100;

/** @type {Input} */
function pointer({ stage, changed, signal }) {
  let tilt = [0, 0];
  /** @type {number | null} The first finger steers until it is lifted, whatever else touches the screen. */
  let finger = null;
  /** @param {PointerEvent} event */
  function point(event) {
    const isPalm = Math.max(event.width, event.height) > WIDEST_FINGER_PIXELS;
    if (event.pointerType === "touch" && !isPalm) finger ??= event.pointerId;
    if (finger === null ? isPalm : event.pointerId !== finger) return;
    const { left, top, width, height } = stage.getBoundingClientRect();
    const reach = 0.4 * Math.min(width, height);
    const lifted = event.type === "pointerleave" || event.type === "pointercancel";
    if (lifted) finger = null;
    const offset = [event.clientX - left - width / 2, top + height / 2 - event.clientY];
    tilt = lifted ? [0, 0] : offset.map((pixels) => clamp(pixels / reach));
    changed();
  }
  for (const type of /** @type {const} */ (["down", "move", "leave", "cancel"])) {
    stage.addEventListener(`pointer${type}`, point, { signal });
  }
  return { read: () => ({ tilt }) };
}

const DEAD_ZONE = 0.08;

/** @type {Input} */
function gamepad() {
  const pad = () => navigator.getGamepads?.().find((each) => each?.connected && each.axes.length >= 2);
  /** @param {number} value */
  const beyond = (value) => (Math.sign(value) * Math.max(Math.abs(value) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
  return {
    read: () => ({ tilt: [beyond(pad()?.axes[0] ?? 0), -beyond(pad()?.axes[1] ?? 0)] }),
    problem: () => (pad() ? null : "Connect a gamepad, and press one of its buttons."),
  };
}

const FULL_TILT = Math.sin((20 * Math.PI) / 180);
const SENSOR_SILENCE_MS = 1500;
const NEARLY_LEVEL = 0.05;

/** @type {Input} */
function tablet({ changed, signal }) {
  /** @type {Point | undefined} */
  let downhill;
  /** @type {Point | undefined} */
  let level;
  let heard = 0;
  // Safari asks first, and only in answer to a tap.
  /** @type {{ requestPermission?(): Promise<string> } | undefined} */
  const sensor = /** @type {object} */ (globalThis.DeviceOrientationEvent);
  sensor?.requestPermission?.().catch(() => {});
  addEventListener(
    "deviceorientation",
    ({ beta, gamma }) => {
      if (beta === null || gamma === null) return;
      // On an iPad, screen.orientation counts from landscape, while the sensors and window.orientation count from portrait.
      const held = window.orientation ?? screen.orientation?.angle ?? 0;
      const [pitch, roll, turn] = [beta, gamma, held].map((degrees) => (degrees * Math.PI) / 180);
      // Gravity in the device's own plane, turned to the way that the screen is held.
      const [x, y] = [Math.cos(pitch) * Math.sin(roll), -Math.sin(pitch)];
      downhill = [x * Math.cos(turn) - y * Math.sin(turn), x * Math.sin(turn) + y * Math.cos(turn)];
      heard = performance.now();
      changed();
    },
    { signal },
  );
  // Some browsers report the orientation only when it changes, but motion all the time.
  addEventListener("devicemotion", () => (heard = performance.now()), { signal });
  const tilt = () => [0, 1].map((axis) => (downhill && level ? clamp((downhill[axis] - level[axis]) / FULL_TILT) : 0));
  // A tablet that lies still and level may be silent, and rolls nothing.
  const silent = () => performance.now() - heard > SENSOR_SILENCE_MS && Math.hypot(...tilt()) > NEARLY_LEVEL;
  function problem() {
    if (!downhill)
      return "No tilt sensor answers. Open the studio on the tablet, as About explains, and allow motion access.";
    return silent() ? "The tilt sensor has gone silent. Move the tablet a little." : null;
  }
  return { read: () => ({ tilt: silent() ? [0, 0] : tilt() }), problem, begin: () => (level = downhill) };
}

/** @type {Input} */
function balanceBoard({ changed, signal }) {
  board.weigh(false);
  board.listen(changed, signal);
  return {
    read: () => (board.problem ? {} : { loads: board.loads }),
    problem: () => board.problem,
    steppedOff: () => board.problem === STEP_ON,
    begin: () => board.weigh(),
  };
}

/**
 * The device to offer for a new visit: the last one, unless this computer cannot have it.
 * @type {(last?: Device) => Device}
 */
export function likelyDevice(last) {
  const device = last ?? (navigator.hid ? "board" : "keyboard");
  const missing = device === "keyboard" || (device === "board" && !navigator.hid);
  return missing && matchMedia("(pointer: coarse)").matches ? "pointer" : device;
}

/** @type {Record<string, Input>} */
export const INPUTS = { keyboard, pointer, gamepad, tablet, board: balanceBoard };
