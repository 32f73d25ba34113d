// The Wii Balance Board's protocol over WebHID. It was checked against the protocol's description, not on hardware.

/**
 * @template Reply
 * @typedef {(reportId: number, bytes: Uint8Array) => Reply | undefined} Hear
 */

export const FILTER = { vendorId: 0x057e, productId: 0x0306 };

const LIGHTS = 0x11;
const MODE = 0x12;
const WRITE = 0x16;
const READ = 0x17;
const STATUS = 0x20;
const DATA = 0x21;
const ACKNOWLEDGE = 0x22;
const SENSORS = 0x32;
const SENSORS_AND_BATTERY = 0x34;
const IDENTITY = 0xfa;
const CALIBRATION = 0x24;
// The only two writes there are. A40020 to A4003F holds the factory calibration, and must never be written.
const START_UP = [
  [0xf0, 0x55],
  [0xfb, 0x00],
];
const TRIES = 3;
const PATIENCE_MS = 1000;
const STEP_KG = 17;
const NOT_A_BOARD =
  "That is a Wii Remote or another accessory, not a Balance Board. Connect again, and choose the board (RVL-WBC-01).";
const NO_ANSWER =
  "The board does not answer. Check its batteries, and connect again. If it was switched off, the computer may have forgotten it: remove it from the Bluetooth devices, and pair it again with the red button beside its batteries.";
const STEPS_A_VOLT = 25.3;

/** @type {(bytes: ArrayLike<number>, at: number) => number} */
const word = (bytes, at) => (bytes[at] << 8) | bytes[at + 1];

/**
 * For each sensor in wire order (TR, BR, TL, BL), its readings at 0, 17 and 34 kg.
 * @param {ArrayLike<number>} bytes
 */
export function parseCalibration(bytes) {
  const table = [0, 1, 2, 3].map((sensor) => [0, 8, 16].map((row) => word(bytes, row + 2 * sensor)));
  if (table.some(([zero, half, full]) => !(zero < half && half < full))) {
    throw new Error("The board's calibration is not plausible. Put in fresh batteries and connect again.");
  }
  return table;
}

/**
 * Four loads in kg, or null for a short or blank report. Beyond either end of the table the line goes on.
 * @type {(bytes: Uint8Array, calibration: number[][]) => number[] | null}
 */
export function parseLoads(bytes, calibration) {
  if (bytes.length < 10 || bytes.slice(2, 10).every((byte) => byte === 0xff)) return null;
  return calibration.map(([zero, half, full], sensor) => {
    const raw = word(bytes, 2 + 2 * sensor);
    return STEP_KG * (raw < half ? (raw - zero) / (half - zero) : 1 + (raw - half) / (full - half));
  });
}

/** @param {number[]} loads */
export const total = (loads) => loads.reduce((sum, load) => sum + load);

/**
 * In mm, to the right and forward.
 * @type {(loads: number[]) => Point}
 */
export function centreOfPressure([tr, br, tl, bl]) {
  const load = tr + br + tl + bl;
  return [(216.5 * (tr + br - tl - bl)) / load, (119 * (tr + tl - br - bl)) / load];
}

/**
 * Starts the board, then calls `onLoads(kg, seconds)` for each report. Gives the calibration, the batteries' volts if known, and a way to stop.
 * @param {HIDDevice} device
 * @param {(kg: number[], seconds: number) => void} onLoads
 */
export async function startBoard(device, onLoads) {
  if (!device.opened) {
    await device.open().catch(() => {
      throw new Error(
        "The board cannot be opened. Close other programs that use it. On Linux, it needs access to hidraw.",
      );
    });
  }
  /** @type {number[][] | undefined} */
  let calibration;
  /** @type {Hear<void> | undefined} */
  let awaiting;
  let volts;
  /** @type {(id: number, bytes: number[]) => Promise<void>} */
  const send = (id, bytes) => device.sendReport(id, Uint8Array.from(bytes));
  const stream = () => send(MODE, [0x04, SENSORS]);

  /** @param {HIDInputReportEvent} report */
  function listen({ reportId, data, timeStamp }) {
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    const loads = reportId === SENSORS && calibration && parseLoads(bytes, calibration);
    if (loads) onLoads(loads, timeStamp / 1000);
    // After a status report the board falls silent until it is asked again.
    else if (reportId === STATUS && calibration) stream().catch(() => {});
    else awaiting?.(reportId, bytes);
  }

  /**
   * `answer` sees each report, and gives something other than undefined once it has the whole reply. Undefined if none comes.
   * @type {<Reply>(id: number, bytes: number[], answer: Hear<Reply>, tries?: number) => Promise<Reply | undefined>}
   */
  async function request(id, bytes, answer, tries = TRIES) {
    const reply = await new Promise((resolve) => {
      setTimeout(resolve, PATIENCE_MS);
      awaiting = (...report) => {
        const found = answer(...report);
        if (found !== undefined) resolve(found);
      };
      send(id, bytes).catch(() => {});
    });
    return reply === undefined && tries > 1 ? request(id, bytes, answer, tries - 1) : reply;
  }

  /**
   * The bytes, or null if the device has nothing there. Pieces may come in any order.
   * @type {(address: number, size: number) => Promise<number[] | null>}
   */
  async function read(address, size) {
    const memory = Array(size).fill(null);
    const reply = await request(READ, [0x04, 0xa4, 0x00, address, 0x00, size], (id, bytes) => {
      const at = word(bytes, 3) - address;
      const length = (bytes[2] >> 4) + 1;
      if (id !== DATA || bytes.length < 5 || at < 0 || at >= size) return undefined;
      if (bytes[2] & 0x0f) return null;
      if (at + length <= size && bytes.length >= 5 + length) memory.splice(at, length, ...bytes.slice(5, 5 + length));
      return memory.includes(null) ? undefined : memory;
    });
    if (reply === undefined) throw new Error(NO_ANSWER);
    return reply;
  }

  /** The status report has a battery byte too, but on a board that stays the same as the batteries run down. */
  async function readVolts() {
    const level = await request(
      MODE,
      [0x04, SENSORS_AND_BATTERY],
      (id, bytes) => (id === SENSORS_AND_BATTERY ? bytes[12] : undefined),
      1,
    );
    return level && level < 0xff ? level / STEPS_A_VOLT : null;
  }

  function stop() {
    device.removeEventListener("inputreport", listen);
    return device.close().catch(() => {});
  }

  device.addEventListener("inputreport", listen);
  try {
    for (const [address, value] of START_UP) {
      const payload = [0x04, 0xa4, 0x00, address, 0x01, value, ...Array(15).fill(0)];
      // Some makers' boards never acknowledge, and a refusal is no verdict: the identity below tells a board from a remote.
      await request(WRITE, payload, (id, bytes) => (id === ACKNOWLEDGE && bytes[2] === WRITE ? bytes[3] : undefined));
    }
    const identity = await read(IDENTITY, 6);
    if (!identity || word(identity, 4) !== 0x0402) throw new Error(NOT_A_BOARD);
    calibration = parseCalibration((await read(CALIBRATION, 24)) ?? []);
    volts = await readVolts();
    await stream();
    await send(LIGHTS, [0x10]);
  } catch (error) {
    await stop();
    throw error;
  }
  return { calibration, volts, stop };
}
