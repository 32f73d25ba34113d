// The stars on the board. Each is an element of its own, so that taking one does not redraw the board.

import { h } from "../dom.js";
import { icon } from "./icons.js";
import { sound } from "./sound.js";

const CELLS_ACROSS = 0.85;
const NOTES = 4;

export class Stars {
  #taken = 0;

  /**
   * @param {Scene} scene
   * @param {Point[]} places In metres.
   */
  constructor(scene, places) {
    this.scene = scene;
    this.places = places;
    this.elements = places.map(() => h(".star", icon("star")));
    scene.canvas.after(...this.elements);
  }

  /** Call it whenever the scene has a new size. */
  arrange() {
    const width = `${(CELLS_ACROSS * this.scene.size) / devicePixelRatio}px`;
    for (const [index, element] of this.elements.entries()) {
      const [x, y] = this.scene.inPixels(this.places[index]);
      Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width });
    }
  }

  /** @param {number[]} collected */
  take(collected) {
    if (collected.length === this.#taken) return;
    sound("star", this.#taken % NOTES);
    this.#taken = collected.length;
    for (const index of collected) this.elements[index].classList.add("taken");
  }
}
