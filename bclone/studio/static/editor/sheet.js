// The grid that is painted on, by pointer or by keys.

import { h } from "../dom.js";
import { ARROWS, cellsOnTheWay, stepped } from "../editing/grid.js";
import { Scene } from "../play/scene.js";
import { painted, unreachable } from "./draft.js";
import { drawPrediction, outline } from "./prediction.js";
import { RAMP_NAMES } from "./ramps.js";

/** @type {Record<string, string>} */
const KINDS = { "#": "wall", ".": "floor", O: "hole", S: "start", G: "goal", ...RAMP_NAMES };

/**
 * @param {LevelHistory} history
 * @param {() => string} tool Gives what to paint.
 */
export function sheet(history, tool) {
  const canvas = h("canvas.sheet", {
    tabIndex: 0,
    role: "application",
    "aria-label": "The level. Arrow keys move, Space paints, and Shift with an arrow paints a line",
  });
  const place = h("p.aside", { role: "status" }, "Drag to paint. Or use the arrow keys and Space.");
  const scene = new Scene(canvas, history.present);
  /** @type {Point} */
  let cursor = [1, 1];
  /** @type {Point | null} */
  let dragged = null;
  /** @type {Prediction | null} */
  let prediction = null;
  /** @type {Point[]} */
  let highlighted = [];
  let drawingSoon = false;

  /** Once a frame, however much has changed. */
  function draw() {
    if (!drawingSoon) requestAnimationFrame(drawNow);
    drawingSoon = true;
  }

  function drawNow() {
    drawingSoon = false;
    scene.level = history.present;
    const { rows, locked } = history.present;
    const { pen } = scene;
    scene.clear();
    cursor = stepped(rows, cursor, [0, 0]);
    pen.fillStyle = "#00000022";
    for (let x = 1; x < rows[0].length; x++) pen.fillRect(x, 0, 1 / scene.size, rows.length);
    for (let y = 1; y < rows.length; y++) pen.fillRect(0, y, rows[0].length, 1 / scene.size);
    pen.fillStyle = "#5557";
    for (const [x, y] of unreachable(rows)) pen.fillRect(x, y, 1, 1);
    if (prediction) drawPrediction(scene, prediction);
    for (const [y, row] of locked.entries()) {
      for (const [x, mark] of [...row].entries()) if (mark === "x") padlock(pen, x, y);
    }
    outline(scene, highlighted);
    if (!canvas.matches(":focus-visible")) return;
    for (const [strokeStyle, lineWidth] of [
      ["#fff", 0.22],
      ["#0b57d0", 0.12],
    ])
      Object.assign(pen, { strokeStyle, lineWidth }).strokeRect(...cursor, 1, 1);
  }

  /** @param {Point} cell */
  const paint = (cell) => history.set(painted(history.present, cell, tool()), true);
  /** @param {Point} cell */
  function tell([x, y]) {
    const kind = KINDS[history.present.rows[y]?.[x]];
    if (kind)
      place.textContent = `Column ${x}, row ${y}: ${kind}${history.present.locked[y][x] === "x" ? ", locked" : ""}`;
  }

  /** @param {PointerEvent} event */
  function point(event) {
    /** @type {Point} */
    const cell = [
      Math.floor((event.offsetX * devicePixelRatio - scene.left) / scene.size),
      Math.floor((event.offsetY * devicePixelRatio - scene.top) / scene.size),
    ];
    if (event.type === "pointerdown" && event.button === 0) {
      canvas.setPointerCapture(event.pointerId);
      dragged = cell;
    }
    if (dragged) cellsOnTheWay(dragged, cell).forEach(paint);
    dragged &&= cell;
    tell(cell);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const step = ARROWS[event.key];
    if (!step && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    const painting = !step || event.shiftKey;
    if (painting) paint(cursor);
    if (step) cursor = stepped(history.present.rows, cursor, step);
    if (painting) paint(cursor);
    tell(cursor);
    draw();
  }

  function lift() {
    dragged = null;
    history.endStroke();
  }

  Object.assign(canvas, {
    onpointerdown: point,
    onpointermove: point,
    onpointerup: lift,
    onpointercancel: lift,
    onkeydown: press,
    onfocus: draw,
  });
  canvas.onblur = () => {
    lift();
    draw();
  };
  canvas.onkeyup = (event) => event.shiftKey || lift();
  new ResizeObserver(drawNow).observe(canvas);
  return {
    elements: [canvas, place],
    draw,
    focus: () => canvas.focus({ preventScroll: true }),
    /** @param {Point[]} cells */
    highlight(cells) {
      if (cells.length + highlighted.length === 0) return;
      highlighted = cells;
      draw();
    },
    /** @param {Prediction | null} latest */
    show(latest) {
      prediction = latest;
      draw();
    },
  };
}

/** @type {(pen: Pen, x: number, y: number) => void} */
function padlock(pen, x, y) {
  Object.assign(pen, { fillStyle: "#ffffffdd", strokeStyle: "#1d2a30", lineWidth: 0.06 });
  pen.beginPath();
  pen.arc(x + 0.5, y + 0.44, 0.13, Math.PI, 0);
  pen.rect(x + 0.3, y + 0.44, 0.4, 0.3);
  pen.fill();
  pen.stroke();
}
