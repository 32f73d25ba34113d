// How the quest's tiles look, in play and in the editor.

import { svg } from "../dom.js";

/** @type {Record<string, string>} */
const COLOURS = { red: "#ff8a7a", blue: "#8cc4ff", green: "#7fdca0", yellow: "#ffe15a" };
/** @type {Record<string, [sign: string, paint: string, ink?: string]>} */
const LOOKS = {
  player: ["@", "#14606b", "#fff"],
  companion: ["&", "#c9f0f2"],
  exit: [">", "#fff"],
  door: ["+", "#c9a777"],
  teleport: ["T", "#d9b8ff"],
  key: ["k", "#fff"],
  weapon: ["w", "#dfe5e8"],
  armour: ["a", "#dfe5e8"],
  monster: ["m", "#7a1f14", "#fff"],
};

/** @param {string[]} rows */
export const ground = (rows) =>
  rows.map((row, y) =>
    [...row].map((sign, x) => svg("rect", { class: sign === "#" ? "wall" : "floor", x, y, width: 1.02, height: 1.02 })),
  );

/**
 * A colour also shows as its first letter. What is open is faint.
 * @type {(cell: Point, kind: string, colour?: string, about?: string, open?: boolean) => Content}
 */
export function tile([x, y], kind, colour = "", about = kind, open = false) {
  const [sign, paint, ink = "#10202a"] = LOOKS[kind];
  const text = !colour || kind === "teleport" ? sign : kind === "key" ? colour[0] : colour[0].toUpperCase();
  const round = ["door", "exit", "teleport"].includes(kind) ? 0.08 : 0.45;
  return svg(
    "g",
    {
      class: "tile",
      transform: `translate(${x + 0.5} ${y + 0.5})`,
      opacity: open ? 0.35 : 1,
      role: "img",
      "aria-label": about,
    },
    svg("rect", {
      x: -0.45,
      y: -0.45,
      width: 0.9,
      height: 0.9,
      rx: round,
      fill: COLOURS[colour] ?? paint,
      stroke: "#10202a",
      "stroke-width": 0.05,
    }),
    svg("text", { class: "letter", "font-size": 0.65, style: `fill: ${ink}` }, text),
  );
}
