// A level on a canvas, with trails given in metres.

import { h, penOf } from "../dom.js";
import { isRamp, paintRamps } from "./ramps.js";
import { chosenTheme, disc, THEMES, warningEdge } from "./themes.js";

const LEAST_PIXELS_FOR_DETAIL = 9;
const LEAST_PIXELS_FOR_EDGES = 4;

export class Scene {
  #backdrop = h("canvas");
  /** @type {{ level: LevelDraft, width: number, height: number } | undefined} */
  #drawn;

  /** A cell's side and the board's corner, in pixels. */
  size = 0;
  left = 0;
  top = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {LevelDraft} level To show positions in metres, it must be a whole Level.
   */
  constructor(canvas, level) {
    this.canvas = canvas;
    this.level = level;
    this.theme = THEMES[chosenTheme()];
    this.pen = penOf(canvas);
  }

  /** Starts a frame with the empty board. Afterwards the pen draws in cells. */
  clear() {
    const { canvas, pen, level } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(Math.round(side * devicePixelRatio), 1),
    );
    if (this.#drawn?.level !== level || this.#drawn.width !== width || this.#drawn.height !== height) {
      this.#drawn = { level, width, height };
      for (const each of [canvas, this.#backdrop]) Object.assign(each, { width, height });
      this.#paintBackdrop();
    }
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.drawImage(this.#backdrop, 0, 0);
    pen.setTransform(this.size, 0, 0, this.size, this.left, this.top);
  }

  #paintBackdrop() {
    const { rows, rim } = this.level;
    const { width, height } = this.canvas;
    const across = rows[0].length;
    const down = rows.length;
    const pen = penOf(this.#backdrop);
    const margin = rim ? 0.25 : 0;
    const fitting = Math.min(width / (across + 2 * margin), height / (down + 2 * margin));
    // Whole pixels leave no seams between cells.
    this.size = fitting >= 4 ? Math.floor(fitting) : fitting;
    this.left = Math.round((width - this.size * across) / 2);
    this.top = Math.round((height - this.size * down) / 2);
    pen.setTransform(this.size, 0, 0, this.size, this.left, this.top);
    pen.fillStyle = this.theme.colours[rim ? "#" : "."];
    pen.fillRect(-margin, -margin, across + 2 * margin, down + 2 * margin);
    for (const [y, row] of rows.entries()) {
      for (const x of [...row].keys()) this.#paintCell(pen, x, y);
    }
    paintRamps(pen, rows, this.theme.ramp);
  }

  /** @type {(pen: Pen, x: number, y: number) => void} */
  #paintCell(pen, x, y) {
    const { rows } = this.level;
    const symbol = rows[y][x];
    const kind = symbol === "S" || isRamp(symbol) ? "." : symbol;
    const detailed = this.size >= LEAST_PIXELS_FOR_DETAIL;
    pen.fillStyle = this.theme.colours[kind];
    pen.fillRect(x, y, 1, 1);
    /** @type {Neighbour} */
    const neighbour = (dx, dy) => rows[y + dy]?.[x + dx];
    if (detailed) this.theme.detail(pen, kind, x, y, neighbour);
    else if (kind === "G") disc(pen, x + 0.5, y + 0.5, 0.45, "#13753b");
    if (kind === "O" && this.size >= LEAST_PIXELS_FOR_EDGES) warningEdge(pen, x, y, neighbour, detailed);
    if (symbol !== "S") return;
    Object.assign(pen, { fillStyle: "#5b4a2e", font: "bold 0.8px system-ui", textAlign: "center" });
    if (detailed) pen.fillText("S", x + 0.5, y + 0.79);
    else disc(pen, x + 0.5, y + 0.5, 0.45, "#1551c4");
  }

  /** @type {(metres: Point) => Point} */
  inCells([x, y]) {
    const { rows, cell } = /** @type {Level} */ (this.level);
    return [rows[0].length / 2 + x / cell, rows.length / 2 - y / cell];
  }

  /**
   * In CSS pixels from the canvas's corner.
   * @type {(metres: Point) => Point}
   */
  inPixels(metres) {
    const [x, y] = this.inCells(metres);
    return [(this.left + x * this.size) / devicePixelRatio, (this.top + y * this.size) / devicePixelRatio];
  }

  /** @type {(points: Point[], dashed: boolean) => void} */
  trail(points, dashed) {
    const { pen } = this;
    const width = Math.max(0.07, (2 * devicePixelRatio) / this.size);
    Object.assign(pen, { strokeStyle: dashed ? "#b33c00" : "#1551c4", lineWidth: width, lineJoin: "round" });
    pen.setLineDash(dashed ? [3 * width, 2 * width] : []);
    pen.beginPath();
    for (const point of points) pen.lineTo(...this.inCells(point));
    pen.stroke();
    pen.setLineDash([]);
  }
}

/** @type {(a: Point, b: Point, share: number) => Point} */
export const between = (a, b, share) => [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];

/**
 * The row of a recorded path at this time, and the position there.
 * @type {(path: BallPath, seconds: number) => { row: number, at: Point, next: Point }}
 */
export function along({ t, points }, seconds) {
  const later = t.findIndex((time) => time > seconds);
  const last = t.length - 1;
  if (later < 1) return { row: last, at: points[last], next: points[last] };
  const share = (seconds - t[later - 1]) / (t[later] - t[later - 1]);
  return { row: later - 1, at: between(points[later - 1], points[later], share), next: points[later] };
}

/** @param {LevelDraft} level */
export function thumbnail(level) {
  const canvas = h("canvas", { "aria-hidden": "true" });
  const scene = new Scene(canvas, level);
  new ResizeObserver(() => scene.clear()).observe(canvas);
  return canvas;
}
