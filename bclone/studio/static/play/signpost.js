// Help for a player who is stuck or idle: a large arrow from the ball along the way to the goal. It needs no reading.

import { h, svg } from "../dom.js";

/** @type {Record<string, number>} */
const DEGREES = { right: 0, back: 90, left: 180, forward: 270 };

/** Gives the element, and a function that shows a way, or nothing for null. */
export function signpost() {
  const arrow = svg("svg", { viewBox: "-20 -20 40 40" }, svg("path", { d: "M4-2.5H11V-7L19 0 11 7V2.5H4Z" }));
  const element = h(".signpost", { role: "img", hidden: true }, arrow);
  /** @type {(way: string | null, scene: Scene, ball: Point) => void} */
  function show(way, scene, ball) {
    if (element.hidden !== !way) element.hidden = !way;
    if (!way) return;
    const [x, y] = scene.inCells(ball).map((cells, axis) => [scene.left, scene.top][axis] + cells * scene.size);
    element.ariaLabel = `Roll the ball ${way}`;
    Object.assign(element.style, {
      left: `${x / devicePixelRatio}px`,
      top: `${y / devicePixelRatio}px`,
      rotate: `${DEGREES[way]}deg`,
    });
  }
  return { element, show };
}
