// Labels that several pages share.

import { h } from "./dom.js";

/** @type {Record<string, string>} */
export const DEVICES = {
  board: "Balance board",
  keyboard: "Keyboard",
  pointer: "Mouse or touch",
  gamepad: "Gamepad",
  tablet: "Tilting the tablet",
  files: "No game, only imported files",
};
/** @type {Record<string, string>} */
export const SIDES = { left: "Left", right: "Right", both: "Both", none: "Neither", "not noted": "Not noted" };
/** @type {Record<string, string>} */
export const SUPPORTS = {
  none: "None",
  "one hand": "One hand",
  "both hands": "Both hands",
  "a helper": "A helper",
  seated: "Seated",
  "not noted": "Not noted",
};
/** @type {Record<string, string>} */
export const OUTCOMES = {
  won: "✓ Reached the goal",
  fell: "Ball lost",
  timeout: "Time ran out",
  stopped: "Broken off",
};

/** @param {string | null} date */
export const day = (date) =>
  date ? new Date(`${date}T12:00`).toLocaleDateString("en-GB", { dateStyle: "medium" }) : "–";
/** @type {(player: { simulated: boolean }) => Content} */
export const simulatedBadge = (player) => player.simulated && [" ", h("span.badge", "Simulated")];
/** @param {string} text */
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
/**
 * The end of a player's identity, which tells their files apart without their code.
 * @param {string} id
 */
export const fileTag = (id) => id.slice(-8);
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;
/** @type {(rate: number, interval: Interval) => string} */
export const winRate = (rate, interval) => `${percent(rate)} (${interval.map(percent).join(" to ")})`;
