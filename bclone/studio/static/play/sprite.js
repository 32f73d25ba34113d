// The ball or the ghost, on a small canvas of its own above the board.
// Redrawing the whole board for each frame is too slow on a computer without graphics acceleration.

import { h, penOf } from "../dom.js";

const RADII_ACROSS = 4;

export class Sprite {
  canvas = h("canvas.sprite", { "aria-hidden": "true" });
  #pixels = 0;
  #heading = 0;

  /**
   * @param {Scene} scene
   * @param {(pen: Pen) => void} paint Draws in units of the ball's radius.
   * @param {boolean} turns Whether the picture faces the way that it moves.
   */
  constructor(scene, paint, turns = false) {
    this.scene = scene;
    this.paint = paint;
    this.turns = turns;
    scene.canvas.after(this.canvas);
  }

  /** @param {Point} at */
  moveTo(at, towards = at) {
    const { scene, canvas } = this;
    const { radius } = /** @type {Level} */ (scene.level);
    const pixels = Math.max(Math.ceil(RADII_ACROSS * radius * scene.size), 16);
    if (pixels !== this.#pixels) {
      this.#pixels = canvas.width = canvas.height = pixels;
      canvas.style.width = `${pixels / devicePixelRatio}px`;
      const pen = penOf(canvas);
      pen.setTransform(pixels / RADII_ACROSS, 0, 0, pixels / RADII_ACROSS, pixels / 2, pixels / 2);
      this.paint(pen);
    }
    const [dx, dy] = [towards[0] - at[0], at[1] - towards[1]];
    if (this.turns && Math.hypot(dx, dy) > 4e-4) this.#heading = Math.atan2(dy, dx);
    const [x, y] = scene.inPixels(at).map((middle) => middle - pixels / 2 / devicePixelRatio);
    canvas.style.transform = `translate(${x}px, ${y}px) rotate(${this.#heading}rad)`;
  }
}

/**
 * A dashed ring, so that it differs from the ball in shape.
 * @param {Pen} pen
 */
function ring(pen) {
  Object.assign(pen, { fillStyle: "#ffffffaa", strokeStyle: "#b33c00", lineWidth: 0.36 });
  pen.setLineDash([0.62, 0.32]);
  pen.arc(0, 0, 1.2, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

/** @param {Scene} scene */
export const ballSprite = (scene) => new Sprite(scene, scene.theme.ball, scene.theme.turns);
/** @param {Scene} scene */
export const ghostSprite = (scene) => new Sprite(scene, ring);
