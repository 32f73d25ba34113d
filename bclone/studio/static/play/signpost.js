// Help for a player who is stuck or idle: a large arrow along the way to the goal, which needs no reading.

import { fill, h, svg } from "../dom.js";

/** @type {Record<string, number>} */
const DEGREES = { right: 0, back: 90, left: 180, forward: 270 };

/** Gives the element, and a function that shows a way, or nothing for null. */
export function signpost() {
  const arrow = svg("svg", { viewBox: "-10 -10 20 20" }, svg("path", { d: "M-8-3H0V-8L9 0 0 8V3H-8Z" }));
  const words = h("b");
  const element = h(".signpost", { role: "status", hidden: true }, arrow, words);
  /** @type {string | null} */
  let shown = null;
  /** @param {string | null} way */
  function show(way) {
    if (way === shown) return;
    shown = way;
    element.hidden = !way;
    if (!way) return;
    arrow.style.rotate = `${DEGREES[way]}deg`;
    fill(words, `Go ${way}`);
  }
  return { element, show };
}
