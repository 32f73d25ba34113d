// Pictures that say what the words beside them say, for a player who cannot read those.

import { svg } from "../dom.js";

/** @type {(x: number, y: number) => string} */
const ball = (x, y) => `M${x - 2.5} ${y}a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0`;
const CHAIR = "M7 2v20M7 14h11v8M7 9h10";
const SPEAKER = "M3 9h4l5-4v14l-5-4H3Z";
/** On a square of 24: what is drawn as lines, and what is filled. */
const ICONS = {
  star: ["", "M12 1.5l3.2 6.8 7.3 1-5.4 5.1 1.4 7.3-6.5-3.6-6.5 3.6 1.4-7.3-5.4-5.1 7.3-1Z"],
  tick: ["M4 13l5.5 5.5L20 6", ""],
  flag: ["M6 22V3", "M6 3h14l-4 5 4 5H6Z"],
  cup: ["M7 5H3c0 4 2 6 5 6M17 5h4c0 4-2 6-5 6M12 14v6M8 21h8", "M6.5 2h11v7a5.5 6 0 0 1-11 0Z"],
  ramp: ["M4 11L14 4M9.5 3.5L14 4l-1 4.5", "M1 22L23 7v15Z"],
  pause: ["", "M5 3h5v18H5ZM14 3h5v18h-5Z"],
  stepOn: ["M12 2v10M8 8l4 4 4-4", "M1 16h22v5H1Z"],
  sound: ["M15.5 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12", SPEAKER],
  muted: ["M16 9l6 6M22 9l-6 6", SPEAKER],
  fullScreen: ["M3 9V3h6M15 3h6v6M21 15v6h-6M9 21H3v-6", ""],
  "hint.fast": ["M1 6h6M3 9.5h4M1 13h6M22 19H9M12.5 15.5L9 19l3.5 3.5", ball(13, 9.5)],
  "hint.close": ["M8 12h6M10 9.5L7.5 12l2.5 2.5M17 7h6v10h-6Z", ball(3, 12)],
  "hint.overshot": ["M1 21l10-9h12M21 3v5", ball(15, 7.5)],
  chair: [CHAIR, ""],
  "hint.ramp": [CHAIR, ""],
  "hint.stalled": ["M9 12h13M17 7l5 5-5 5", ball(3.5, 12)],
  "hint.time": ["M2 12a10 10 0 1 0 20 0a10 10 0 1 0-20 0M12 6v6l4 3", ""],
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const [lines, filled] = ICONS[name];
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: filled }),
    svg("path", { class: "lines", d: lines }),
  );
}
