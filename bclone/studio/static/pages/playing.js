// The step in which levels are played, with the list of this visit's runs.

import { get, post, put } from "../api.js";
import { gameSettingsNote } from "../assessment/game_settings.js";
import { button, choices, chosenIn, complain, h, link, select, table } from "../dom.js";
import { playRun } from "../play/game.js";
import { wordsIn } from "../play/language.js";
import { thumbnail } from "../play/scene.js";
import { screenCard } from "../play/settings.js";
import { go, refresh } from "../router.js";
import { checkServer } from "../status.js";
import { OUTCOMES } from "../words.js";
import { boardPanel } from "./board_panel.js";
import { corrected } from "./correcting.js";
import { moveTo } from "./moving.js";
import { probesPanel } from "./probing.js";

/** @type {Record<string, string>} */
const STATUSES = { runs: "Counts", practice: "Practice", "left-out": "Left out" };
const GROUPS = { probe: "Probes", training: "Training runs" };
const MOST_UNFOLDED = 6;
const chosenModes = new Map();
/** The groups of runs that are open, so that they stay so when a run in them is corrected. */
const unfolded = new Set();

/** @type {VisitStep} */
export async function playStep(visit, signal) {
  const counted = visit.runs.filter((run) => run.status === "runs");
  const fit = button(
    counted.filter((run) => !run.kind).length >= 4 ? ".primary" : "",
    visit.fitted ? "See the result" : "Fit the clone",
    async () => {
      if (!visit.fitted) await post(`${visit.path}/fit`);
      go(`${visit.path}/result`);
    },
    { id: "fit", disabled: counted.length === 0 },
  );
  return [
    visit.open && [
      visit.device === "board" && [boardPanel(signal), gameSettingsNote(visit)],
      await Promise.all([probesPanel(visit), levelsPanel(visit, counted)]),
      screenCard(visit),
    ],
    !visit.open &&
      !visit.player.simulated &&
      h("p.notice", "This visit is from an earlier day. To play today, start a new one."),
    h(
      "section.card",
      h(".spread", h("h2", "Runs"), fit),
      visit.runs.length ? runTables(visit) : h("p.aside", "None yet. Lost runs count like any other."),
    ),
  ];
}

/**
 * Plays until the player is done. `then` lists the levels to offer afterwards.
 * @param {VisitAnswer & { unrecorded?: boolean }} visit
 * @param {Level} level
 * @param {{ then?: Level[], practice?: boolean, racing?: boolean }} options
 */
export async function playLevels(visit, level, { then = [], practice = false, racing = false } = {}) {
  const recorded = visit.player.simulated || visit.unrecorded ? {} : { player: visit.player.id, visit: visit.id };
  const words = wordsIn(visit.player.language);
  for (let choice = "again"; choice !== "done"; ) {
    if (choice === "onward") level = then.shift() ?? level;
    const seed = Math.floor(Math.random() * 1e6);
    const ghost =
      racing &&
      (await get(
        `players/${visit.player.id}/ghost?level=${encodeURIComponent(level.id)}&seed=${seed}&visit=${visit.id ?? ""}`,
      ));
    const opening = { ...recorded, level: level.id, practice: practice || racing };
    choice = await playRun({ opening, device: visit.device, words, ghost, onward: then.length > 0 });
  }
  await Promise.all([checkServer(), refresh()]);
}

/** @type {(visit: Visit, counted: Run[]) => Promise<Content>} */
async function levelsPanel(visit, counted) {
  /** @param {Level} level */
  const played = (level) => counted.filter((run) => run.level_id === level.id).length;
  const modes = {
    count: "For the clone",
    practice: "Practice",
    ...(visit.player.cloned && { race: "Race the clone" }),
  };
  const mode = choices(
    "Play",
    "mode",
    modes,
    chosenModes.get(visit.path) in modes ? chosenModes.get(visit.path) : "count",
  );
  mode.onchange = () => chosenModes.set(visit.path, chosenIn(mode));
  /** @param {Level} level */
  function tile(level) {
    const note = played(level)
      ? `✓ played${played(level) > 1 ? ` ${played(level)} times` : ""}`
      : level.queued
        ? "★ queued for today"
        : "not played yet";
    return button(
      ".level",
      [thumbnail(level), level.name, h("small", note)],
      () => {
        const value = chosenIn(mode);
        const then = value === "count" ? visit.suggested.filter((each) => each.id !== level.id && !played(each)) : [];
        return playLevels(visit, level, { then, practice: value === "practice", racing: value === "race" });
      },
      { id: `level-${level.id}` },
    );
  }
  const others = (await get("levels")).filter(
    (level) => !level.problem && !visit.suggested.some((each) => each.id === level.id),
  );
  return h(
    "section.card",
    h("h2", "Fixed levels"),
    h(
      "p.aside",
      "The four mazes are the same at every visit, and can take the place of the probes: play each once, in order. If a designed level has been added to them, play it a few times. Someone new to the game should begin with a practice run.",
    ),
    h(".levels", visit.suggested.map(tile)),
    mode,
    h("details", h("summary", "Other levels"), h(".levels", others.map(tile))),
  );
}

/**
 * Probes and training runs are folded away once they are many.
 * @type {(visit: Visit) => Content}
 */
function runTables(visit) {
  /** @param {Run[]} runs */
  const tableOf = (runs) =>
    table(
      ["Run", "Outcome", "Time", "For the clone", ""],
      runs.map((run) => runRow(visit, run, `${visit.runs.indexOf(run) + 1}. ${run.level ?? "Unreadable"}`)),
    );
  const groups = Object.entries(GROUPS)
    .map(([kind, title]) => ({ key: visit.path + kind, title, runs: visit.runs.filter((run) => run.kind === kind) }))
    .filter(({ runs }) => runs.length > MOST_UNFOLDED);
  const others = visit.runs.filter((run) => !groups.some(({ runs }) => runs.includes(run)));
  const folded = groups.map(({ key, title, runs }) => {
    const won = runs.filter((run) => run.outcome === "won").length;
    const leftOut = runs.filter((run) => run.status === "left-out").length;
    const summary = h("summary", `${title}: ${runs.length} played, ${won} won`, leftOut > 0 && `, ${leftOut} left out`);
    const group = h("details", { open: unfolded.has(key) }, summary, tableOf(runs));
    group.ontoggle = () => (group.open ? unfolded.add(key) : unfolded.delete(key));
    return group;
  });
  return [others.length > 0 && tableOf(others), folded];
}

/** @type {(visit: Visit, run: Run, name: string) => Content[]} */
function runRow(visit, run, name) {
  const path = `${visit.path}/runs/${run.id}`;
  const statuses = run.kind === "training" ? { ...STATUSES, practice: "Training" } : STATUSES;
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target: { value: status } }) =>
    put(path, { status })
      .finally(refresh)
      .then(
        (answer) => corrected(`Run ${name}: ${statuses[status].toLowerCase()}.`, answer),
        (error) => complain(error.message),
      );
  const watch = !run.problem && link(".button.quiet", "Replay", path);
  const move =
    !run.problem &&
    !visit.player.simulated &&
    button(".quiet", "Move…", () => moveTo(visit, run), { "aria-label": `Move run ${name}` });
  return [
    h("span.whole", name),
    run.problem ? "⚠ The file is damaged" : (OUTCOMES[run.outcome] ?? "–"),
    run.seconds
      ? `${run.seconds.toFixed(1)}\u00a0s${run.stepped_off ? ", with a step off" : run.paused ? ", with a pause" : ""}`
      : "–",
    select(statuses, { value: run.status, onchange, id: `status-${run.id}`, "aria-label": `Use of run ${name}` }),
    h(".row", watch, move),
  ];
}
