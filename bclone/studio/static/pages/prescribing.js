// A prescription: its fields, and a preview of the level and the leans that it leads to.

import { field, h, svg } from "../dom.js";
import { thumbnail } from "../play/scene.js";
import { counted } from "../words.js";

const DIRECTIONS = ["left", "right", "forward", "back", "forward-left", "forward-right", "back-left", "back-right"];
const FIRST = { reach_percent: 70, hold_seconds: 2, repetitions: 10, rest_every: 5, rest_seconds: 30 };

/** @type {(name: string, value: number | null | undefined, properties: Properties<HTMLInputElement>) => Content} */
export const number = (name, value, properties) =>
  h("input", { type: "number", name, value: value ?? "", ...properties });
/** @param {string | undefined} text */
export const optional = (text) => (text === "" || text === undefined ? null : +text);

/** @type {(last: Prescribed | null | undefined, side: string, reaches: Training["reaches"]) => HTMLFieldSetElement} */
export function prescriptionFields(last, side, reaches) {
  const given = last ?? { ...FIRST, directions: [side] };
  /** @param {string} direction */
  function choice(direction) {
    const reach = reaches[direction];
    const checked = Boolean(reach) && given.directions.includes(direction);
    return h(
      "label.choice",
      h("input", { type: "checkbox", name: `towards-${direction}`, checked, disabled: !reach }),
      direction[0].toUpperCase() + direction.slice(1),
      h("span.aside", reach ? `${reach.estimated ? "about " : ""}${Math.round(reach.mm)} mm` : "not tested"),
    );
  }
  const required = true;
  return h(
    "fieldset",
    h("fieldset", h("legend", "Directions, each with its reach"), h(".row", DIRECTIONS.map(choice))),
    h(
      ".row.wide",
      field("Share of the reach, %", number("reach_percent", given.reach_percent, { min: 10, max: 100, required })),
      field("Hold, s", number("hold_seconds", given.hold_seconds, { min: 0.5, max: 30, step: "0.5", required })),
      field("Times in each direction", number("repetitions", given.repetitions, { min: 1, max: 100, required })),
      field("Leans between rests", number("rest_every", given.rest_every, { min: 1, max: 100 })),
      field("Rest, s", number("rest_seconds", given.rest_seconds, { min: 5, max: 600 })),
    ),
  );
}

/** @type {(fields: Record<string, string>) => Prescribed} */
export function prescriptionIn(fields) {
  const directions = DIRECTIONS.filter((direction) => fields[`towards-${direction}`]);
  if (!directions.length) throw new Error("Choose at least one direction.");
  return {
    directions,
    reach_percent: +fields.reach_percent,
    hold_seconds: +fields.hold_seconds,
    repetitions: +fields.repetitions,
    rest_every: optional(fields.rest_every),
    rest_seconds: optional(fields.rest_seconds),
  };
}

/** @param {Terms} terms */
export const termsText = ({ text, remarks, warnings }) => [
  text && h("p.terms", `${text}.`),
  warnings.map((warning) => h("p.notice", warning)),
  remarks.map((remark) => h("p.aside", remark)),
];

/** @param {LeanPreview} preview */
export function previewOf(preview) {
  const { ramps, direction, asked_mm, hold_seconds, by_the_clone } = preview;
  const each = `a lean of ${Math.round(asked_mm)} mm ${direction} for ${+hold_seconds.toFixed(1)} s`;
  const who = by_the_clone ? "the player's clone" : "a stand-in, since there is no clone to go by";
  return [
    h(".coming", h(".level", thumbnail(preview.level)), leanChart(preview)),
    h(
      "p.aside",
      `The next level has ${counted(ramps, "ramp")}, and ${ramps > 1 ? "each" : "it"} takes ${each}. `,
      `The curve is one simulated run of ${who}. It has the measured reach, and may sway beyond it.`,
    ),
  ];
}

/** @param {LeanPreview} preview */
function leanChart({ t, lean_mm, asked_mm, reach_mm, direction }) {
  const [left, right, top, bottom] = [4, 330, 24, 196];
  const most = Math.max(reach_mm, ...lean_mm);
  const seconds = Math.max(...t, 1);
  /** @param {number} mm */
  const y = (mm) => bottom - ((bottom - top) * Math.max(mm, 0)) / most;
  /** @type {(kind: string, mm: number, label: string, labelY?: number) => Content} */
  const mark = (kind, mm, label, labelY = y(mm)) => [
    svg("line", { class: kind, x1: left, x2: right, y1: y(mm), y2: y(mm) }),
    svg("text", { x: right + 6, y: labelY + 4 }, label),
  ];
  const points = t.map((time, index) => `${left + ((right - left) * time) / seconds},${y(lean_mm[index])}`);
  const title = `Simulated lean ${direction}, over ${Math.round(seconds)} s`;
  return svg(
    "svg",
    { viewBox: "0 0 430 204", role: "img", "aria-label": title },
    svg("text", { x: left, y: 12 }, title),
    mark("axis", 0, "at rest"),
    mark("reach", reach_mm, `reach ${Math.round(reach_mm)} mm`),
    mark("asked", asked_mm, `asked ${Math.round(asked_mm)} mm`, Math.max(y(asked_mm), y(reach_mm) + 14)),
    svg("polyline", { points: points.join(" ") }),
  );
}
