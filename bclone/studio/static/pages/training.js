// The training session: choosing its aims, playing level after level, and stepping in.

import { get, messageOf, post, put, remove } from "../api.js";
import { centreText, scaleFields, scaleIn } from "../assessment/game_settings.js";
import { weightMeter } from "../assessment/weight_meter.js";
import { button, choices, chosenIn, complain, field, fill, form, h, link, select, toast } from "../dom.js";
import { thumbnail } from "../play/scene.js";
import { train } from "../play/session.js";
import { screenCard } from "../play/settings.js";
import { summaryButton } from "../play/summary.js";
import { refresh } from "../router.js";
import { percent } from "../words.js";
import { boardPanel } from "./board_panel.js";
import { number, optional, prescriptionFields, prescriptionIn, previewOf, termsText } from "./prescribing.js";

const DIRECTIONS = { "": "All in turn", left: "Left", right: "Right", forward: "Forward", back: "Back" };
/** @param {number} seconds */
const minutes = (seconds) => (seconds < 60 ? "under a minute" : `${Math.round(seconds / 60)} min`);
const KINDS = { prescribed: "Prescribed leans", free: "Free play" };
const CENTRES = {
  0: "Where the player rests",
  ...Object.fromEntries([20, 40, 60, 80].map((share) => [share, `${share}% of the way to the middle`])),
  100: "At the board's middle",
};
/** @param {HTMLFormElement} filled */
const fieldsOf = (filled) => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(filled)));

/** @type {VisitStep} */
export async function trainStep(visit, signal) {
  const path = `${visit.path}/training`;
  /** @type {Training} */
  const state = await get(path);
  const dose = state.dose && doseLines(state.dose);
  if (!visit.open)
    return h("section.card", h("h2", "Training"), dose || h("p", "There was no training in this visit."));
  return [
    visit.device === "board" && [
      boardPanel(signal, weightMeter(state.side_to_load, signal)),
      !visit.rest_mm && h("p.notice", centreText(visit)),
    ],
    state.next
      ? underWay(visit, path, /** @type {Required<Training>} */ (state), dose)
      : [state.session && effortCard(path, state), newSession(visit, path, state, dose)],
    screenCard(visit, state.session && !state.next && summaryButton(visit, state)),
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
function doseLines({ minutes: played, wins, runs, idle_seconds: idle, step_offs, interruptions, rests, ...sentences }) {
  const besides = [
    idle >= 1 && `Stuck or idle, and not counted: ${Math.round(idle)} s.`,
    step_offs > 0 && `Steps off the board: ${step_offs}.`,
    interruptions > 0 && `Other interruptions: ${interruptions}.`,
    rests > 0 && `Rests offered: ${rests}.`,
  ];
  return [
    h("p", `Trained in this visit: ${played.toFixed(1)} min, with ${wins} of ${runs} runs won.`),
    [...sentences.deliveries, sentences.weight.join(" ")].map((sentence) => sentence && h("p", sentence)),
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
function newSession(visit, path, { plan, aims, cloned, cannot_prescribe, side_to_load, reaches }, dose) {
  const chosen = { minutes: 10, win_rate: 0.7, ...(aims ? { ...aims, difficulty: null } : plan), held: null };
  const start = field(
    "Starting difficulty, 0 to 100",
    number("difficulty", chosen.difficulty, { min: 0, max: 100 }),
    cloned ? "Leave it empty to start where the up-to-date clone says." : "Leave it empty to let the session find it.",
  );
  const kind = choices(
    "Kind of session",
    "kind",
    KINDS,
    chosen.prescription && !cannot_prescribe ? "prescribed" : "free",
  );
  const prescription = prescriptionFields(
    chosen.prescription ?? plan?.prescription,
    chosen.train ?? side_to_load,
    reaches,
  );
  const free = freeFields(chosen);
  const [terms, preview] = [h("", { role: "status" }), h("")];
  const typed = () => aimsOf(fieldsOf(filled), chosen);
  const previewing = button("", "Preview the first level", async () => {
    if (!filled.reportValidity()) return;
    const version = edits;
    const answer = await post(`${path}/preview`, typed());
    if (version === edits) fill(preview, previewOf(answer));
  });
  const offer = cannot_prescribe ? visit.device === "board" && h("p.notice", cannot_prescribe) : kind;
  const filled = form(
    [offer, prescription, free, centreField(visit, chosen), terms, aimFields(visit, chosen, start), preview],
    [h("button.primary", "Start training"), previewing],
    async () => {
      try {
        await post(path, typed());
      } catch (error) {
        if (!(await get(path)).next) throw error;
        complain(messageOf(error));
        return refresh();
      }
      await refresh();
      await train(visit, path);
    },
  );
  let edits = 0;
  /** Says what the fields mean as they are typed. An answer that a later edit has outdated is dropped. */
  async function explain() {
    const version = ++edits;
    const prescribed = chosenIn(kind) === "prescribed";
    prescription.hidden = prescription.disabled = previewing.hidden = !prescribed;
    free.hidden = free.disabled = prescribed;
    fill(preview);
    if (visit.device !== "board" || !filled.checkValidity()) return fill(terms);
    let meaning;
    try {
      meaning = termsText(await post(`${path}/terms`, typed()));
    } catch (error) {
      meaning = h("p.notice", messageOf(error));
    }
    if (version === edits) fill(terms, meaning);
  }
  filled.oninput = explain;
  explain();
  return h(
    "section.card",
    h("h2", aims ? "Another session" : "A training session"),
    dose,
    h(
      "p.aside",
      "Level follows level without a click, and each is chosen from how the runs so far went.",
      plan && !aims && " What was last adopted or prescribed is filled in.",
      visit.device === "board" && [" Read ", link("", "the safety guide", "safety"), " before the first session."],
    ),
    filled,
  );
}

/** @type {(visit: Visit, path: string, state: Required<Training>, dose: Content) => Content} */
function underWay(visit, path, state, dose) {
  const { aims, next, session, repetitions, terms, seconds_left: left } = state;
  const own = `${path}?session=${session}`;
  const held = field(
    "Hold the difficulty at",
    number("held", aims.held, { min: 0, max: 100 }),
    "Leave it empty to let the session choose.",
  );
  const fields = [!repetitions && freeFields(aims), centreField(visit, aims), aimFields(visit, aims, held)];
  const changes = form(fields, h("button", "Save the changes"), () => save().then(refresh));
  const typed = () => aimsOf(fieldsOf(changes), aims);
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
    // This pause was the rest.
    if (repetitions && next.rest) await post(`${path}/events`, { event: "rest" });
    await train(visit, path);
  }
  const coming = h("", h(".levels", h(".level", thumbnail(next.level))));
  if (repetitions) {
    // Without its curve, the level's picture stays.
    post(`${path}/preview`).then(
      (answer) => fill(coming, previewOf(answer)),
      () => {},
    );
  }
  const toGo = repetitions
    ? `${repetitions.done} of ${repetitions.prescribed} leans are done, with ${minutes(left)} of play left for the others.`
    : `Still to play: ${minutes(left)}.`;
  const expected = next.win_rate !== null && ` About ${percent(next.win_rate)} of runs on it should be won.`;
  return [
    h(
      "section.card",
      h("h2", "The session is paused"),
      termsText(terms),
      dose,
      coming,
      h("p", `${toGo} The next level has difficulty ${next.difficulty} of 100.`, expected),
      [next.rest, next.eased, shortfallOf(visit, next)].map((note) => note && h("p.notice", note)),
      h(
        ".actions",
        button(".primary", "Go on training", goOn, { id: "train" }),
        button("", "End the session", () => remove(own).then(refresh)),
      ),
    ),
    h(
      "section.card",
      h("h2", "Change the session"),
      repetitions && h("p.aside", "To change the prescription, end this session and start another."),
      changes,
    ),
    effortCard(path, state),
  ];
}

/** @type {(visit: Visit, next: Required<Training>["next"]) => string | null} */
function shortfallOf(visit, { shortfall, difficulty }) {
  const helps = shortfall && visit.device === "board" && difficulty === 0;
  return helps ? `${shortfall} With a smaller full tilt, less lean rolls the ball.` : shortfall;
}

/** @type {(aims: Aims) => HTMLFieldSetElement} */
function freeFields({ train: direction, rest_every_minutes }) {
  return h(
    "fieldset",
    choices("Direction", "train", DIRECTIONS, direction ?? ""),
    field("Minutes between rests, if any", number("rest", rest_every_minutes, { min: 0.1, max: 60, step: "any" })),
  );
}

/** @type {(visit: Visit, aims: Aims) => Content} */
function centreField(visit, { centre_percent: share = 0 }) {
  const options = { [share]: `${share}% of the way to the middle`, ...CENTRES };
  return visit.rest_mm && field("The game's centre", select(options, { name: "centre", value: String(share) }));
}

/** @type {(visit: Visit, aims: Aims, difficulty: Content) => Content} */
function aimFields(visit, aims, difficulty) {
  const scale = visit.device === "board" && (aims.tilt_scale_mm ?? visit.game.tilt_scale_mm);
  return [
    h(
      ".row.wide",
      field(
        "Minutes of play, at most",
        number("minutes", aims.minutes, { min: 0.1, max: 60, step: "any", required: true }),
      ),
      field(
        "Runs to be won, %",
        number("win_rate", Math.round(100 * aims.win_rate), { min: 30, max: 95, required: true }),
      ),
    ),
    scale && scaleFields(scale),
    difficulty,
  ];
}

/** @type {(fields: Record<string, string>, before: Aims) => Aims} */
function aimsOf(fields, before) {
  return {
    prescription: fields.kind === "prescribed" ? prescriptionIn(fields) : null,
    centre_percent: +(fields.centre ?? 0),
    minutes: +fields.minutes,
    win_rate: +fields.win_rate / 100,
    train: fields.train || null,
    tilt_scale_mm: fields.left ? scaleIn(fields) : null,
    difficulty: "difficulty" in fields ? optional(fields.difficulty) : before.difficulty,
    held: optional(fields.held),
    rest_every_minutes: optional(fields.rest),
  };
}
