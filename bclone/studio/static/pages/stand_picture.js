// One imported stand as two small pictures: its path from above, and both directions over time.

import { h, svg } from "../dom.js";

const SIDEWAYS = "#14606b";
const FORWARD = "#b3541e";
const FAINT = "#b6c3c8";
const WORDS = "#4d5e66";
/** @type {(x: number, y: number, text: string, anchor?: string, fill?: string) => Content} */
const label = (x, y, text, anchor = "middle", fill = WORDS) =>
  svg("text", { x, y, fill, "text-anchor": anchor, "font-size": 13 }, text);
/** @type {(points: number[][], stroke: string, more?: Record<string, string>) => Content} */
const line = (points, stroke, more) =>
  svg("polyline", { points: points.join(" "), fill: "none", stroke, "stroke-linejoin": "round", ...more });

/** @param {Stand} stand */
export function standPicture({ points, seconds }) {
  if (points.length === 0)
    return h(
      "p.aside",
      "There is no picture, because this stand's file is damaged. Import the export again to mend it.",
    );
  const middle = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const path = points.map((point) => point.map((value, axis) => value - middle[axis]));
  const edge = 5 * Math.ceil(Math.max(...path.flat().map(Math.abs), 1) / 5);
  /** @param {number} mm */
  const pixels = (mm) => (80 * mm) / edge;
  /** @param {number} axis */
  const overTime = (axis) => path.map((point, index) => [(300 * index) / (path.length - 1), -pixels(point[axis])]);
  return h(
    ".stand-pictures",
    svg(
      "svg",
      {
        viewBox: "-120 -102 240 204",
        role: "img",
        "aria-label": `The path of the sway from above, within ${edge} mm of its middle`,
      },
      svg("rect", { x: -80, y: -80, width: 160, height: 160, fill: "none", stroke: FAINT }),
      line(
        path.map(([x, y]) => [pixels(x), -pixels(y)]),
        SIDEWAYS,
      ),
      label(0, -87, "forward"),
      label(0, 97, "back"),
      label(-85, 4, "left", "end"),
      label(85, 4, "right", "start"),
      label(80, 97, `±${edge} mm`, "end"),
    ),
    svg(
      "svg",
      { viewBox: "-56 -102 364 204", role: "img", "aria-label": `Both directions over ${Math.round(seconds)} seconds` },
      svg("rect", { x: 0, y: -80, width: 300, height: 160, fill: "none", stroke: FAINT }),
      line(overTime(0), SIDEWAYS),
      line(overTime(1), FORWARD, { "stroke-dasharray": "4 2" }),
      label(0, -87, "── right", "start", SIDEWAYS),
      label(80, -87, "- - forward", "start", FORWARD),
      label(-4, -72, `${edge} mm`, "end"),
      label(-4, 80, `−${edge}`, "end"),
      label(0, 97, "0", "start"),
      label(300, 97, `${Math.round(seconds)} s`, "end"),
    ),
  );
}
