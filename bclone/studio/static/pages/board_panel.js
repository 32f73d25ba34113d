// Connecting and zeroing the board, and a live picture of the lean.

import { button, fill, h, penOf } from "../dom.js";
import { board } from "../inputs/board.js";
import { centreOfPressure } from "../inputs/wii.js";
import { everyFrame } from "../lifetime.js";
import { disc } from "../play/themes.js";

// 1.15 V a cell, where alkaline and rechargeable cells alike are well run down.
const LOW_VOLTS = 4.6;

/** @param {number | null} volts */
function batteryText(volts) {
  if (volts === null) return "";
  return `Batteries: about ${volts.toFixed(1)} V when connected. ${volts < LOW_VOLTS ? "⚠ That is low. Have four fresh ones ready." : "That is enough."}`;
}

/** @param {AbortSignal} signal */
export function boardPanel(signal) {
  const status = h("p", { role: "status" });
  const battery = h("p.aside.flush");
  const zero = button("", "Set the zero", () => board.zero());
  const connect = button("", "Connect the board", async () => {
    await board.connect();
    if (board.connected) zero.focus();
  });
  board.weigh(false);
  everyFrame(signal, () => {
    const silent = !board.connected || board.silent;
    const text = board.connected
      ? (board.problem ?? "✓ The board is ready.")
      : "Pair the board with this computer, then connect it.";
    if (status.textContent !== text) fill(status, text);
    if (battery.textContent !== batteryText(board.volts)) fill(battery, batteryText(board.volts));
    connect.classList.toggle("primary", silent);
    zero.classList.toggle("primary", !silent && !board.tare);
  });
  return h("section.card", h(".spread.flush", status, h(".row", connect, zero)), battery);
}

const WIDTH_MM = 480;
const DEPTH_MM = 290;
const PIXELS_A_MM = 2;

/**
 * The board from above, with a dot for the centre of pressure.
 * @param {AbortSignal} signal
 */
export function leanPicture(signal) {
  const canvas = h("canvas.lean", {
    width: WIDTH_MM * PIXELS_A_MM,
    height: DEPTH_MM * PIXELS_A_MM,
    role: "img",
    "aria-label": "The board from above, with the present lean",
  });
  const pen = penOf(canvas);
  /** @type {Point[]} */
  const trail = [];
  pen.setTransform(PIXELS_A_MM, 0, 0, PIXELS_A_MM, canvas.width / 2, canvas.height / 2);
  everyFrame(signal, () => {
    pen.clearRect(-WIDTH_MM / 2, -DEPTH_MM / 2, WIDTH_MM, DEPTH_MM);
    Object.assign(pen, {
      fillStyle: "#eef2f3",
      strokeStyle: "#74868d",
      lineWidth: 2,
      font: "15px system-ui",
      textAlign: "center",
    });
    pen.beginPath();
    pen.roundRect(2 - WIDTH_MM / 2, 2 - DEPTH_MM / 2, WIDTH_MM - 4, DEPTH_MM - 4, 36);
    pen.fill();
    pen.stroke();
    pen.fillStyle = "#b6c3c8";
    pen.fillRect(-0.5, -110, 1, 220);
    pen.fillRect(-200, -0.5, 400, 1);
    pen.fillStyle = "#4d5e66";
    pen.fillText("toes", 0, -120);
    pen.fillText("heels, power button", 0, 130);
    if (board.problem) trail.length = 0;
    else trail.push(centreOfPressure(board.loads));
    trail.splice(0, trail.length - 90);
    for (const [x, y] of trail.slice(0, -1)) disc(pen, x, -y, 2, "#14606b55");
    for (const [x, y] of trail.slice(-1)) disc(pen, x, -y, 11, "#14606b");
  });
  return canvas;
}
