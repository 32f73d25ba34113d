// The targets as the player sees them: a dot that follows their lean, and an arrow to the target that is asked for.

import { svg } from "../dom.js";

/** Clockwise from forward. @type {Record<string, number>} */
export const BEARINGS = {
  forward: 0,
  right: 90,
  back: 180,
  left: 270,
  "forward-right": 45,
  "back-right": 135,
  "back-left": 225,
  "forward-left": 315,
};
// Further than people lean, since a target that can be reached would cap the reach.
const TARGET_MM = 170;

export function targetPicture() {
  const rings = Object.values(BEARINGS).map((bearing) =>
    svg("circle", { class: "ring", cy: -TARGET_MM, r: 20, transform: `rotate(${bearing})` }),
  );
  // The arrow starts in the middle, where it is seen by someone who neglects one side.
  const cue = svg(
    "g",
    { class: "cue" },
    svg("path", { d: "M-13 0v-95h-24L0-140l37 45h-24V0z" }),
    svg("circle", { cy: -TARGET_MM, r: 26 }),
  );
  const dot = svg("circle", { class: "dot", r: 11 });
  const element = svg(
    "svg",
    { viewBox: "-200 -200 400 400", role: "img", "aria-label": "The targets, with the present lean" },
    rings,
    svg("circle", { class: "home", r: 26 }),
    cue,
    dot,
  );
  return {
    element,
    /**
     * Lights a target, or with null the middle.
     * @param {string | null} direction
     */
    cue(direction) {
      element.dataset.cue = direction ?? "";
      if (direction) cue.setAttribute("transform", `rotate(${BEARINGS[direction]})`);
    },
    /** @param {number[]} mm From the place of rest. */
    lean([x, y]) {
      dot.setAttribute("transform", `translate(${x} ${-y})`);
    },
  };
}
