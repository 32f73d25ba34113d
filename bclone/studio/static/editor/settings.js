// The level's name, size and physics as fields.

import { field, fill, h } from "../dom.js";
import { resized } from "./draft.js";

/** @typedef {(level: LevelDraft) => string | number | boolean} Read */
/** @typedef {(level: LevelDraft, text: string, checked: boolean) => LevelDraft} Write */

const LEAST_SIDE = 3;
const MOST_SIDE = 128;
const PHYSICS = {
  max_tilt: "Full tilt, °",
  damping: "Drag, 1/s",
  restitution: "Bounce, 0 to 1",
  ball_radius: "Ball radius, cells",
  disturbance: "Jostling, m/s²",
  gravity: "Gravity, m/s²",
  rolling: "Rolling share",
  cell: "Cell, m",
};

/** @param {number} value */
const rounded = (value) => +value.toPrecision(6);

/**
 * `show()` sets the fields from the level, as after an undo. Those of `ramps` are for a card of their own.
 * @param {LevelHistory} history
 */
export function settings(history) {
  /** @type {(() => unknown)[]} */
  const shown = [];
  const [problem, rampProblem] = [0, 1].map(() => h("p.problem", { role: "alert" }));
  /** @type {(properties: Properties<HTMLInputElement>, read: Read, write?: Write, alert?: Element) => HTMLInputElement} */
  function input(properties, read, write, alert = problem) {
    const key = properties.type === "checkbox" ? "checked" : "value";
    const show = () => Object.assign(element, { [key]: read(history.present) ?? "" });
    // A field that was emptied or mistyped changes nothing, and says what it takes.
    /** @returns {void} */
    function onchange() {
      const { validationMessage } = element;
      if (!validationMessage) return write && history.set(write(history.present, element.value, element.checked));
      show();
      fill(alert, `${element.labels?.[0].textContent} stays as it was. ${validationMessage}`);
    }
    const element = h("input", { onchange, ...properties });
    shown.push(show);
    return element;
  }
  /** @type {(label: string, read: Read, write: Write, more: Properties<HTMLInputElement>) => Content} */
  const number = (label, read, write, more) =>
    field(label, input({ type: "number", step: "any", ...more }, read, write));
  const sides = { step: 1, min: LEAST_SIDE, max: MOST_SIDE, required: true };
  /**
   * An emptied field goes back to its default. It shows `factor` times the value.
   * @type {(key: string, factor?: number, more?: Properties<HTMLInputElement>, alert?: Element) => HTMLInputElement}
   */
  const physical = (key, factor = 1, more = {}, alert = problem) =>
    input(
      { type: "number", step: "any", placeholder: "usual", ...more },
      (level) => level.physics[key] && rounded(factor * level.physics[key]),
      (level, text) => {
        const { [key]: _, ...others } = level.physics;
        return { ...level, physics: text === "" ? others : { ...others, [key]: +text / factor } };
      },
      alert,
    );
  const physics = Object.entries(PHYSICS).map(([key, label]) => field(label, physical(key)));
  const lean = physical("ramp_lean", 100, { min: 5, max: 100 }, rampProblem);
  const speed = physical("ramp_speed", 100, { min: 0.5, max: 10_000 }, rampProblem);
  const ramps = {
    elements: [
      h(".row.wide", field("Lean needed, % of full tilt", lean), field("Climbing speed, cm/s", speed)),
      rampProblem,
    ],
    /** An empty field shows the value that counts. @type {(...values: number[]) => void} */
    hint(...values) {
      for (const [at, each] of [lean, speed].entries()) each.placeholder = `${rounded(100 * values[at])}`;
    },
  };
  // A name is kept as it is typed, and undone as one stroke.
  /** @type {Properties<HTMLInputElement>} */
  const typing = {
    oninput: ({ target }) => history.set({ ...history.present, name: target.value }, true),
    onblur: () => history.endStroke(),
  };
  const element = h(
    "section.card",
    h("h2", "Settings"),
    field(
      "Name",
      input({ type: "text", maxLength: 200, ...typing }, (level) => level.name),
    ),
    h(
      ".row.wide",
      number(
        "Columns",
        (level) => level.rows[0].length,
        (level, text) => resized(level, +text, level.rows.length),
        sides,
      ),
      number(
        "Rows",
        (level) => level.rows.length,
        (level, text) => resized(level, level.rows[0].length, +text),
        sides,
      ),
      number(
        "Time limit, s",
        (level) => level.time_limit,
        (level, text) => ({ ...level, time_limit: +text }),
        { required: true },
      ),
    ),
    h(
      "label.choice",
      input(
        { type: "checkbox" },
        (level) => level.rim,
        (level, _, rim) => ({ ...level, rim }),
      ),
      "A rim guards every open edge",
    ),
    h("details", h("summary", "Physics"), h(".row.wide", physics)),
    problem,
  );
  function show() {
    fill(problem);
    fill(rampProblem);
    for (const showField of shown) showField();
  }
  return { element, ramps, show };
}
