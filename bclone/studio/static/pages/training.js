// The training session: choosing its aims, playing level after level, and stepping in.

import { get, post, put, remove } from "../api.js";
import { button, choices, field, form, h } from "../dom.js";
import { playRun } from "../play/game.js";
import { thumbnail } from "../play/scene.js";
import { refresh } from "../router.js";
import { checkServer } from "../status.js";
import { percent } from "../words.js";
import { boardPanel } from "./board_panel.js";

const DIRECTIONS = { "": "All in turn", left: "Left", right: "Right", forward: "Forward", back: "Back" };
/** @param {number} seconds */
const minutes = (seconds) => (seconds < 60 ? "under a minute" : `${Math.round(seconds / 60)} min`);
/** @type {(name: string, value: number | null | undefined, properties: Properties<HTMLInputElement>) => Content} */
const number = (name, value, properties) => h("input", { type: "number", name, value: value ?? "", ...properties });
/** @param {string | undefined} text */
const optional = (text) => (text === "" || text === undefined ? null : +text);

/** @type {VisitStep} */
export async function trainStep(visit, signal) {
  const path = `${visit.path}/training`;
  /** @type {Training} */
  const state = await get(path);
  const { runs, wins, minutes: played } = state.dose;
  const dose = runs > 0 && h("p", `Trained in this visit: ${played.toFixed(1)} min, with ${wins} of ${runs} runs won.`);
  if (!visit.open)
    return h("section.card", h("h2", "Training"), dose || h("p", "There was no training in this visit."));
  if (visit.device === "board" && !(visit.centre_mm && (visit.tilt_scale_mm || state.plan?.tilt_scale_mm))) {
    return h(
      "section.card",
      h("h2", "Training"),
      h("p", "The board needs a centre and a tilt scale. Do the steps Stand still and Reach first."),
    );
  }
  return [
    visit.device === "board" && boardPanel(signal),
    state.next
      ? underWay(visit, path, /** @type {Required<Training>} */ (state), dose)
      : newSession(visit, path, state, dose),
  ];
}

/** @type {(visit: Visit, path: string, state: Training, dose: Content) => Content} */
function newSession(visit, path, { plan, aims }, dose) {
  const chosen = { minutes: 10, win_rate: 0.7, ...(aims ? { ...aims, difficulty: null } : plan), held: null };
  const start = field(
    "Starting difficulty, 0 to 100",
    number("difficulty", chosen.difficulty, { min: 0, max: 100 }),
    "Leave it empty to let the session find it.",
  );
  return h(
    "section.card",
    h("h2", aims ? "Another session" : "A training session"),
    dose,
    h(
      "p.aside",
      "Level follows level without a click, and each is chosen from how the runs so far went.",
      plan && !aims && " The adopted suggestions are filled in.",
    ),
    form(aimFields(visit, chosen, start), h("button.primary", "Start training"), async (fields) => {
      await post(path, aimsOf(fields, chosen));
      await refresh();
      await train(visit, path);
    }),
  );
}

/** @type {(visit: Visit, path: string, state: Required<Training>, dose: Content) => Content} */
function underWay(visit, path, { aims, next, seconds_left: left }, dose) {
  const held = field(
    "Hold the difficulty at",
    number("held", aims.held, { min: 0, max: 100 }),
    "Leave it empty to let the session choose.",
  );
  return [
    h(
      "section.card",
      h("h2", "The session is paused"),
      dose,
      h(".levels", h(".level", thumbnail(next.level))),
      h(
        "p",
        `Still to play: ${minutes(left)}. The next level has difficulty ${next.difficulty} of 100, and about ${percent(next.win_rate)} of runs on it should be won.`,
      ),
      [next.rest, next.shortfall].map((note) => note && h("p.notice", note)),
      h(
        ".actions",
        button(".primary", "Go on training", () => train(visit, path), { id: "train" }),
        button("", "End the session", () => remove(path).then(refresh)),
      ),
    ),
    h(
      "section.card",
      h("h2", "Change the session"),
      form(aimFields(visit, aims, held), h("button", "Save the changes"), async (fields) => {
        await put(path, aimsOf(fields, aims));
        await refresh();
      }),
    ),
  ];
}

/** @type {(visit: Visit, aims: Aims, difficulty: Content) => Content} */
function aimFields(visit, aims, difficulty) {
  const scale = visit.device === "board" && (aims.tilt_scale_mm ?? visit.tilt_scale_mm);
  const limits = { min: 10, max: 300, step: "any", required: true };
  return [
    h(
      ".row.wide",
      field("Minutes of play", number("minutes", aims.minutes, { min: 0.1, max: 60, step: "any", required: true })),
      field(
        "Runs to be won, %",
        number("win_rate", Math.round(100 * aims.win_rate), { min: 30, max: 95, required: true }),
      ),
    ),
    choices("Direction", "train", DIRECTIONS, aims.train ?? ""),
    scale &&
      h(
        ".row.wide",
        field("Full tilt sideways, mm", number("x", scale[0], limits)),
        field("Full tilt forward, mm", number("y", scale[1], limits)),
      ),
    difficulty,
  ];
}

/** @type {(fields: Record<string, string>, before: Aims) => Aims} */
function aimsOf(fields, before) {
  return {
    minutes: +fields.minutes,
    win_rate: +fields.win_rate / 100,
    train: fields.train || null,
    tilt_scale_mm: fields.x ? [+fields.x, +fields.y] : null,
    difficulty: "difficulty" in fields ? optional(fields.difficulty) : before.difficulty,
    held: optional(fields.held),
  };
}

/** @type {(visit: Visit, path: string) => Promise<void>} */
async function train(visit, path) {
  async function interlude() {
    const { next, seconds_left: left } = await get(path);
    if (!next) return { text: "The session is complete." };
    if (!next.rest) return { text: `The next level is coming. Still to play: ${minutes(left)}.`, unasked: true };
    await post(`${path}/rest`);
    return { text: "This is a good moment for a rest.", onward: "Go on" };
  }
  const opening = { player: visit.player.id, visit: visit.id, level: null };
  while ((await playRun({ opening, device: visit.device, interlude })) === "onward");
  await Promise.all([checkServer(), refresh()]);
}
