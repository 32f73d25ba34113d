// The training session: choosing its aims, playing level after level, and stepping in.

import { get, messageOf, post, put, remove } from "../api.js";
import { centreText } from "../assessment/game_settings.js";
import { button, choices, complain, field, form, h, link, select, toast } from "../dom.js";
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
  const dose = state.dose && doseLines(state.dose);
  if (!visit.open)
    return h("section.card", h("h2", "Training"), dose || h("p", "There was no training in this visit."));
  return [
    visit.device === "board" && [boardPanel(signal), !visit.rest_mm && h("p.notice", centreText(visit))],
    state.next
      ? underWay(visit, path, /** @type {Required<Training>} */ (state), dose)
      : [state.session && effortCard(path, state), newSession(visit, path, state, dose)],
  ];
}

/**
 * A notice for each session that is paused, of one player or of all.
 * @param {string} [only]
 */
export async function waitingSessions(only) {
  const waiting = (await get("waiting-sessions")).filter(({ player }) => !only || player === only);
  return waiting.map(({ player, code, visit }) =>
    h(
      "p.notice",
      `A training session of ${code} is paused. `,
      link("", "Open the session", `players/${player}/visits/${visit}/train`),
    ),
  );
}

/** @param {Dose} dose */
function doseLines({ minutes: played, wins, runs, idle_seconds: idle, step_offs, interruptions, rests }) {
  const besides = [
    idle >= 1 && `Stuck or idle, and not counted: ${Math.round(idle)} s.`,
    step_offs > 0 && `Steps off the board: ${step_offs}.`,
    interruptions > 0 && `Other interruptions: ${interruptions}.`,
    rests > 0 && `Rests offered: ${rests}.`,
  ];
  return [
    h("p", `Trained in this visit: ${played.toFixed(1)} min, with ${wins} of ${runs} runs won.`),
    besides.some(Boolean) && h("p.aside", besides.filter(Boolean).join(" ")),
  ];
}

/** @type {(path: string, state: Training) => Content} */
function effortCard(path, { session, effort }) {
  const ratings = Object.fromEntries(Array.from({ length: 11 }, (_, rating) => [rating, `${rating} of 10`]));
  const chosen = select({ ...ratings, "": "Not noted" }, { id: "effort", value: String(effort ?? "") });
  chosen.onchange = () =>
    put(`${path}/effort?session=${session}`, { effort: optional(chosen.value) }).then(
      () => toast("The effort is noted."),
      (error) => complain(error.message),
    );
  const hint = "Ask the player how hard it felt: 0 is no effort, and 10 is the most that they can give.";
  return h("section.card", field("Effort in this session", chosen, hint));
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
      visit.device === "board" && [" Read ", link("", "the safety guide", "safety"), " before the first session."],
    ),
    form(aimFields(visit, chosen, start), h("button.primary", "Start training"), async (fields) => {
      try {
        await post(path, aimsOf(fields, chosen));
      } catch (error) {
        if (!(await get(path)).next) throw error;
        complain(messageOf(error));
        return refresh();
      }
      await refresh();
      await train(visit, path);
    }),
  );
}

/** @type {(visit: Visit, path: string, state: Required<Training>, dose: Content) => Content} */
function underWay(visit, path, state, dose) {
  const { aims, next, session, seconds_left: left } = state;
  const own = `${path}?session=${session}`;
  const held = field(
    "Hold the difficulty at",
    number("held", aims.held, { min: 0, max: 100 }),
    "Leave it empty to let the session choose.",
  );
  const changes = form(aimFields(visit, aims, held), h("button", "Save the changes"), () => save().then(refresh));
  const typed = () => aimsOf(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(changes))), aims);
  /** @type {Record<string, unknown>} */
  let saved = { ...typed() };
  /** Sends only what was typed here, so that an old tab undoes nothing. */
  async function save() {
    const now = { ...typed() };
    await put(own, Object.fromEntries(Object.entries(now).filter(([key, value]) => `${value}` !== `${saved[key]}`)));
    saved = now;
  }
  // Leaving the page loses nothing either. A refusal shows at the next press of a button.
  changes.onchange = () => changes.checkValidity() && save().catch(() => {});
  async function goOn() {
    if (!changes.reportValidity()) return;
    await save();
    await train(visit, path);
  }
  const expected = next.win_rate !== null && ` About ${percent(next.win_rate)} of runs on it should be won.`;
  return [
    h(
      "section.card",
      h("h2", "The session is paused"),
      dose,
      h(".levels", h(".level", thumbnail(next.level))),
      h("p", `Still to play: ${minutes(left)}. The next level has difficulty ${next.difficulty} of 100.`, expected),
      [next.rest, shortfallOf(visit, next)].map((note) => note && h("p.notice", note)),
      h(
        ".actions",
        button(".primary", "Go on training", goOn, { id: "train" }),
        button("", "End the session", () => remove(own).then(refresh)),
      ),
    ),
    h("section.card", h("h2", "Change the session"), changes),
    effortCard(path, state),
  ];
}

/** @type {(visit: Visit, next: Required<Training>["next"]) => string | null} */
function shortfallOf(visit, { shortfall, difficulty }) {
  const helps = shortfall && visit.device === "board" && difficulty === 0;
  return helps ? `${shortfall} With a smaller full tilt, less lean rolls the ball.` : shortfall;
}

/** @type {(visit: Visit, aims: Aims, difficulty: Content) => Content} */
function aimFields(visit, aims, difficulty) {
  const scale = visit.device === "board" && (aims.tilt_scale_mm ?? visit.game.tilt_scale_mm);
  const limits = { min: 10, max: 300, step: "any", required: true };
  return [
    h(
      ".row.wide",
      field("Minutes of play", number("minutes", aims.minutes, { min: 0.1, max: 60, step: "any", required: true })),
      field(
        "Runs to be won, %",
        number("win_rate", Math.round(100 * aims.win_rate), { min: 30, max: 95, required: true }),
      ),
      field(
        "Minutes between rests, if any",
        number("rest", aims.rest_every_minutes, { min: 0.1, max: 60, step: "any" }),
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
    rest_every_minutes: optional(fields.rest),
  };
}

/** @type {(visit: Visit, path: string) => Promise<void>} */
async function train(visit, path) {
  /** @param {PauseCause | "rest"} event */
  const note = (event) => post(`${path}/events`, { event });
  /** @param {string} outcome */
  async function interlude(outcome) {
    /** @type {Training} */
    const { next, seconds_left: left = 0 } = await get(path);
    if (!next) return { text: "The session is complete." };
    if (next.rest) {
      await note("rest");
      return { text: "This is a good moment for a rest.", onward: "Go on" };
    }
    if (outcome === "timeout") return { text: "The session waits until you go on.", onward: "Go on" };
    return { text: `The next level is coming. Still to play: ${minutes(left)}.`, unasked: true };
  }
  /** @param {PauseCause} cause */
  const interrupted = (cause) => note(cause).catch(checkServer);
  const opening = { player: visit.player.id, visit: visit.id, level: null };
  while ((await playRun({ opening, device: visit.device, interlude, interrupted })) === "onward");
  await Promise.all([checkServer(), refresh()]);
}
