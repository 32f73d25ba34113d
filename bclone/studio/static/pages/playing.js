// The step in which levels are played, with the list of this visit's runs.

import { get, post, put } from "../api.js";
import { gameSettingsNote } from "../assessment/game_settings.js";
import { button, choices, chosenIn, complain, h, link, select, table } from "../dom.js";
import { playRun } from "../play/game.js";
import { thumbnail } from "../play/scene.js";
import { chosenTheme, THEME_NAMES } from "../play/themes.js";
import { go, refresh } from "../router.js";
import { checkServer } from "../status.js";
import { day, OUTCOMES } from "../words.js";
import { boardPanel } from "./board_panel.js";
import { corrected } from "./correcting.js";
import { moveTo } from "./moving.js";

/** @type {Record<string, string>} */
const STATUSES = { runs: "Counts", practice: "Practice", "left-out": "Left out" };
const chosenModes = new Map();

/** @type {VisitStep} */
export async function playStep(visit, signal) {
  const counted = visit.runs.filter((run) => run.status === "runs");
  const fit = button(
    counted.length >= 6 ? ".primary" : "",
    visit.fitted ? "See the result" : "Fit the clone",
    async () => {
      if (!visit.fitted) await post(`${visit.path}/fit`);
      go(`${visit.path}/result`);
    },
    { id: "fit", disabled: counted.length === 0 },
  );
  const runs = visit.runs.map((run, index) => runRow(visit, run, `${index + 1}. ${run.level ?? "Unreadable"}`));
  return [
    visit.open && [
      visit.device === "board" && [boardPanel(signal), gameSettingsNote(visit)],
      await levelsPanel(visit, counted),
    ],
    !visit.open &&
      !visit.player.simulated &&
      h("p.notice", "This visit is from an earlier day. To play today, start a new one."),
    h(
      "section.card",
      h(".spread", h("h2", "Runs"), fit),
      runs.length
        ? table(["Run", "Outcome", "Time", "For the clone", ""], runs)
        : h("p.aside", "None yet. Lost runs count like any other."),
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
  for (let choice = "again"; choice !== "done"; ) {
    if (choice === "onward") level = then.shift() ?? level;
    const seed = Math.floor(Math.random() * 1e6);
    const ghost =
      racing &&
      (await get(
        `players/${visit.player.id}/ghost?level=${encodeURIComponent(level.id)}&seed=${seed}&visit=${visit.id ?? ""}`,
      ));
    const opening = { ...recorded, level: level.id, practice: practice || racing };
    choice = await playRun({ opening, device: visit.device, ghost, onward: then.length > 0 && "Next level" });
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
    ...(visit.player.cloned && {
      race: visit.fitted ? "Race the clone" : `Race the clone of ${day(visit.player.cloned_on)}`,
    }),
  };
  const mode = choices(
    "Play",
    "mode",
    modes,
    chosenModes.get(visit.path) in modes ? chosenModes.get(visit.path) : "count",
  );
  mode.onchange = () => chosenModes.set(visit.path, chosenIn(mode));
  const theme = choices("Look", "theme", THEME_NAMES, chosenTheme());
  theme.onchange = () => {
    localStorage.theme = chosenIn(theme);
    refresh();
  };
  for (const input of theme.querySelectorAll("input")) input.id = `theme-${input.value}`;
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
    h("h2", "Suggested levels"),
    h(
      "p.aside",
      "Play each once, in order. If a designed level has been added to these, play it a few times. Someone new to the game should begin with a practice run.",
    ),
    h(".levels", visit.suggested.map(tile)),
    h(".row.wide", mode, theme),
    h("details", h("summary", "Other levels"), h(".levels", others.map(tile))),
  );
}

/** @type {(visit: Visit, run: Run, name: string) => Content[]} */
function runRow(visit, run, name) {
  const path = `${visit.path}/runs/${run.id}`;
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target: { value: status } }) =>
    put(path, { status })
      .finally(refresh)
      .then(
        (answer) => corrected(`Run ${name}: ${STATUSES[status].toLowerCase()}.`, answer),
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
      ? `${run.seconds.toFixed(1)} s${run.stepped_off ? ", with a step off" : run.paused ? ", with a pause" : ""}`
      : "–",
    select(STATUSES, { value: run.status, onchange, id: `status-${run.id}`, "aria-label": `Use of run ${name}` }),
    h(".row", watch, move),
  ];
}
