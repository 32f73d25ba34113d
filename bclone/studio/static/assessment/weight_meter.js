// How much of the weight is on one half of the board, live.

import { h } from "../dom.js";
import { board } from "../inputs/board.js";
import { total } from "../inputs/wii.js";

// The share of the way to each new report, so that the number can be read.
const SMOOTHING = 0.08;

/** @type {(side: string, signal: AbortSignal, brief?: boolean) => HTMLElement} */
export function weightMeter(side, signal, brief = false) {
  const bar = h(`.weight-bar.${side}`, h("span"));
  const words = h("span");
  const meter = h(
    brief ? ".weight.brief" : ".weight",
    { hidden: true, title: `Weight on the ${side} half` },
    bar,
    words,
  );
  /** @type {number | null} */
  let percent = null;
  board.listen(() => {
    meter.hidden = Boolean(board.problem);
    if (meter.hidden) return;
    const { loads } = board;
    const now = (100 * total(side === "left" ? loads.slice(2) : loads.slice(0, 2))) / total(loads);
    percent = percent === null ? now : percent + SMOOTHING * (now - percent);
    const text = `${Math.round(percent)}%${brief ? "" : ` of the weight is on the ${side} half`}`;
    if (words.textContent === text) return;
    words.textContent = text;
    bar.style.setProperty("--share", `${Math.round(percent)}%`);
  }, signal);
  return meter;
}
