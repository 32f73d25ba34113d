// The step in which the feet are placed by a picture.

import { put } from "../api.js";
import { field, fill, form, h, link, svg } from "../dom.js";
import { boardPanel } from "../pages/board_panel.js";
import { go } from "../router.js";

// The top of a Wii Balance Board, in cm.
const WIDTH = 51;
const DEPTH = 31.6;
// A right foot of 26 cm, with the back of its heel at the origin.
const FOOT = "M0 0C-4 0-3.6-5-2.8-9C-2.2-13-4.8-16-4.6-21C-4.4-28 1-26.5 3-23.5C5.8-19.5 4.6-15 3.8-10C3.2-6 4 0 0 0";

/** @type {VisitStep} */
export function feetStep(visit, signal, next) {
  const feet = visit.feet ?? visit.last_feet ?? visit.usual_feet;
  const picture = h("", feetPicture(feet));
  const skip = link(".button", visit.open ? "Skip" : "Next", `${visit.path}/${next}`);
  if (!visit.open) return h("section.card.two", picture, h(".actions", skip));
  /** @type {(label: string, name: keyof Feet, min: number, max: number) => Content} */
  const number = (label, name, min, max) =>
    field(label, h("input", { type: "number", name, min, max, step: 0.5, required: true, value: feet[name] }));
  const source = visit.feet
    ? "This is the place that is noted for this visit."
    : visit.last_feet
      ? "This is the place that was last noted for this player."
      : "No place is noted for this player yet. Change the numbers if another suits them better.";
  const filled = form(
    [
      h("p", "Set the zero first. Then help the player onto the board, and place their feet as in the picture."),
      h("p", source),
      number("From mid-heel to mid-heel, cm", "apart_cm", 6, 40),
      number("From the back edge to the heels, cm", "from_back_cm", 0, 15),
      number("Each foot turned out, degrees", "turned_out_degrees", 0, 40),
    ],
    [h("button.primary", "The feet are in place"), !visit.feet && skip],
    async (typed) => {
      await put(`${visit.path}/feet`, typed);
      go(`${visit.path}/${next}`);
    },
  );
  filled.oninput = () => {
    const inputs = [...filled.querySelectorAll("input")];
    if (inputs.some((input) => !input.validity.valid)) return;
    fill(picture, feetPicture({ ...feet, ...Object.fromEntries(inputs.map((input) => [input.name, +input.value])) }));
  };
  return [boardPanel(signal), h("section.card.two", filled, picture)];
}

/** @param {Feet} feet */
function feetPicture({ apart_cm: apart, from_back_cm: back, turned_out_degrees: turn }) {
  const heels = DEPTH / 2 - back;
  const label = `The board from above. The heels are ${apart} cm apart and ${back} cm from the back edge, and the toes point ${turn} degrees out.`;
  return svg(
    "svg",
    { class: "feet", viewBox: "-29 -26 58 52", role: "img", "aria-label": label },
    svg("rect", { class: "top", x: -WIDTH / 2, y: -DEPTH / 2, width: WIDTH, height: DEPTH, rx: 4 }),
    svg("rect", { class: "switch", x: -2, y: DEPTH / 2, width: 4, height: 1 }),
    svg("path", { class: "middle", d: `M0 ${-DEPTH / 2}v${DEPTH}M${-WIDTH / 2} 0h${WIDTH}` }),
    [-1, 1].map((side) =>
      svg("path", {
        class: "foot",
        d: FOOT,
        transform: `scale(${side} 1) translate(${apart / 2} ${heels}) rotate(${turn})`,
      }),
    ),
    svg("path", { class: "ruler", d: `M${-apart / 2} ${heels}V21.5H${apart / 2}V${heels}` }),
    svg("path", { class: "ruler", d: `M${apart / 2} ${heels}H22V${DEPTH / 2}` }),
    svg("text", { y: -22 }, "↑ towards the screen"),
    svg("text", { y: 19.3, class: "small" }, "power button"),
    svg("text", { y: 24.5 }, `${apart} cm`),
    svg("text", { x: 24.5, y: 19.3 }, `${back} cm`),
  );
}
