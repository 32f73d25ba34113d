// What guides the player during a run. The pictures lie at the ball, where the eyes already are, so they need neither
// reading nor a look to one side. The same is said in sound, and in a line under the middle of the board.

import { h, svg } from "../dom.js";
import { icon } from "./icons.js";
import { sound } from "./sound.js";

const CLOCKWISE = ["right", "back-right", "back", "back-left", "left", "forward-left", "forward", "forward-right"];
/** The gauge's arrow lies behind the ball, where it hides nothing that is still to come. */
const PUSH = "M-20.4-2.2H-10V-4.6L-5.4 0-10 4.6V2.2H-20.4Z";
const SHAFT = { x: -20.4, y: -2.2, width: 10.4, height: 4.4 };
/** As a share of the needed lean. */
const FAR_TOO_FAR = 1.5;
const NOTES_UP_A_RAMP = 5;
const PRAISE_SECONDS = 1.2;

/**
 * A picture whose origin is the ball. Its box is tight, since without graphics acceleration each pixel of it costs time.
 * @type {(kind: string, box: number[], ...shapes: Content[]) => HTMLElement}
 */
function overlay(kind, box, ...shapes) {
  const style = ["x", "y", "width", "height"]
    .map((name, index) => `--${name}: calc(${box[index]} * var(--unit))`)
    .join(";");
  return h(
    `.cue.drawn.${kind}`,
    { hidden: true, "aria-hidden": "true", style },
    svg("svg", { viewBox: box.join(" ") }, shapes),
  );
}

/**
 * Leaves an unchanged attribute alone, so that the browser draws nothing anew.
 * @type {(element: Element, name: string, value: string | number) => void}
 */
function set(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export class Cues {
  /** For a player who is stuck, or who leans too little: a large arrow ahead of the ball. */
  #signpost = overlay("signpost", [5.5, -8, 15, 16], svg("path", { d: "M6-2.5H12V-7L20 0 12 7V2.5H6Z" }));
  /** The lean fills the shaft. The needed lean lights the whole arrow, and more shows nothing. The hold fills the ring. */
  #leaning = svg("rect", { class: "lean", ...SHAFT });
  #holding = svg("circle", { class: "hold", r: 4.2, pathLength: 100, transform: "rotate(180)" });
  #gauge = overlay(
    "gauge",
    [-21, -5.5, 26.5, 11],
    svg("path", { class: "empty", d: PUSH }),
    this.#leaning,
    svg("path", { class: "edge", d: PUSH }),
    svg("circle", { class: "ring", r: 4.2 }),
    this.#holding,
  );
  /** The ball of a large level is small. */
  #halo = h(".cue.halo", { hidden: true });
  #praise = h(".cue.praise", { hidden: true }, icon("tick"));
  caption = h(".caption");

  #crossed = 0;
  #crossedAt = -Infinity;
  #note = -1;

  /**
   * @param {HTMLElement} stage
   * @param {Words} words
   */
  constructor(stage, words) {
    this.words = words;
    stage.append(this.#halo, this.#signpost, this.#gauge, this.#praise);
  }

  /**
   * Follows each step, whether or not a frame shows it.
   * @param {BoardView} view
   */
  hear({ ramp, crossed, seconds }) {
    if (crossed > this.#crossed) {
      [this.#crossed, this.#crossedAt] = [crossed, seconds];
      sound("crossed");
    }
    const note = ramp?.climbed ? Math.min(Math.floor(NOTES_UP_A_RAMP * ramp.climbed), NOTES_UP_A_RAMP - 1) : -1;
    // A ball that only bumps against the foot of a ramp makes no sound.
    if (note > this.#note && ramp && ramp.lean >= 1) sound("climb", note);
    this.#note = note;
  }

  /**
   * @param {BoardView | null} view Null while the game waits.
   * @param {Point} ball In CSS pixels.
   */
  show(view, ball) {
    const praised = view !== null && view.seconds - this.#crossedAt < PRAISE_SECONDS;
    const ramp = praised ? null : view?.ramp;
    const way = ramp?.further ? ramp.direction : view?.way;
    place(this.#halo, ball, ramp ? null : "right");
    place(this.#signpost, ball, way);
    place(this.#gauge, ball, ramp?.direction);
    place(this.#praise, ball, praised ? "right" : null);
    if (ramp) {
      set(this.#gauge, "data-state", ramp.lean >= 1 ? "enough" : ramp.further ? "further" : "short");
      set(this.#leaning, "width", (SHAFT.width * Math.min(Math.max(ramp.lean, 0), 1)).toFixed(1));
      set(this.#holding, "stroke-dasharray", `${Math.round(100 * ramp.climbed)} 100`);
    }
    const text = praised ? this.words("crossed") : this.#advice(ramp, way);
    if (this.caption.textContent !== text) this.caption.textContent = text;
  }

  /** @type {(ramp: BoardView["ramp"] | undefined, way: string | null | undefined) => string} */
  #advice(ramp, way) {
    const { words } = this;
    if (ramp?.further) return words.towards("leanFurther", ramp.direction);
    if (way) return words.towards("roll", way);
    if (!ramp) return "";
    if (ramp.lean < 1) return words.towards("lean", ramp.direction);
    return words(ramp.lean > FAR_TOO_FAR ? "leanLess" : "hold");
  }
}

/** @type {(element: HTMLElement, at: Point, direction: string | null | undefined) => void} */
function place(element, [x, y], direction) {
  if (element.hidden !== !direction) element.hidden = !direction;
  if (direction)
    element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) rotate(${45 * CLOCKWISE.indexOf(direction)}deg)`;
}
