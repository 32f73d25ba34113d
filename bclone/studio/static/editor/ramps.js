// The way that painted ramps rise, their lean and speed, and what they ask of a player.

import { post } from "../api.js";
import { fill, h, select } from "../dom.js";
import { isRamp } from "../play/ramps.js";
import { percent } from "../words.js";

/** Each ramp's symbol, arrow and direction, clockwise. */
const WAYS = [
  ["4", "←", "left"],
  ["7", "↖", "forward-left"],
  ["8", "↑", "forward"],
  ["9", "↗", "forward-right"],
  ["6", "→", "right"],
  ["3", "↘", "back-right"],
  ["2", "↓", "back"],
  ["1", "↙", "back-left"],
];
export const RAMP_NAMES = Object.fromEntries(
  WAYS.map(([symbol, , direction]) => [symbol, `ramp, uphill ${direction}`]),
);

/** @param {LevelDraft} level */
const hasRamps = ({ rows }) => rows.some((row) => [...row].some(isRamp));

/** @param {() => void} chosen Called whenever the direction changes. */
export function directionChooser(chosen) {
  const list = select(Object.fromEntries(WAYS.map(([, arrow, direction]) => [direction, `${arrow} ${direction}`])), {
    "aria-label": "Uphill",
    title: "The way to lean. Key R turns it",
    onchange: chosen,
  });
  return {
    element: list,
    symbol: () => WAYS[list.selectedIndex][0],
    /** @param {number} eighths Clockwise. */
    turn(eighths) {
      list.selectedIndex = (list.selectedIndex + eighths + WAYS.length) % WAYS.length;
      chosen();
    },
  };
}

/**
 * It is hidden while the level has no ramp. `update()` asks what the ramps demand now.
 * @param {LevelHistory} history
 * @param {{ elements: Content, hint(lean: number, speed: number): void }} fields
 * @param {() => LevelDraft} inGame Gives the level with its game's physics.
 */
export function rampPanel(history, fields, inGame) {
  const demands = h(".ramp-demands", { role: "status" });
  const element = h(
    "section.card",
    h("h2", "Ramps"),
    h("p.aside", "The ball climbs only while the player leans far enough, and slips back otherwise."),
    fields.elements,
    demands,
  );

  async function update() {
    const level = history.present;
    element.hidden = !hasRamps(level);
    if (element.hidden) return;
    /** @type {RampDemands | null} */
    const found = await post("ramps", inGame()).catch(() => null);
    if (level !== history.present) return;
    if (!found) return fill(demands, h("p.aside", "The holds appear once the level can be played."));
    fields.hint(found.lean, found.speed);
    const lines = found.ramps.map(({ direction, hold, count }) =>
      h(
        "li",
        `${count === 1 ? "1 ramp" : `${count} ramps`}: lean ${direction} by ${percent(found.lean)} for `,
        h("strong", `${hold.toFixed(1)} s`),
      ),
    );
    fill(
      demands,
      h("ul", lines),
      h(
        "p.aside",
        "These times are for a ramp's whole length. Make it equally long all across and wall in its sides, or the ball can take a short cut.",
      ),
      !found.needed && h("p.notice", "The ball can reach the goal without a ramp."),
    );
  }
  return { element, update };
}
