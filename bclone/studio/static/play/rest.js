// The rest between two levels. Its end starts nothing: someone must press Go on.

import { fill, h, svg } from "../dom.js";
import { onAbort } from "../lifetime.js";
import { icon } from "./icons.js";
import { sound } from "./sound.js";

/** @type {(words: Words, seconds: number | null | undefined, signal: AbortSignal) => Content} */
export function rest(words, seconds, signal) {
  const line = h("p", words("restNow"));
  const left = svg("circle", { class: "left", r: 10, pathLength: 1, transform: "rotate(-90)" });
  const ring = svg("svg", { viewBox: "-12 -12 24 24", "aria-hidden": "true" }, svg("circle", { r: 10 }), left);
  const middle = h("", icon("chair"));
  const began = performance.now();
  function tick() {
    const share = seconds ? Math.min((performance.now() - began) / 1000 / seconds, 1) : 0;
    left.setAttribute("stroke-dasharray", `${1 - share} 1`);
    if (share < 1) return;
    clearInterval(ticking);
    fill(line, words("restOver"));
    fill(middle, icon("tick"));
    sound("rested");
  }
  const ticking = setInterval(tick, 250);
  onAbort(signal, () => clearInterval(ticking));
  return [h(".resting", ring, middle), line];
}
