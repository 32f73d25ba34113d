// A preview, on the level and in words.

import { h, penOf } from "../dom.js";
import { Scene } from "../play/scene.js";
import { percent, simulatedBadge } from "../words.js";

const LOSS = "#c43e00";

/**
 * `decorate` draws on the scene.
 * @type {(level: LevelDraft, label: string, decorate: (scene: Scene) => unknown) => HTMLCanvasElement}
 */
export function levelPicture(level, label, decorate) {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  const scene = new Scene(canvas, level);
  new ResizeObserver(() => {
    scene.clear();
    decorate(scene);
  }).observe(canvas);
  return canvas;
}

/**
 * Draws a line round these cells together.
 * @type {(scene: Scene, cells: Point[]) => void}
 */
export function outline({ pen, size }, cells) {
  /** @type {(x: number, y: number) => boolean} */
  const has = (x, y) => cells.some(([column, row]) => column === x && row === y);
  pen.beginPath();
  for (const [x, y] of cells) {
    for (const side of [0, 1]) {
      if (!has(x + 2 * side - 1, y)) pen.rect(x + side, y, 0, 1);
      if (!has(x, y + 2 * side - 1)) pen.rect(x, y + side, 1, 0);
    }
  }
  strokeOnWhite(pen, "#b0149b", (3 * devicePixelRatio) / size);
}

/** @type {(pen: Pen, colour: string, width: number) => void} */
function strokeOnWhite(pen, colour, width) {
  for (const [strokeStyle, lineWidth] of [
    ["#fff", 1.8 * width],
    [colour, width],
  ])
    Object.assign(pen, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" }).stroke();
}

/** @param {Prediction["heat"]} heat */
function heatLayer({ width, shades }) {
  const bytes = atob(shades);
  const colour = [21, 81, 196];
  const image = new ImageData(width, bytes.length / width);
  for (let at = 0; at < image.data.length; at++)
    image.data[at] = at % 4 < 3 ? colour[at % 4] : 0.65 * bytes.charCodeAt(at >> 2);
  const layer = h("canvas", { width, height: image.height });
  penOf(layer).putImageData(image, 0, 0);
  return layer;
}

/** @type {(scene: Scene, prediction: Prediction) => void} */
export function drawPrediction(scene, { heat, losses, trouble }) {
  const { pen } = scene;
  const { rows } = scene.level;
  heat.layer ??= heatLayer(heat);
  pen.drawImage(heat.layer, 0, 0, rows[0].length, rows.length);
  // A loss over an open edge is marked just inside it.
  /** @type {(at: number, length: number) => number} */
  const inside = (at, length) => Math.min(Math.max(at + 0.5, 0.2), length - 0.2);
  /** @type {(cell: { column: number, row: number }) => Point} */
  const middle = ({ column, row }) => [inside(column, rows[0].length), inside(row, rows.length)];
  for (const { how, share, ...cell } of losses) {
    const arm = Math.min(0.1 + Math.sqrt(share), 0.5) * Math.max(rows.length / 24, 1);
    const [x, y] = middle(cell);
    pen.beginPath();
    for (const side of how === "fell" ? [-1, 1] : []) {
      pen.moveTo(x - arm, y - side * arm);
      pen.lineTo(x + arm, y + side * arm);
    }
    if (how !== "fell") pen.rect(x - arm, y - arm, 2 * arm, 2 * arm);
    strokeOnWhite(pen, LOSS, 0.42 * arm);
  }
  if (!trouble) return;
  const radius =
    0.9 + Math.max(...trouble.cells.map(([column, row]) => Math.hypot(column - trouble.column, row - trouble.row)));
  pen.beginPath();
  pen.arc(...middle(trouble), Math.max(radius, rows.length / 24), 0, 2 * Math.PI);
  strokeOnWhite(pen, LOSS, (3 * devicePixelRatio) / scene.size);
}

/** @type {(title: string, found: Prediction, more?: Content) => HTMLElement} */
export function predictionText(title, found, more) {
  const bars = Object.entries(found.demand).map(([side, share]) => [
    h("span", `Lean ${side}`),
    h("i", { style: `width: ${100 * share}%` }),
    h("span", percent(share)),
  ]);
  return h(
    ".prediction",
    h("h3", title, simulatedBadge(found)),
    h(
      "p",
      h("span.rate", `Wins ${percent(found.win_rate)}`),
      ` (${found.win_interval.map(percent).join(" to ")}), about ${Math.round(found.median_seconds)} s`,
    ),
    h(".demand", bars),
    more,
    found.warnings.map((warning) => h("p.notice", warning)),
  );
}
