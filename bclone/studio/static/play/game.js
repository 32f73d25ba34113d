// One run, over the whole window: wait for the input, count down, play, and say how it went.

import { GONE } from "../api.js";
import { button, fill, h, modal, whileShown } from "../dom.js";
import { board } from "../inputs/board.js";
import { INPUTS } from "../inputs/devices.js";
import { along, between, Scene } from "./scene.js";
import { ballSprite, ghostSprite } from "./sprite.js";

const [STEP_MS, COUNT_FROM, COUNT_MS] = [20, 3, 800];
// An unchanged input is repeated, because the server pauses at silence.
const [READ_EVERY_MS, REPEAT_MS] = [10, 100];
const INTERLUDE_MS = 3000;
const FEEDBACK = {
  won: ["Well done!", "You reached the goal."],
  fell: ["Good try!", "That one is tricky."],
  timeout: ["Good effort!", "The time is up."],
  stopped: ["Time for a rest", "The run was broken off."],
};
const KEPT = { runs: "Saved. It counts for the clone.", practice: "Saved as practice.", "left-out": "Saved, but left out of the clone." };

function remedy() {
  if (!board.connected || board.silent) return button(".primary", "Connect the board", () => board.connect());
  return !board.tare && button(".primary", "Set the zero", () => board.zero());
}

/**
 * `opening` is the server's first message, and `ghost` a path to race. `onward` labels a button for the next level.
 * `interlude` makes it a training run: after the run it gives what to show and whether to go on without a click.
 * Resolves to "again", "onward" or "done".
 */
export function playRun({ opening, device, ghost, onward, interlude }) {
  const canvas = h("canvas", { role: "img", "aria-label": "The maze and the ball", tabIndex: -1 });
  const [title, clock, bubble, message] = [h("h2"), h(".clock"), h("i"), h(".message", { role: "status" })];
  const stage = h(".stage", canvas, message);
  const pauseButton = button("", "Pause (Esc)", pauseByHand);
  const bar = h(".bar", title, ghost && h("span", "◌ Clone"), h(".spirit-level", { "aria-hidden": "true" }, bubble), clock, pauseButton);
  const dialog = modal(".game", "The game", bar, stage);
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/play`);
  const ending = new AbortController();
  const { signal } = ending;
  const input = INPUTS[device]({ stage, changed: () => send(), signal });
  // loading, then waiting, counting and playing in turn; or paused by hand; then over.
  let [phase, shown, countingSince] = ["loading", null, 0];
  let scene, view, ball, rival, sent;

  function send(command) {
    const [text, now] = [JSON.stringify({ do: command, ...input.read() }), performance.now()];
    if (!scene || socket.readyState !== WebSocket.OPEN || (text === sent?.text && now - sent.now < REPEAT_MS)) return;
    socket.send(text);
    sent = { text, now };
  }

  function say(key, content) {
    if (key === shown) return;
    shown = key;
    fill(message, content?.());
    (message.querySelector("button") ?? canvas).focus();
  }

  const stopButton = () => button("", "End the run", () => send("stop"));

  function pauseByHand() {
    if (phase === "loading") dialog.close();
    if (phase === "loading" || phase === "over") return;
    phase = "paused";
    send("pause");
    say("paused", () => [h("h3", "Paused"), h(".actions", button(".primary", "Go on", () => (phase = "waiting")), stopButton())]);
  }

  function tick() {
    const problem = input.problem?.();
    if (!["waiting", "counting", "playing"].includes(phase)) return;
    if (problem) {
      send("pause");
      phase = "waiting";
      const headline = view.seconds ? "Paused" : "Nearly ready";
      return say(problem, () => [h("h3", headline), h("p", problem), h(".actions", device === "board" && remedy(), stopButton())]);
    }
    if (phase === "waiting") [phase, countingSince] = ["counting", performance.now()];
    if (phase === "playing") return send();
    const count = COUNT_FROM - Math.floor((performance.now() - countingSince) / COUNT_MS);
    if (count > 0) return say(count, () => [h("h3.count", count), h("p", input.hint)]);
    input.begin?.();
    phase = "playing";
    send("go");
    say(null);
  }

  function finish(headline, lines, mayRepeat) {
    if (phase === "over") return;
    phase = "over";
    ending.abort();
    pauseButton.disabled = true;
    const leave = (kind, label, value) => button(kind, label, () => dialog.close(value));
    const next = mayRepeat && onward && leave(".primary", onward, "onward");
    const buttons = [next, leave(next ? "" : ".primary", "Done", "done"), mayRepeat && leave("", "Play again", "again")];
    say("over", () => [h("h3", headline), lines, h(".actions", buttons)]);
  }

  async function goOn(headline, line) {
    finish(headline, line, false);
    const { text, onward: label, unasked } = await interlude().catch((error) => ({ text: error.message }));
    const timer = unasked && setTimeout(() => dialog.close("onward"), INTERLUDE_MS);
    dialog.addEventListener("close", () => clearTimeout(timer));
    const buttons = [label && button(".primary", label, () => dialog.close("onward")), button(label ? "" : ".primary", label || unasked ? "Pause the session" : "Done", () => dialog.close("done"))];
    say("interlude", () => [h("h3", headline), line, h("p", text), h(".actions", buttons)]);
  }

  const on = {
    ready(news) {
      scene = new Scene(canvas, news.level);
      scene.clear();
      new ResizeObserver(() => scene.clear()).observe(canvas);
      [ball, rival] = [ballSprite(scene), ghost && ghostSprite(scene)];
      fill(title, interlude ? "Training" : news.level.name, !opening.visit ? " (not recorded)" : opening.practice && " (practice)");
      on.step(news);
      phase = "waiting";
    },
    step: (news) => (view = { ...news, heard: performance.now() }),
    // The server heard nothing for a while. The countdown starts again.
    paused: () => (phase = phase === "playing" ? "waiting" : phase),
    refused: ({ why }) => finish("Not just now", h("p", why), false),
    ended({ outcome, seconds, status, unsaved }) {
      const [headline, sentence] = FEEDBACK[outcome];
      const time = outcome === "won" && ` It took ${seconds.toFixed(1)} seconds.`;
      const kept = unsaved ? h("p.problem", `This run is not saved yet. ${unsaved}`) : status && h("p", h("small", KEPT[status]));
      if (interlude && !unsaved && outcome !== "stopped") return goOn(headline, h("p", sentence, time));
      finish(headline, [h("p", sentence, time), kept], !unsaved && !interlude);
    },
  };
  socket.onopen = () => socket.send(JSON.stringify({ ...opening, tare_kg: device === "board" ? board.tare : null }));
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    on[news.type](news);
  };
  socket.onclose = () => finish("The connection is lost", h("p", GONE), false);

  whileShown(canvas, () => {
    if (!scene) return;
    const share = phase === "playing" ? Math.min((performance.now() - view.heard) / STEP_MS, 1) : 0;
    if (ghost) rival.moveTo(along(ghost, view.seconds + (share * STEP_MS) / 1000).at);
    ball.moveTo(between(view.at, view.next, share), view.next);
    bubble.style.transform = `translate(${19 * view.tilt[0]}px, ${-19 * view.tilt[1]}px)`;
    const time = `${Math.floor(view.seconds)} s`;
    if (clock.textContent !== time) fill(clock, time);
  });

  const timer = setInterval(tick, READ_EVERY_MS);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    pauseByHand();
  }, { signal });
  document.addEventListener("visibilitychange", () => document.hidden && pauseByHand(), { signal });
  say("loading", () => h("p", "Setting up the board…"));

  return new Promise((resolve) => dialog.addEventListener("close", () => {
    phase = "over";
    ending.abort();
    clearInterval(timer);
    socket.close();
    resolve(dialog.returnValue || "done");
  }));
}
