// One run, over the whole window: wait for the input, count down, play, and say how it went.

import { GONE, openGameSocket } from "../api.js";
import { button, fill, h, modal } from "../dom.js";
import { board } from "../inputs/board.js";
import { INPUTS } from "../inputs/devices.js";
import { everyFrame, onAbort, partOf, timer, whileOpen } from "../lifetime.js";
import { along, between, Scene } from "./scene.js";
import { signpost } from "./signpost.js";
import { ballSprite, ghostSprite } from "./sprite.js";

const STEP_MS = 20;
const COUNT_FROM = 3;
const COUNT_MS = 800;
// An unchanged input is repeated, because the server pauses at silence.
const READ_EVERY_MS = 10;
const REPEAT_MS = 100;
const BUSY_MS = 200;
const INTERLUDE_MS = 3000;
/** @type {Record<string, [headline: string, sentence: string]>} */
const FEEDBACK = {
  won: ["Well done!", "You reached the goal."],
  fell: ["Good try!", "The ball was lost. That one is tricky."],
  timeout: ["Good effort!", "The time is up."],
  stopped: ["Time for a rest", "The run was broken off."],
};
/** @type {Record<PauseCause, string>} */
const PAUSES = {
  "step-off": "The player stepped off the board.",
  hidden: "The page was hidden.",
  "no-signal": "The signal was lost.",
  "by-hand": "",
};
const KEPT = {
  runs: "Saved. It counts for the clone.",
  practice: "Saved as practice.",
  "left-out": "Saved, but left out of the clone.",
};

/** @typedef {import("./sprite.js").Sprite} Sprite */
/** @typedef {{ text: string, onward?: string, unasked?: boolean }} Interlude With `unasked`, no click is needed. */

/**
 * Calls `read` all the time. A page that was busy first lets the waiting reports in, or the board would seem silent.
 * @type {(signal: AbortSignal, read: () => unknown) => void}
 */
function keepReading(signal, read) {
  let last = performance.now();
  const reading = setInterval(() => {
    const wasBusy = performance.now() - last > BUSY_MS;
    last = performance.now();
    if (!wasBusy) read();
  }, READ_EVERY_MS);
  onAbort(signal, () => clearInterval(reading));
}

function remedy() {
  if (!board.connected || board.silent) return button(".primary", "Connect the board", () => board.connect());
  return !board.tare && button(".primary", "Set the zero", () => board.zero());
}

/**
 * Plays one run, and resolves to "again", "onward" or "done".
 * @param {object} run
 * @param {{ level: string | LevelDraft | null, player?: string, visit?: string, practice?: boolean }} run.opening
 * @param {Device} run.device
 * @param {BallPath | false} [run.ghost] A path to race.
 * @param {string | false} [run.onward] The label of a button for the next level.
 * @param {(outcome: string) => Promise<Interlude>} [run.interlude] Makes it a training run, and is asked after it.
 * @param {(cause: PauseCause) => unknown} [run.interrupted] Is told of each pause that nobody asked for.
 * @returns {Promise<string>}
 */
export function playRun({ opening, device, ghost, onward, interlude, interrupted }) {
  const canvas = h("canvas", { role: "img", "aria-label": "The maze and the ball", tabIndex: -1 });
  const title = h("h2");
  const clock = h(".clock");
  const bubble = h("i");
  const message = h(".message", { role: "status" });
  const help = signpost();
  const stage = h(".stage", canvas, help.element, message);
  const pauseButton = button("", "Pause (Esc)", () => pause("by-hand"));
  const bar = h(
    ".bar",
    title,
    ghost && h("span", "◌ Clone"),
    h(".spirit-level", { "aria-hidden": "true" }, bubble),
    clock,
    pauseButton,
  );
  const dialog = modal(".game", "The game", bar, stage);
  const signal = whileOpen(dialog);
  // The input is let go when the run ends, so that the keys work on the buttons again.
  const steering = partOf(signal);
  const input = INPUTS[device]({ stage, changed: () => send(), signal: steering.signal });
  // loading, then waiting, counting and playing in turn; or paused, until someone presses Go on; then over.
  let phase = "loading";
  /** @type {PauseCause | null} Null while play has not begun. */
  let pausedFor = null;
  /** @type {string | number | null} */
  let shown = null;
  let countingSince = 0;
  /** @type {Scene} */
  let scene;
  /** @type {BoardView & { heard: number }} */
  let view;
  /** @type {Sprite} */
  let ball;
  /** @type {Sprite} */
  let rival;
  let sent = { text: "", now: 0 };

  /** @type {(command?: "go" | "pause" | "stop", cause?: PauseCause) => void} */
  function send(command, cause) {
    const text = JSON.stringify({ do: command, cause, ...input.read() });
    const now = performance.now();
    if (!scene || (text === sent.text && now - sent.now < REPEAT_MS)) return;
    if (sendText(text)) sent = { text, now };
  }

  /** @type {(key: typeof shown, content?: () => Content) => void} */
  function say(key, content) {
    if (key === shown) return;
    shown = key;
    fill(message, content?.());
    (message.querySelector("button") ?? canvas).focus();
  }

  /** @param {PauseCause} cause */
  function pause(cause) {
    if (phase === "loading") dialog.close();
    if (["loading", "paused", "over"].includes(phase)) return;
    phase = "paused";
    pausedFor = cause;
    send("pause", cause);
    if (cause !== "by-hand") interrupted?.(cause);
  }

  /** @returns {PauseCause} */
  const causeOfProblem = () => (input.steppedOff?.() ? "step-off" : "no-signal");

  /** @param {string | null | undefined} problem */
  function showPause(problem) {
    say(`paused ${problem}`, () => [
      h("h3", pausedFor ? "Paused" : "Nearly ready"),
      pausedFor && h("p", PAUSES[pausedFor]),
      h("p", problem ?? "The game waits until you go on."),
      h(
        ".actions",
        problem ? device === "board" && remedy() : button(".primary", "Go on", () => (phase = "waiting")),
        button("", "End the run", () => send("stop")),
      ),
    ]);
  }

  function tick() {
    if (phase === "loading" || phase === "over") return;
    const problem = input.problem?.();
    if (document.hidden) pause("hidden");
    if (problem && (phase !== "waiting" || view.seconds)) pause(causeOfProblem());
    // Whoever is still stepping onto a board must not be met by a countdown.
    if (problem && device === "board") phase = "paused";
    if (problem || phase === "paused") return showPause(problem);
    if (phase === "waiting") [phase, countingSince] = ["counting", performance.now()];
    if (phase === "playing") return send();
    const count = COUNT_FROM - Math.floor((performance.now() - countingSince) / COUNT_MS);
    if (count > 0) return say(count, () => [h("h3.count", count), h("p", input.hint)]);
    input.begin?.();
    phase = "playing";
    send("go");
    say(null);
  }

  /** @type {(headline: string, lines: Content, mayRepeat: boolean) => void} */
  function finish(headline, lines, mayRepeat) {
    phase = "over";
    steering.abort();
    pauseButton.disabled = true;
    /** @type {(kind: string, label: string, value: string) => Content} */
    const leave = (kind, label, value) => button(kind, label, () => dialog.close(value));
    const next = mayRepeat && onward && leave(".primary", onward, "onward");
    const buttons = [
      next,
      leave(next ? "" : ".primary", "Done", "done"),
      mayRepeat && leave("", "Play again", "again"),
    ];
    say("over", () => [h("h3", headline), lines, h(".actions", buttons)]);
  }

  /** @type {(headline: string, line: Content, asking: Promise<Interlude>) => Promise<void>} */
  async function goOn(headline, line, asking) {
    finish(headline, line, false);
    const watching = partOf(signal);
    const nextLevel = timer(watching.signal, INTERLUDE_MS, () => dialog.close("onward"));
    /** @type {(key: string, interlude: Interlude) => void} */
    function show(key, { text, onward: label, unasked }) {
      const buttons = [
        label && button(".primary", label, () => dialog.close("onward")),
        button(label ? "" : ".primary", label || unasked ? "Pause the session" : "Done", () => dialog.close("done")),
      ];
      say(key, () => [h("h3", headline), line, h("p", text), h(".actions", buttons)]);
    }
    /** @type {Promise<PauseCause>} */
    const interruption = new Promise((resolve) => {
      const look = () => {
        if (document.hidden) resolve("hidden");
        if (device === "board" && input.problem?.()) resolve(causeOfProblem());
      };
      keepReading(watching.signal, look);
      document.addEventListener("visibilitychange", look, { signal: watching.signal });
    });
    /** @type {Interlude} */
    const answer = await asking.catch((error) => ({ text: error.message }));
    show("interlude", answer);
    if (!answer.unasked) return watching.abort();
    nextLevel.start();
    const cause = await interruption;
    watching.abort();
    interrupted?.(cause);
    show("interrupted", { text: `${PAUSES[cause]} The session waits until you go on.`, onward: "Go on" });
  }

  /** @type {BoardListeners} */
  const on = {
    ready(news) {
      scene = new Scene(canvas, news.level);
      scene.clear();
      new ResizeObserver(() => scene.clear()).observe(canvas);
      ball = ballSprite(scene);
      if (ghost) rival = ghostSprite(scene);
      fill(
        title,
        interlude ? "Training" : news.level.name,
        !opening.visit ? " (not recorded)" : opening.practice && " (practice)",
      );
      on.step(news);
      phase = "waiting";
    },
    step: (news) => (view = { ...news, heard: performance.now() }),
    // Only the messages were late, and the player is still in place. The countdown starts again.
    paused: () => (phase = phase === "playing" ? "waiting" : phase),
    refused: ({ why }) => finish("Not just now", h("p", why), false),
    ended({ outcome, seconds, status, unsaved }) {
      const [headline, sentence] = FEEDBACK[outcome];
      const time = outcome === "won" && ` It took ${seconds.toFixed(1)} seconds.`;
      const kept = unsaved
        ? h("p.problem", `This run is not saved yet. ${unsaved}`)
        : status && h("p", h("small", KEPT[status]));
      if (interlude && !unsaved && outcome !== "stopped")
        return goOn(headline, h("p", sentence, time), interlude(outcome));
      finish(headline, [h("p", sentence, time), kept], !unsaved && !interlude);
    },
    cutOff: () => finish("The connection is lost", h("p", GONE), false),
  };
  const sendText = openGameSocket("play", { ...opening, tare_kg: device === "board" ? board.tare : null }, on, signal);

  everyFrame(signal, () => {
    if (!scene) return;
    const share = phase === "playing" ? Math.min((performance.now() - view.heard) / STEP_MS, 1) : 0;
    if (ghost) rival.moveTo(along(ghost, view.seconds + (share * STEP_MS) / 1000).at);
    ball.moveTo(between(view.at, view.next, share), view.next);
    bubble.style.transform = `translate(${19 * view.tilt[0]}px, ${-19 * view.tilt[1]}px)`;
    help.show(phase === "playing" ? view.way : null, scene, view.at);
    const time = `${Math.floor(view.seconds)} s`;
    if (clock.textContent !== time) fill(clock, time);
  });

  keepReading(steering.signal, tick);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      pause("by-hand");
    },
    { signal: steering.signal },
  );
  document.addEventListener("visibilitychange", () => document.hidden && pause("hidden"), { signal: steering.signal });
  say("loading", () => h("p", "Setting up the board…"));

  return new Promise((resolve) => onAbort(signal, () => resolve(dialog.returnValue || "done")));
}
