// A level on a canvas, with trails given in metres.

import { h } from "../dom.js";
import { chosenTheme, disc, THEMES } from "./themes.js";

const LEAST_PIXELS_FOR_DETAIL = 9;

export class Scene {
  #backdrop = h("canvas");
  #drawn;

  constructor(canvas, level, theme = chosenTheme()) {
    Object.assign(this, { canvas, level, theme: THEMES[theme], pen: canvas.getContext("2d") });
  }

  /** Starts a frame with the empty board. Afterwards the pen draws in cells. */
  clear() {
    const { canvas, pen, level } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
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
    const { level: { rows, rim }, theme, canvas: { width, height } } = this;
    const [across, down, pen, margin] = [rows[0].length, rows.length, this.#backdrop.getContext("2d"), rim ? 0.25 : 0];
    const fitting = Math.min(width / (across + 2 * margin), height / (down + 2 * margin));
    // Whole pixels leave no seams between cells.
    this.size = fitting >= 4 ? Math.floor(fitting) : fitting;
    [this.left, this.top] = [Math.round((width - this.size * across) / 2), Math.round((height - this.size * down) / 2)];
    pen.setTransform(this.size, 0, 0, this.size, this.left, this.top);
    pen.fillStyle = theme.colours[rim ? "#" : "."];
    pen.fillRect(-margin, -margin, across + 2 * margin, down + 2 * margin);
    rows.forEach((row, y) => [...row].forEach((symbol, x) => {
      const kind = symbol === "S" ? "." : symbol;
      pen.fillStyle = theme.colours[kind];
      pen.fillRect(x, y, 1, 1);
      if (this.size >= LEAST_PIXELS_FOR_DETAIL) theme.detail(pen, kind, x, y, (dx, dy) => rows[y + dy]?.[x + dx]);
      else if (kind === "G") disc(pen, x + 0.5, y + 0.5, 0.45, "#13753b");
      if (symbol !== "S") return;
      Object.assign(pen, { fillStyle: "#5b4a2e", font: "bold 0.8px system-ui", textAlign: "center" });
      if (this.size >= LEAST_PIXELS_FOR_DETAIL) pen.fillText("S", x + 0.5, y + 0.79);
      else disc(pen, x + 0.5, y + 0.5, 0.45, "#1551c4");
    }));
  }

  inCells([x, y]) {
    const { rows, cell } = this.level;
    return [rows[0].length / 2 + x / cell, rows.length / 2 - y / cell];
  }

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

export const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));

/** The row of a recorded path at this time, and the position there. */
export function along({ t, points }, seconds) {
  const later = t.findIndex((time) => time > seconds);
  if (later < 1) return { row: t.length - 1, at: points.at(-1), next: points.at(-1) };
  const share = (seconds - t[later - 1]) / (t[later] - t[later - 1]);
  return { row: later - 1, at: between(points[later - 1], points[later], share), next: points[later] };
}

export function thumbnail(level) {
  const canvas = h("canvas", { "aria-hidden": "true" });
  const scene = new Scene(canvas, level);
  new ResizeObserver(() => scene.clear()).observe(canvas);
  return canvas;
}
