// Connecting and zeroing the board.

import { button, fill, h } from "../dom.js";
import { board } from "../inputs/board.js";
import { everyFrame } from "../lifetime.js";

// 1.15 V a cell, where alkaline and rechargeable cells alike are well run down.
const LOW_VOLTS = 4.6;

/** @param {number | null} volts */
function batteryText(volts) {
  if (volts === null) return "";
  return `Batteries: about ${volts.toFixed(1)} V when connected. ${volts < LOW_VOLTS ? "⚠ That is low. Have four fresh ones ready." : "That is enough."}`;
}

/** @type {(signal: AbortSignal, more?: Content) => HTMLElement} */
export function boardPanel(signal, more) {
  const status = h("p", { role: "status" });
  const battery = h("p.aside.flush");
  const zero = button("", "Set the zero", () => board.zero());
  const drifted = button("", "Nothing is on the board", () => board.zero(true), { hidden: true });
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
    drifted.hidden = !board.mayHaveDrifted;
    connect.classList.toggle("primary", silent);
    zero.classList.toggle("primary", !silent && !board.tare);
  });
  return h("section.card", h(".spread.flush", status, h(".row", connect, zero, drifted)), battery, more);
}
