// One game over a WebSocket, in a dialog that fills the window. A game's module draws it and takes the input.

import { GONE } from "../api.js";
import { button, complain, fill, h, modal, select, whileShown } from "../dom.js";

const TICK_MS = 100;

/**
 * `game.stage(scene, table)` gives `{ element, show(view), turn(speed) }`. If it has `turn`, the game runs by the
 * clock, and `turn` gives each message, or nothing to wait. Otherwise it calls `table.send` itself, with a message
 * or with a function that gives one when its turn has come.
 * Resolves when the dialog closes.
 */
export function runGame(name, game, opening, { strict = false } = {}) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/games/${name}/live`);
  const [holder, status] = [h(".stage", h("p", "Starting. The first time takes up to a minute.")), h("p.flush", { role: "status" })];
  let [stage, waiting, paused, ended, last, queued] = [null, true, false, false, 0, []];
  const send = (message) => {
    if (waiting) return queued.length < 8 && queued.push(message);
    waiting = true;
    socket.send(JSON.stringify(typeof message === "function" ? message() : message));
  };
  const pause = button("", "Pause", () => fill(pause, (paused = !paused) ? "Go on" : "Pause"), { hidden: true });
  const speed = select({ 1: "Normal speed", 3: "3 times", 10: "10 times" }, { "aria-label": "Speed", hidden: true });
  const stop = button(".primary", opening.agent ? "Close" : "Stop and save", finish);
  const title = `${game.title}: ${opening.agent ? `watching ${opening.agent}` : "your game"}`;
  const dialog = modal(".arena", title, h(".spread", h("h2", title), h(".row", status, speed, pause, stop)), holder);

  function finish() {
    if (ended || opening.agent || !stage) return dialog.close();
    queued = [];
    socket.send("stop");
  }
  function end({ run, unsaved, text, problem }) {
    if (problem) complain(problem);
    ended = pause.hidden = speed.hidden = true;
    fill(stop, "Close");
    const copy = text && h("a.button", { href: URL.createObjectURL(new Blob([text])), download: "run.jsonl" }, "Download it");
    fill(status, unsaved ? [`Not saved. ${unsaved} `, copy] : run ? `Saved as ${run}.` : opening.agent ? "The game is over." : "Too short to keep.");
  }
  socket.onopen = () => socket.send(JSON.stringify({ seed: Math.floor(Math.random() * 2 ** 31), ...opening }));
  socket.onmessage = ({ data }) => {
    const { scene, view, ended: ending, refused } = JSON.parse(data);
    if (refused) {
      dialog.close();
      return complain(refused);
    }
    if (scene) {
      stage = game.stage(scene, { send, watching: Boolean(opening.agent), strict, level: opening.level });
      fill(holder, stage.element);
      [pause.hidden, speed.hidden] = [strict || !stage.turn, !opening.agent];
      stage.element.focus();
    }
    if (ending) return end(ending);
    stage.show(view);
    waiting = view.over;
    if (queued.length && !waiting) send(queued.shift());
  };
  socket.onclose = () => ended || !dialog.open || end({ unsaved: GONE });
  // Frames stop in a hidden tab, and so does the game.
  whileShown(dialog, (now) => {
    if (!stage?.turn || waiting || paused || ended || now - last < TICK_MS) return;
    last = Math.max(last + TICK_MS, now - TICK_MS);
    const message = stage.turn(Number(speed.value));
    if (message) send(message);
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    finish();
  });
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    socket.close();
    resolve();
  }));
}
