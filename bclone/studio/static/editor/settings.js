// The level's name, size and physics as fields.

import { field, fill, h } from "../dom.js";
import { counted } from "../words.js";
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
   * An emptied field leaves its value to the game. It shows `factor` times the value.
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
  const physics = Object.entries(PHYSICS).map(([key, label]) => ({
    key,
    label,
    box: physical(key),
    source: h(".aside"),
  }));
  const summary = h("summary");
  /** @type {GamePhysics} */
  let unstated = { game: {}, usual: {} };
  function showSources() {
    const own = history.present.physics;
    const { game, usual } = unstated;
    for (const { key, box, source } of physics) {
      const value = game[key] ?? usual[key];
      box.placeholder = value === undefined ? "usual" : String(+value.toPrecision(3));
      fill(source, key in own ? "This level's own" : key in game ? "From the game" : "Usual");
    }
    const lent = physics.filter(({ key }) => key in game && !(key in own)).length;
    fill(summary, "Physics", lent > 0 && `: ${counted(lent, "value")} from the players' game`);
  }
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
    h(
      "details",
      summary,
      h(
        ".row.wide",
        physics.map(({ label, box, source }) => field(label, [box, source])),
      ),
    ),
    problem,
  );
  function show() {
    fill(problem);
    fill(rampProblem);
    for (const showField of shown) showField();
    showSources();
  }
  return {
    element,
    ramps,
    show,
    /** @param {GamePhysics} latest */
    setGame(latest) {
      unstated = latest;
      showSources();
    },
    /** The level as the chosen players would meet it. */
    inGame: () => ({ ...history.present, physics: { ...unstated.game, ...history.present.physics } }),
  };
}
