// One game over a WebSocket, in a dialog that fills the window. A game's module draws it and takes the input.

import { openGameSocket } from "../api.js";
import { button, complain, fill, h, modal, select } from "../dom.js";
import { everyFrame, onAbort, whileOpen } from "../lifetime.js";

export const CLONE = "your clone";
const TICK_MS = 100;
const MOST_QUEUED = 8;
// The code with which a server closes its sockets when it is stopped in good order.
const STOPPING = 1012;

/**
 * Plays or watches a game, and resolves when its dialog closes. A `strict` one is a study's, with no pause and no help.
 * @param {string} name
 * @param {Game} game
 * @param {{ player: string, level: string, agent?: string, participant?: string }} opening
 * @returns {Promise<void>}
 */
export function runGame(name, game, opening, { strict = false } = {}) {
  const holder = h(".stage", h("p", "Starting. The first time takes up to a minute."));
  const status = h("p.flush", { role: "status" });
  const doubts = h(".doubts");
  /** @type {Stage | null} */
  let stage = null;
  /** @type {Turn[]} */
  let queued = [];
  let waiting = true;
  let paused = false;
  let ended = false;
  let worthKeeping = false;
  let lastTick = 0;

  const pause = button(
    "",
    "Pause",
    () => {
      paused = !paused;
      fill(pause, paused ? "Go on" : "Pause");
    },
    { hidden: true },
  );
  const speed = select({ 1: "Normal speed", 3: "3 times", 10: "10 times" }, { "aria-label": "Speed", hidden: true });
  const stop = button(".primary", opening.agent ? "Close" : "Stop and save", finish);
  const watched = opening.agent === CLONE ? `${CLONE} (${opening.player})` : opening.agent;
  const title = `${game.title}: ${watched ? `watching ${watched}` : `playing as ${opening.player}`}`;
  const dialog = modal(
    ".arena",
    title,
    h(".spread.controls", h("h2", title), h(".row", status, speed, pause, stop)),
    doubts,
    holder,
  );
  const signal = whileOpen(dialog);
  const seed = Math.floor(Math.random() * 2 ** 31);
  const sendText = openGameSocket(
    `games/${name}/live`,
    { seed, ...opening },
    { ready, step, ended: ending, refused, cutOff },
    signal,
  );

  /** @param {Turn} turn */
  function send(turn) {
    if (ended) return;
    if (waiting) {
      if (queued.length < MOST_QUEUED) queued.push(turn);
      return;
    }
    waiting = true;
    sendText(JSON.stringify(typeof turn === "function" ? turn() : turn));
  }
  /** @param {{ scene: unknown, view: { over: boolean }, warnings: string[] }} news */
  function ready({ scene, view, warnings }) {
    stage = game.stage(scene, { send, watching: watched, strict, level: opening.level });
    fill(
      doubts,
      warnings.map((warning) => h("p.notice", warning)),
    );
    fill(holder, stage.element);
    pause.hidden = strict || !stage.turn;
    speed.hidden = !opening.agent;
    stage.element.focus({ preventScroll: true });
    step({ view, keepable: false });
  }
  /** @param {{ view: { over: boolean }, keepable: boolean }} news */
  function step({ view, keepable }) {
    worthKeeping = keepable;
    stage?.show(view);
    waiting = view.over;
    const next = !waiting && queued.shift();
    if (next) send(next);
  }
  /** @param {{ why: string }} news */
  function refused({ why }) {
    dialog.close();
    complain(why);
  }
  function finish() {
    if (ended || opening.agent || !stage) return dialog.close();
    queued = [];
    sendText("stop");
  }
  /** @param {Content} words */
  function end(words) {
    ended = pause.hidden = speed.hidden = true;
    fill(stop, "Close");
    fill(status, words);
  }
  /** @param {{ run?: string, unsaved?: string, text?: string, problem?: string }} news */
  function ending({ run, unsaved, text, problem }) {
    if (problem) complain(problem);
    const copy =
      text && h("a.button", { href: URL.createObjectURL(new Blob([text])), download: "run.jsonl" }, "Download it");
    end(
      unsaved
        ? [`Not saved. ${unsaved} `, copy]
        : run
          ? `Saved as ${run}.`
          : opening.agent
            ? "The game is over."
            : "Too short to keep.",
    );
  }
  /**
   * The studio saves a game whose socket closes, but can then no longer say so.
   * @param {number} code
   */
  function cutOff(code) {
    const cause = code === STOPPING ? "The studio was stopped." : "The connection to the studio is lost.";
    const saving =
      code === STOPPING
        ? "It saves the game so far as it stops. Start it again, and look"
        : "Unless the studio crashed, it has saved the game so far. Look";
    end(
      opening.agent || !stage
        ? cause
        : `${cause} ${worthKeeping ? `${saving} under Recordings.` : "The game was too short to keep."}`,
    );
  }

  // Frames stop in a hidden tab, and so does the game.
  everyFrame(signal, (now) => {
    if (!stage?.turn || waiting || paused || ended || now - lastTick < TICK_MS) return;
    lastTick = Math.max(lastTick + TICK_MS, now - TICK_MS);
    const turn = stage.turn(Number(speed.value));
    if (turn) send(turn);
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    finish();
  });
  return new Promise((resolve) => onAbort(signal, () => resolve()));
}
